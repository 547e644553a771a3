"""Random sequences of every action by every role, checking the register's promises throughout."""

import random
import re
from collections import Counter
from itertools import cycle
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.utils import timezone

from records.domain.problems import Invalid
from records.domain.refusals import Refused
from records.domain.text.redaction import FIXED_FIELDS
from records.models import Evaluation, Hold, Job
from records.selectors import evaluations, texts
from records.services import (
    comments,
    drafting,
    holds,
    notices,
    previews,
    redaction,
    regeneration,
    reports,
    review,
    sources,
    stories,
)
from records.services.verification import inside
from tests.newsroom import READER, document

pytestmark = pytest.mark.slow

SOURCE = "synthid-toolkit"
LATER = "2099-01-01T00:00:00Z"
EDITORS_ONLY = {"approve", "send_back", "note", "withdraw", "redact", "confirm", "review_source"}
EDITORS_ONLY |= {"hold", "renew", "release"}
NUMBERS = {
    "illustrative": "/conditions/0/counts/tn",
    "claim": "/claims/1/of",
    "plan": "/planned_conditions/0/controls",
}
WEIGHTS = {
    "create": 0.7,
    "save": 3,
    "submit": 12,
    "approve": 20,
    "hold": 25,
    "renew": 15,
    "release": 8,
    "time_passes": 8,
    "send_back": 5,
    "discard": 2,
    "comment": 1,
    "share": 2,
    "unshare": 0.5,
    "note": 1,
    "withdraw": 1,
    "redact": 2,
    "confirm": 5,
    "review_source": 1.5,
    "regenerate": 1,
    "report": 1,
    "list_story": 1,
}

LIKELY_IN = {
    "submit": "draft",
    **dict.fromkeys(["approve", "hold"], "in_review"),
    **dict.fromkeys(["renew", "release", "time_passes"], "held"),
}


