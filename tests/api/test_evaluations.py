import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from records.models import Evaluation, Revision
from tests.api.clients import Api, errors
from tests.newsroom import NOTICE, document

TP = "/conditions/0/counts/tp"


def test_a_draft_goes_from_a_reporter_past_an_editor_to_the_public(public, reporter, editor):
    created = reporter.post("evaluations", document("kgw"))
    id = created.json()["id"]
    assert created.status_code == 201
    assert created.json() == {
        "id": id,
        "state": "draft",
        "revision": 1,
        "edition": None,
        "document": document("kgw"),
    }
    assert reporter.get(created["Location"]).content == created.content

    assert reporter.post(f"evaluations/{id}/submit", {"revision": 1}).json()["state"] == "in_review"
    assert public.get(f"records/{id}").status_code == 404
    approved = editor.post(f"evaluations/{id}/approve", {"revision": 1}).json()

    assert (approved["state"], approved["edition"]) == ("published", 1)
    assert public.get(f"records/{id}").json()["document"] == document("kgw")
    log = list(reporter.every(f"evaluations/{id}/log?limit=2"))
    assert [(entry["action"], entry["by"], entry["interface"]) for entry in log] == [
        ("approved", "The editor", "api"),
        ("submitted", "The reporter", "api"),
        ("created", "The reporter", "api"),
    ]


def test_a_correction_stays_private_until_approved(newsroom, public, reporter, editor):
    record = newsroom.publish()
    address = f"evaluations/{record.pk}"
    corrected = document(changes={TP: 61, "/conditions/0/counts/fn": 39})
    reporter.put(address, corrected, if_match=reporter.get(address)["ETag"])

    softer = {"revision": 2, "correction": NOTICE | {"kind": "update"}}
    refused = reporter.post(f"{address}/submit", softer)
    assert errors(refused) == [("/correction/kind", "must_be_correction")]
    submitted = reporter.post(f"{address}/submit", {"revision": 2, "correction": NOTICE}).json()
    assert (submitted["state"], submitted["revision"], submitted["edition"]) == ("in_review", 3, 1)
    assert reporter.get(f"{address}/revisions/3").json()["correction"] == NOTICE
    assert public.get(f"records/{record.pk}").json()["edition"] == 1

    assert editor.post(f"{address}/approve", {"revision": 2}).status_code == 409
    assert editor.post(f"{address}/approve", {"revision": 3}).json()["edition"] == 2
    assert public.get(f"records/{record.pk}").json()["document"] == corrected
    assert reporter.get(f"{address}/revisions/1").json()["document"] == document()
    assert reporter.get(f"{address}/revisions/4").status_code == 404


def test_work_can_be_returned_and_then_discarded(newsroom, reporter, editor):
    address = f"evaluations/{newsroom.submit(newsroom.draft()).pk}"

    returned = editor.post(f"{address}/return", {"revision": 1, "comment": "Which tokenizer?"})
    assert returned.json()["state"] == "draft"
    assert reporter.get(f"{address}/log").json()["results"][0]["comment"] == "Which tokenizer?"

    discarded = reporter.post(f"{address}/discard", {"revision": 1})
    assert discarded.json()["state"] == "discarded"
    assert reporter.put(address, document(), if_match=discarded["ETag"]).status_code == 409


def test_an_editor_cannot_approve_their_own_work(newsroom, editor):
    own = newsroom.submit(newsroom.draft(by=newsroom.editor))

    refused = editor.post(f"evaluations/{own.pk}/approve", {"revision": 1, "alone": True})

    assert refused.status_code == 403
    assert "another editor" in refused.json()["detail"]


def test_notes_and_withdrawals_reach_the_public_at_once(newsroom, public, editor):
    id = newsroom.publish().pk

    editor.post(f"evaluations/{id}/notes", {"text": "The vendor disputes this."})
    withdrawn = editor.post(f"evaluations/{id}/withdraw", {"reason": "The wrong key was used."})

    export = public.get(f"records/{id}").json()
    assert withdrawn.json()["state"] == export["status"] == "withdrawn"
    assert export["notes"][0]["text"] == "The vendor disputes this."
    assert editor.post(f"evaluations/{id}/withdraw", {"reason": "Again."}).status_code == 409


def test_a_preview_finds_what_a_redaction_then_destroys(newsroom, editor):
    record = newsroom.publish(document(summary="Told by Marmalade."))
    copy = newsroom.draft(document(summary="Marmalade again."))
    address = f"evaluations/{record.pk}"
    before = editor.get(address)

    assert editor.post(f"{address}/redact/preview", {"text": "Marmalade"}).json() == {
        "occurrences": [
            {
                "place": "revision",
                "revision": 1,
                "field": "document",
                "pointer": "/summary",
                "spellings": ["Marmalade"],
                "erasable": True,
            }
        ],
        "exports": [0],
        "keys": [],
        "signed_keys": [],
        "elsewhere": [copy.pk],
        "sources": [],
    }
    assert editor.get(address).content == before.content

    after = editor.post(f"{address}/redact", {"text": "Marmalade", "reason": "A source's name."})
    assert after.json()["document"]["summary"] == "Told by [redacted]."
    assert (
        editor.put(address, before.json()["document"], if_match=before["ETag"]).status_code == 412
    )


