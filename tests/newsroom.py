"""A started register with a fixed cast, and the editorial steps that most tests begin with."""

import json
from datetime import date
from unittest import mock

import pytest
from django.contrib.auth.models import update_last_login

from records.domain.documents.examples import example
from records.domain.problems import Invalid
from records.models import Interface, Job, Role
from records.selectors import evaluations, ledger, records
from records.services import drafting, installation, jobs, people, review, sources
from records.services.actors import Actor
from tests.domain.documents import edited

NOTICE = {"kind": "correction", "reason": "A count was mistyped.", "evidence": "The run's log."}
READER = Actor(None, Interface.WEB)


def refusal(call, *arguments, **options):
    """The pointer and code of each problem that the call is refused for."""
    with pytest.raises(Invalid) as raised:
        call(*arguments, **options)
    return {(problem.pointer, problem.code) for problem in raised.value.problems}


def document(name="illustrative", changes=None, **fields):
    """An example with top-level `fields` replaced, and `changes` set by JSON pointer."""
    return edited(changes or {}, example(name) | fields)


class Newsroom:
    """`reporter`, `editor`, `other_editor` and `admin` are actors; each has a `.user`."""

    def __init__(self):
        installation.install()
        self.reporter = self.hire("reporter", Role.REPORTER)
        self.editor = self.hire("editor", Role.EDITOR)
        self.other_editor = self.hire("other_editor", Role.EDITOR)
        self.admin = self.hire("admin", Role.ADMIN)

    @staticmethod
    def hire(username, role, *, joined=True):
        byline = f"The {username.replace('_', ' ')}"
        user = people.add(
            username=username, role=role, byline=byline, actor=Actor(None, Interface.COMMAND)
        )
        if joined:
            update_last_login(None, user)
        return Actor(user, Interface.WEB)

    def token(self, actor):
        return people.create_token(user=actor.user, name="Tests", actor=actor)

    def draft(self, data=None, by=None):
        return drafting.create(data=document() if data is None else data, actor=by or self.reporter)

    def save(self, evaluation, data, by=None):
        return drafting.save(
            evaluation_id=evaluation.pk,
            data=data,
            versions=[evaluations.get(evaluation.pk).version],
            actor=by or self.reporter,
        )

    def act(self, service, evaluation, by=None, **data):
        """Call a service that takes an evaluation's id and a body, by default as the editor."""
        return service(evaluation_id=evaluation.pk, data=data, actor=by or self.editor)

    def on_newest(self, service, evaluation, by=None, **data):
        revision = evaluations.get(evaluation.pk).head.number
        return self.act(service, evaluation, by, revision=revision, **data)

    def submit(self, evaluation, notice=None, by=None):
        return self.on_newest(drafting.submit, evaluation, by or self.reporter, correction=notice)

    def approve(self, evaluation, by=None, **data):
        return self.on_newest(review.approve, evaluation, by, **data)

    def publish(self, data=None):
        return self.approve(self.submit(self.draft(data)))

    def correct(self, evaluation, data, notice=NOTICE):
        return self.approve(self.submit(self.save(evaluation, data), notice))

    def overdue_plan(self, **fields):
        """Published in May 2020, and due in June."""
        with mock.patch("records.selectors.plans.timezone") as clock:
            clock.localdate.return_value = date(2020, 5, 1)
            return self.publish(document("plan", due_on="2020-06", **fields))

    def review_source(self, slug, finding="unchanged", **data):
        data = {"reviewed_on": "2026-12-01", "finding": finding} | data
        return sources.log_review(slug=slug, data=data, actor=self.editor)

    def work(self):
        """Do the owed jobs in this process. A scrub needs a transactional test."""
        from records.services import tallies
        from records.tasks import RUNNERS

        for job in Job.objects.filter(state=Job.State.OWED).order_by("pk"):
            # A child process would not see this test's transaction.
            jobs.run(job.pk, RUNNERS | {Job.Kind.TALLY: tallies.run})

    def export(self, evaluation):
        return records.current(evaluation.pk).export

    def entries(self):
        return [json.loads(leaf) for _, leaf in ledger.leaves(limit=100_000)]