class Machine:
    """Every text is a new word. The model says which words the public may see."""

    def __init__(self, newsroom, seed, example="illustrative"):
        self.example = example
        self.newsroom, self.random = newsroom, random.Random(seed)
        self.words = (f"word{number:04}x" for number in range(10_000))
        self.public, self.destroyed = set(), set()
        self.written, self.pending, self.authors = {}, {}, {}
        # For each preview link: its evaluation, and the words that its revision may hold.
        self.links, self.ended = {}, set()
        self.editions, self.client = Counter(), Client()
        self.create(None, newsroom.reporter)
        self.untried, self.known = set(WEIGHTS), Evaluation.objects.in_bulk()

    def word(self, evaluation):
        self.written[evaluation.pk].append(word := next(self.words))
        return word

    def document(self, title):
        changes = {NUMBERS[self.example]: self.random.randrange(1, 100)}
        return document(self.example, title=title, sources=[SOURCE], changes=changes)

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
            self.newsroom.on_newest(
                drafting.submit, evaluation, actor, comment=self.word(evaluation)
            )
            return
        word = self.word(evaluation)
        notice = {"kind": "correction", "reason": word, "evidence": word}
        self.newsroom.submit(evaluation, notice, by=actor)
        self.pending[evaluation.pk][1:] = [word]
        self.authors[evaluation.pk].add(actor)

    def approve(self, evaluation, actor):
        self.newsroom.approve(evaluation, by=actor)
        assert actor not in self.authors[evaluation.pk]
        self.publish(evaluation)

    def hold(self, evaluation, actor):
        self.newsroom.approve(evaluation, by=actor, publish_at=LATER)
        assert actor not in self.authors[evaluation.pk]

    def renew(self, evaluation, actor):
        self.newsroom.on_newest(review.renew_hold, evaluation, actor, publish_at=LATER)
        assert actor not in self.authors[evaluation.pk]

    def release(self, evaluation, actor):
        self.newsroom.on_newest(holds.release, evaluation, actor)
        self.publish(evaluation)

    def time_passes(self, evaluation, _):
        """This evaluation's time comes. The sweep sees every hold, and must publish no other."""
        Hold.objects.filter(pk=evaluation.pk).update(publish_at=timezone.now())
        holds.release_due()
        if evaluation.state != "held" or evaluations.get(evaluation.pk).state != "published":
            raise Refused
        self.publish(evaluation)

    def publish(self, evaluation):
        self.public.update(self.pending[evaluation.pk])
        self.authors[evaluation.pk] = set()
        self.editions[evaluation.pk] += 1

    def send_back(self, evaluation, actor):
        self.newsroom.on_newest(review.send_back, evaluation, actor, comment=self.word(evaluation))

    def discard(self, evaluation, actor):
        self.newsroom.on_newest(drafting.discard, evaluation, actor)
        self.authors[evaluation.pk] = set()

    def comment(self, evaluation, actor):
        self.newsroom.act(comments.add, evaluation, actor, text=self.word(evaluation))

    def share(self, evaluation, actor):
        url = self.newsroom.on_newest(previews.share, evaluation, actor).url
        self.links[url] = evaluation.pk, set(self.pending[evaluation.pk])

    def unshare(self, evaluation, actor):
        previews.end_all(evaluation_id=evaluation.pk, actor=actor)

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

    def list_story(self, evaluation, actor):
        url = f"https://example.org/{self.word(evaluation)}"
        self.newsroom.act(stories.add, evaluation, actor, url=url)

    def attempt(self):
        """Try one action, and return its name if it was allowed."""
        cast = self.newsroom
        # Those that have yet to succeed are tried more often, so that a short run has them all.
        weights = [each * (5 if name in self.untried else 1) for name, each in WEIGHTS.items()]
        [name] = self.random.choices(list(WEIGHTS), weights)
        # Editors seldom write, or soon none of them could approve.
        reporters = [cast.reporter] * (1 if name in EDITORS_ONLY else 9)
        actor = self.random.choice([*reporters, cast.editor, cast.other_editor, cast.admin])
        # Mostly the oldest one that is still alive, so that it gets a long history.
        known = [self.known[pk] for pk in self.written]
        alive = [each for each in known if each.state not in ("withdrawn", "discarded")]
        evaluation = self.random.choice(known + alive[:1] * 3 * len(known))
        # Most attempts in the wrong state are skipped, since they would take most of the time.
        if evaluation.state != LIKELY_IN.get(name, evaluation.state) and self.random.random() < 0.9:
            return None
        words = len(self.written[evaluation.pk])
        try:
            getattr(self, name)(evaluation, actor)
        except Refused, Invalid:
            del self.written[evaluation.pk][words:]
            return None
        assert not (actor is cast.reporter and name in EDITORS_ONLY)
        if name in ("unshare", "discard", "withdraw", "redact"):
            self.ended |= {url for url, (pk, _) in self.links.items() if pk == evaluation.pk}
        self.untried.discard(name)
        self.known = Evaluation.objects.in_bulk()
        return name

    def public_paths(self, pages):
        paths = ["records", "records?status=withdrawn", "changes?limit=500", "sources"]
        paths += ["corrections?limit=500", "corrections.csv"]
        paths += ["records?input_basis=claimed", "records?input_basis=planned"]
        paths += [f"changes/{entry['index']}/export" for entry in self.newsroom.entries()]
        paths += [f"records/{pk}" for pk in self.written]
        paths = [f"/api/v1/{path}" for path in paths]
        if pages:
            paths += ["/", "/corrections", "/sitemap.xml"]
            paths += [f"/records/{pk}{page}" for pk in self.written for page in ("", "/history")]
        return paths

    def check(self, pages):
        assert inside.verify().faults == []
        text = "".join(self.client.get(p).getvalue().decode() for p in self.public_paths(pages))
        assert set(re.findall(r"word\d{4}x", text)) == self.public - self.destroyed
        for pk in self.written:
            assert self.editions[pk] or self.client.get(f"/api/v1/records/{pk}").status_code == 404
        for url, (_, words) in self.links.items():
            page = self.client.get(url)
            assert (page.status_code == 404) == (url in self.ended)
            assert set(re.findall(r"word\d{4}x", page.text)) <= words - self.destroyed


@pytest.mark.parametrize(
    ("seed", "example"), [(1, "illustrative"), (2, "illustrative"), (1, "claim"), (2, "plan")]
)
def test_nothing_private_is_ever_public_and_verify_always_passes(newsroom, seed, example):
    machine, done = Machine(newsroom, seed, example), Counter()
    while done.total() < 60 or set(done) != set(WEIGHTS):
        # A refused attempt must change nothing, so the next check covers it too.
        if name := machine.attempt():
            done[name] += 1
            machine.check(pages=name in ("redact", "send_back", "submit"))
        assert done.total() < 200, f"Some action never succeeds: {done}"