def test_a_preview_lists_spellings_keys_and_sources(newsroom, editor):
    [usual] = document()["conditions"]
    signed, later = (usual | {"key": f"marmalade-{number}"} for number in (1, 2))
    address = f"evaluations/{newsroom.publish(document(conditions=[signed])).pk}"
    reworked = document(summary="MARMALADE, or Marma\xadlade.", conditions=[signed, later])
    editor.put(address, reworked, if_match=editor.get(address)["ETag"])
    newsroom.review_source("synthid-toolkit", note="Marmalade says so.")

    found = editor.post(f"{address}/redact/preview", {"text": "Marmalade"}).json()

    spellings = {each["pointer"]: each["spellings"] for each in found["occurrences"]}
    assert spellings["/summary"] == ["MARMALADE", "Marma\xadlade"]
    assert found["keys"] == ["marmalade-1", "marmalade-2"]
    assert (found["signed_keys"], found["sources"]) == (["marmalade-1"], ["synthid-toolkit"])


def test_evaluations_are_listed_newest_first_and_by_state(newsroom, reporter):
    made = [newsroom.draft().pk, newsroom.publish().pk, newsroom.draft({}).pk]

    assert [each["id"] for each in reporter.every("evaluations?limit=2")] == made[::-1]
    assert [each["id"] for each in reporter.every("evaluations?state=published")] == [made[1]]


def test_every_error_in_a_document_comes_at_once(reporter):
    bad = document(changes={TP: -1}, sources=["unheard-of"], colour="blue")

    assert set(errors(reporter.post("evaluations", bad))) == {
        (TP, "out_of_range"),
        ("/sources/0", "invalid"),
        ("/colour", "unknown_field"),
    }


def test_a_repeated_idempotency_key_makes_one_evaluation_for_each_person(reporter, editor):
    first = reporter.post("evaluations", document(), idempotency_key="run-7")
    again = reporter.post("evaluations", document(), idempotency_key="run-7")
    other = reporter.post("evaluations", document("kgw"), idempotency_key="run-7")

    assert (again.status_code, again.content) == (201, first.content)
    assert again["Location"] == first["Location"]
    assert errors(other) == [("", "idempotency_key_reused")]
    assert Evaluation.objects.count() == 1
    assert editor.post("evaluations", document(), idempotency_key="run-7").content != first.content


@pytest.mark.parametrize(
    "spelling", ['"{}"', "{}", 'W/"{}"', '"{}-gzip"', 'W/"{}-zstd"', '"other", "{}"']
)
def test_an_etag_counts_however_a_client_or_proxy_spelt_it(newsroom, reporter, spelling):
    address = f"evaluations/{newsroom.draft().pk}"
    tag = spelling.format(reporter.get(address)["ETag"].strip('"'))

    assert reporter.put(address, document(title="First"), if_match=tag).status_code == 200
    assert reporter.put(address, document(title="Second"), if_match=tag).status_code == 412
    assert reporter.get(address).json()["document"]["title"] == "First"


@pytest.mark.parametrize(
    ("tag", "status"),
    [(None, 428), ("", 428), ("*", 428), ('"*"', 412), ('*, "9"', 412), ("9" * 5000, 412)],
    ids=["none", "empty", "star", "quoted star", "star in a list", "huge"],
)
def test_a_save_that_names_no_version_is_refused(newsroom, reporter, tag, status):
    headers = {} if tag is None else {"if_match": tag}

    refused = reporter.put(f"evaluations/{newsroom.draft().pk}", document(title="New"), **headers)

    assert refused.status_code == status
    assert Revision.objects.count() == 1


def test_an_unchanged_document_keeps_its_revision_and_etag(newsroom, reporter):
    address = f"evaluations/{newsroom.submit(newsroom.draft()).pk}"
    before = reporter.get(address)

    after = reporter.put(address, before.json()["document"], if_match=before["ETag"])

    assert (after.content, after["ETag"]) == (before.content, before["ETag"])


def test_twelve_simultaneous_saves_with_one_etag_give_one_success(transactional_db, newsroom):
    token = newsroom.token(newsroom.reporter)
    address = f"evaluations/{newsroom.draft().pk}"
    tag = Api(token).get(address)["ETag"]
    start = threading.Barrier(12)

    def save(number):
        edited = document(title=f"Save {number}")
        start.wait()
        try:
            return Api(token).put(address, edited, if_match=tag).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(save, range(12)))

    assert sorted(statuses) == [200] + [412] * 11
    saved = Api(token).get(address).json()
    assert (saved["revision"], saved["document"]["title"]) == (2, f"Save {statuses.index(200)}")
