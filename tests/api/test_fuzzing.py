"""schemathesis on the project's own OpenAPI: no 500, and no answer that it does not document."""

import json
import random
from collections import defaultdict

import hypothesis
import pytest
import schemathesis
from django.core.files.base import ContentFile
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from records.api import openapi
from records.models import Interface, Job
from records.services import publisher, reports, stories, tallies
from records.services.actors import Actor
from tests.newsroom import document

pytestmark = pytest.mark.slow

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
ROLES = ["public", "reporter", "editor", "admin"]
EXAMPLES = 8
TEXT = "Marmalade"
SCORES = b"z,marked\n5,yes\n0,no\n"
TRUTH = {"column": "marked", "positive": ["yes"], "control": ["no"]}
MAPPING = {
    "operator": ">",
    "value": 4,
    "series": [{"score": "z", "truth": TRUTH, "condition": "Unedited"}],
}


@pytest.fixture(scope="module")
def requests():
    """For each operation, requests that fit the schema and requests that break it."""
    made = {}
    for found in schemathesis.openapi.from_dict(openapi.document()).get_all_operations():
        operation = found.ok()
        made[operation] = [case for mode in GenerationMode for case in generate(operation, mode)]
    return made


def generate(operation, mode):
    cases = []

    @hypothesis.settings(max_examples=EXAMPLES, phases=[hypothesis.Phase.generate])
    @hypothesis.given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    try:
        collect()
    except hypothesis.errors.Unsatisfiable:
        assert mode is GenerationMode.NEGATIVE  # It takes nothing that could be wrong.
    return cases


@pytest.fixture
def application():
    """Left to itself, Django would close the connection that holds the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def aims(newsroom, role):
    """What each operation needs to get past its look-ups: a path, and parts of a query or body."""
    publisher.change(data={"name": TEXT}, actor=newsroom.admin)
    record = newsroom.publish(document("kgw", summary=TEXT, sources=["synthid-toolkit"]))
    draft, in_review = newsroom.draft(), newsroom.submit(newsroom.draft())
    job = newsroom.review_source("synthid-toolkit", "changed", note=TEXT).job
    newsroom.work()
    Job.objects.update(state=Job.State.FAILED)
    complaint = {"formula": "A rate", "evidence": "A paper"}
    report = reports.receive(record_id=record.pk, data=complaint, client="", actor=newsroom.editor)
    held = newsroom.approve(newsroom.submit(newsroom.draft()), hold=True)
    path = {"id": record.pk, "n": 1, "index": 0, "slug": "synthid-toolkit", "job": job.pk}
    path["reference"] = report.reference
    newsroom.act(stories.replace, record, urls=["https://example.org/a"])
    stories.flag([record.pk], "corrected")
    path["story"] = record.stories.get().pk
    publisher.change(data={"name": "The Herald"}, actor=newsroom.admin)
    redact = {"text": TEXT, "reason": "A name."}

    mapping = json.dumps(MAPPING).encode()
    owner = Actor(None if role == "public" else getattr(newsroom, role).user, Interface.API)
    tally = owner.user and tallies.start(
        files=[ContentFile(SCORES, "scores.csv")], mapping=mapping, actor=owner
    )
    newsroom.work()

    def aim(target=record, query=None, headers=None, **body):
        where = path | {"id": target.id}
        return {"path_parameters": where, "query": query, "headers": headers, "body": body}

    return defaultdict(
        aim,
        calculate=aim(input_basis="illustrative", conditions=document()["conditions"]),
        prove_inclusion=aim(query={"index": 0, "size": 2}),
        prove_consistency=aim(query={"from": 1, "to": 2}),
        report_error=aim(**complaint),
        enter_report=aim(**complaint),
        close_report=aim(outcome="no_change"),
        add_source=aim(slug="new", title="New"),
        set_stories=aim(urls=["https://example.org/b"]),
        change_publisher=aim(name="The Gazette"),
        preview_publisher_redaction=aim(text=TEXT),
        redact_publisher=aim(**redact),
        review_source=aim(reviewed_on="2026-12-02", finding="unchanged"),
        correct_source=aim(title="Better", reason="A slip."),
        preview_source_redaction=aim(text=TEXT),
        redact_source=aim(**redact),
        save_evaluation=aim(draft, headers={"If-Match": f'"{draft.version}"'}),
        submit=aim(draft, revision=1),
        discard=aim(draft, revision=1),
        approve=aim(in_review, revision=1),
        return_for_changes=aim(in_review, revision=1, comment="Why?"),
        renew_hold=aim(held, revision=1),
        release=aim(held, revision=1),
        add_comment=aim(text="Who ran it?"),
        make_preview_link=aim(draft, revision=1),
        add_note=aim(text="A reply."),
        withdraw=aim(reason="A duplicate."),
        confirm=aim(note="It stands."),
        confirm_many=aim(records=[record.pk], note="It stands."),
        preview_redaction=aim(text=TEXT),
        redact=aim(**redact),
        create_tally=aim(files=[SCORES], mapping=mapping),
        get_tally=aim(tally or record),
    )


def aimed(operation, case, aim, chance):
    """The generated request at something real, with some of its parts replaced by right ones."""

    def mixed(generated, right):
        if case is None:
            return right or {}
        if not isinstance(generated, dict):
            return generated
        return generated | {k: v for k, v in (right or {}).items() if chance.random() < 0.5}

    parts = {
        "path_parameters": {
            name: value
            for name, value in aim["path_parameters"].items()
            if f"{{{name}}}" in operation.path
        },
        "query": mixed(case and dict(case.query), aim["query"]),
        "headers": dict(case.headers if case else {}) | (aim["headers"] or {}),
    }
    if operation.body:
        parts["body"] = mixed(case and case.body, aim["body"])
        parts["media_type"] = operation.body[0].media_type
    return operation.Case(**parts)


@pytest.mark.parametrize("role", ROLES)
def test_every_answer_is_documented(newsroom, requests, application, aims, role):
    headers = {}
    if role != "public":
        headers["Authorization"] = f"Bearer {newsroom.token(getattr(newsroom, role))}"
    chance = random.Random(role)
    allowed, succeeded = set(), set()

    for operation, cases in requests.items():
        described = operation.definition.raw
        name, aim = described["operationId"], aims[described["operationId"]]
        [[needs]] = described.get("security", [{"token": ["public"]}])[0].values()
        if ROLES.index(role) >= ROLES.index(needs):
            allowed.add(name)
            # Alternate halves, so that any two neighbouring roles send every request between them.
            share = cases[ROLES.index(role) % 2 :: 2]
        else:
            share = cases[:1]
        for case in [*share, *(aimed(operation, each, aim, chance) for each in [None, *share])]:
            with transaction.atomic():
                response = case.call("http://localhost/api/v1", headers=headers, app=application)
                transaction.set_rollback(True)
            case.validate_response(response, checks=CHECKS)
            if response.status_code < 300:
                succeeded.add(name)

    assert succeeded == allowed