MARKER = "Zelda Quillfeather"
SPELLINGS = [
    MARKER,
    "ZELDA QUILLFEATHER",
    "zelda\u00a0quillfeather",
    "Zelda\nQuillfeather",
    "Zelda Quill\u00adfeather",
    "Ｚｅｌｄａ Ｑｕｉｌｌfeather",
]


class MarkedMachine(Machine):
    """The same actions, with one name in every text that they store."""

    def __init__(self, newsroom, seed):
        self.spellings = cycle(SPELLINGS)
        super().__init__(newsroom, seed)

    def mark(self, text):
        return f"{text} {next(self.spellings)}"

    def word(self, evaluation):
        return self.mark(super().word(evaluation))

    def document(self, title):
        marked = self.mark_texts(super().document(title) | {"limits": ["A limit"]})
        marked["conditions"][0]["key"] = "edit-by-zelda-quillfeather"
        return marked | {"reported_in": "https://example.org/Zelda%20Quillfeather"}

    def mark_texts(self, value, field=""):
        if isinstance(value, dict):
            return {name: self.mark_texts(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self.mark_texts(item, field) for item in value]
        return self.mark(value) if isinstance(value, str) and field not in FIXED_FIELDS else value

    def list_story(self, evaluation, actor):
        url = f"https://example.org/zelda-quillfeather/{next(self.words)}"
        self.newsroom.act(stories.add, evaluation, actor, url=url)

    def review_source(self, _, actor):
        review = {"reviewed_on": "2026-12-01", "finding": "changed", "note": self.mark("Seen")}
        sources.log_review(slug=SOURCE, data=review, actor=actor)
        address = f"https://example.org/zelda-quillfeather/{next(self.words)}"
        correction = {"title": self.mark("By"), "url": address, "reason": self.mark("For")}
        sources.correct(slug=SOURCE, data=correction, actor=actor)

    def report(self, evaluation, actor):
        data = dict.fromkeys(["formula", "configuration", "evidence", "contact"], self.mark("By"))
        report = reports.receive(record_id=evaluation.pk, data=data, client="", actor=actor)
        closing = {"outcome": "no_change", "note": self.mark("Asked"), "reply": self.mark("Dear")}
        reports.close(reference=report.reference, data=closing, actor=self.newsroom.editor)


def holds_marker(content):
    text = content.decode(errors="ignore") if isinstance(content, bytes) else content
    return re.search("zelda|ｚｅｌｄａ|uillfeather|quill\u00ad", text, re.IGNORECASE) is not None


def test_redacting_wherever_the_preview_points_leaves_the_text_nowhere(transactional_db, newsroom):
    machine, done, editor = MarkedMachine(newsroom, seed=1), Counter(), newsroom.editor
    while done.total() < 60 or set(done) != set(WEIGHTS):
        if name := machine.attempt():
            done[name] += 1
    tables = [*texts.EVALUATION_TABLES, *texts.SOURCE_TABLES]
    columns = {(table.model, field) for table in tables for field in table.model.text_fields}
    unplanted = {
        f"{model.__name__}.{field}"
        for model, field in columns
        if not holds_marker(repr(list(model.objects.values_list(field))))
    }
    assert unplanted <= {
        "Edition.results_sha256",
        "Edition.cautions",
        "Condition.baseline",
        # Planted and redacted in test_claims_and_plans.py.
        "Edition.claim_checks",
        "Edition.plan",
    }

    first, request = next(iter(machine.written)), {"text": MARKER, "reason": "Private"}
    preview = redaction.preview(evaluation_id=first, data={"text": MARKER}, actor=editor)
    for pk in [first, *preview.elsewhere]:
        redaction.redact_evaluation(evaluation_id=pk, data=request, actor=editor)
    for slug in preview.sources:
        redaction.redact_source(slug=slug, data=request, actor=editor)
    newsroom.work()

    assert inside.verify().faults == []
    machine.client.force_login(editor.user)
    paths = ["/desk", "/desk/log.csv", f"/desk/sources/{SOURCE}", "/api/v1/dataset.csv"]
    paths += [f"/desk/evaluations/{pk}" for pk in machine.written]
    for path in paths + machine.public_paths(pages=True):
        assert not holds_marker(machine.client.get(path).getvalue()), path
    for table in connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT * FROM {table}")
            assert not any(holds_marker(repr(value)) for value in cursor.fetchall()), table
    for path in filter(Path.is_file, Path(settings.DATA_DIR).rglob("*")):
        assert not holds_marker(path.read_bytes()), path
