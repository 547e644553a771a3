"""Random sequences of every action by every role, checking the register's promises throughout."""

import random
import re
from collections import Counter

import pytest
from django.test import Client

from records.domain.problems import Invalid
from records.domain.refusals import Refused
from records.models import Job
from records.selectors import evaluations
from records.services import drafting, notices, redaction, regeneration, reports, review, sources
from records.services.verification import inside
from tests.newsroom import READER, document

SOURCE = "synthid-toolkit"
EDITORS_ONLY = {"approve", "send_back", "note", "withdraw", "redact", "confirm", "review_source"}
WEIGHTS = {
    "create": 0.7,
    "save": 3,
    "submit": 12,
    "approve": 25,
    "send_back": 5,
    "discard": 2,
    "note": 2,
    "withdraw": 1,
    "redact": 2,
    "confirm": 10,
    "review_source": 1.5,
    "regenerate": 1,
    "report": 1,
}


class Machine:
    """Every text is a new word. The model says which words the public may see."""

    def __init__(self, newsroom, seed):
        self.newsroom, self.random = newsroom, random.Random(seed)
        self.words = (f"word{number:04}x" for number in range(10_000))
        self.public, self.destroyed = set(), set()
        self.written, self.pending, self.authors = {}, {}, {}
        self.editions, self.client = Counter(), Client()
        self.create(None, newsroom.reporter)

    def word(self, evaluation):
        self.written[evaluation.pk].append(word := next(self.words))
        return word

    def document(self, title):
        count = self.random.randrange(100)
        return document(title=title, sources=[SOURCE], changes={"/conditions/0/counts/tn": count})

    def create(self, _, actor):
        word = next(self.words)
        pk = self.newsroom.draft(self.document(word), by=actor).pk
        self.written[pk], self.pending[pk], self.authors[pk] = [word], [word], {actor}

    def save(self, evaluation, actor):
        word = self.word(evaluation)
        self.newsroom.save(evaluation, self.document(word), by=actor)
        self.pending[evaluation.pk] = [word]
        self.authors[evaluation.pk].add(actor)

    def submit(self, evaluation, actor):
        if not self.editions[evaluation.pk]:
            self.newsroom.submit(evaluation, by=actor)
            return
        word = self.word(evaluation)
        notice = {"kind": "correction", "reason": word, "evidence": word}
        self.newsroom.submit(evaluation, notice, by=actor)
        self.pending[evaluation.pk][1:] = [word]
        self.authors[evaluation.pk].add(actor)

    def approve(self, evaluation, actor):
        self.newsroom.approve(evaluation, by=actor)
        assert actor not in self.authors[evaluation.pk]
        self.public.update(self.pending[evaluation.pk])
        self.authors[evaluation.pk] = set()
        self.editions[evaluation.pk] += 1

    def send_back(self, evaluation, actor):
        self.newsroom.on_newest(review.send_back, evaluation, actor, comment=self.word(evaluation))

    def discard(self, evaluation, actor):
        self.newsroom.on_newest(drafting.discard, evaluation, actor)
        self.authors[evaluation.pk] = set()

    def note(self, evaluation, actor):
        self.newsroom.act(notices.add_note, evaluation, actor, text=(word := self.word(evaluation)))
        self.public.add(word)

    def withdraw(self, evaluation, actor):
        word = self.word(evaluation)
        self.newsroom.act(notices.withdraw, evaluation, actor, reason=word)
        self.public.add(word)

    def redact(self, evaluation, actor):
        text, reason = self.random.choice(self.written[evaluation.pk]), self.word(evaluation)
        self.newsroom.act(redaction.redact_evaluation, evaluation, actor, text=text, reason=reason)
        self.destroyed.add(text)
        if text in self.public:
            self.public.add(reason)

    def confirm(self, evaluation, actor):
        self.newsroom.act(notices.confirm, evaluation, actor, note=self.word(evaluation))

    def review_source(self, _, actor):
        data = {
            "reviewed_on": "2026-12-01",
            "finding": self.random.choice(["unchanged", "changed", "unavailable"]),
        }
        sources.log_review(slug=SOURCE, data=data, actor=actor)

    def regenerate(self, *_):
        for job in Job.objects.filter(kind=Job.Kind.REGENERATE):
            regeneration.run(job)

    def report(self, evaluation, _):
        word = self.word(evaluation)
        data = {"formula": word, "evidence": word, "contact": word}
        reports.receive(record_id=evaluation.pk, data=data, client=word, actor=READER)

    def attempt(self):
        """Try one action, and return its name if it was allowed."""
        cast = self.newsroom
        [name] = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
        actor = self.random.choice([cast.reporter, cast.editor, cast.other_editor, cast.admin])
        # Mostly the oldest one that is still alive, so that it gets a long history.
        known = [evaluations.get(pk) for pk in self.written]
        alive = [each for each in known if each.state not in ("withdrawn", "discarded")]
        evaluation = self.random.choice(known + alive[:1] * 3 * len(known))
        words = len(self.written[evaluation.pk])
        try:
            getattr(self, name)(evaluation, actor)
        except (Refused, Invalid):
            del self.written[evaluation.pk][words:]
            return None
        assert not (actor is cast.reporter and name in EDITORS_ONLY)
        return name

    def check(self, pages):
        assert inside.verify().faults == []
        paths = ["records", "records?status=withdrawn", "changes?limit=500", "sources"]
        paths += [f"changes/{entry['index']}/export" for entry in self.newsroom.entries()]
        paths += [f"records/{pk}" for pk in self.written]
        paths = [f"/api/v1/{path}" for path in paths]
        if pages:
            paths += ["/", "/corrections", "/sitemap.xml"]
            paths += [f"/records/{pk}{page}" for pk in self.written for page in ("", "/history")]
        text = "".join(self.client.get(path).getvalue().decode() for path in paths)
        assert set(re.findall(r"word\d{4}x", text)) == self.public - self.destroyed
        for pk in self.written:
            assert self.editions[pk] or self.client.get(f"/api/v1/records/{pk}").status_code == 404


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_private_is_ever_public_and_verify_always_passes(newsroom, seed):
    machine, done = Machine(newsroom, seed), Counter()
    while done.total() < 60 or set(done) != set(WEIGHTS):
        # A refused attempt must change nothing, so the next check covers it too.
        if name := machine.attempt():
            done[name] += 1
            machine.check(pages=name in ("redact", "send_back", "submit"))
        assert done.total() < 200, f"Some action never succeeds: {done}"
