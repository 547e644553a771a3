"""Every action in every state, against a table written out by hand."""

import pytest
from django.db import transaction

from records.domain.refusals import Conflict, Forbidden
from records.models import Hold, Transition
from records.selectors import evaluations
from records.services import comments, drafting, holds, notices, previews, redaction, review
from tests.newsroom import NOTICE, document

SOURCE = "synthid-toolkit"
# The state that follows, or a dash for a refusal. "+" marks work on a published record.
TABLE = """
action   role     draft     in_review held      published draft+    held+     withdrawn discarded
save     reporter draft     draft     draft     draft     draft     draft     -         -
submit   reporter in_review -         -         -         in_review -         -         -
discard  reporter discarded discarded discarded -         published published -         -
return   editor   -         draft     draft     -         -         draft     -         -
approve  editor   -         published -         -         -         -         -         -
hold     editor   -         held      -         -         -         -         -         -
renew    editor   -         -         held      -         -         held      -         -
release  editor   -         -         published -         -         published -         -
redact   editor   draft     draft     draft     published draft     draft     withdrawn discarded
comment  reporter draft     in_review held      published draft     held      withdrawn discarded
share    reporter draft     in_review held      -         draft     held      -         -
unshare  reporter draft     in_review held      published draft     held      withdrawn discarded
note     editor   -         -         -         published draft     held      withdrawn -
confirm  editor   -         -         -         published draft     held      -         -
withdraw editor   -         -         -         withdrawn withdrawn withdrawn -         -
"""
(_, _, *STARTS), *ROWS = filter(None, map(str.split, TABLE.splitlines()))


def titled(title):
    return document(title=f"{title} by Mallory", sources=[SOURCE])


def take(newsroom, action, evaluation, by):
    match action:
        case "save":
            return newsroom.save(evaluation, titled("Another title"), by)
        case "submit":
            return newsroom.submit(evaluation, NOTICE if evaluation.edition else None, by)
        case "discard":
            return newsroom.on_newest(drafting.discard, evaluation, by)
        case "return":
            return newsroom.on_newest(review.send_back, evaluation, by, comment="Not yet.")
        case "approve":
            return newsroom.approve(evaluation, by)
        case "hold":
            return newsroom.approve(evaluation, by, hold=True)
        case "renew":
            return newsroom.on_newest(review.renew_hold, evaluation, by)
        case "release":
            return newsroom.on_newest(holds.release, evaluation, by)
        case "redact":
            request = {"text": "Mallory", "reason": "A name."}
            return newsroom.act(redaction.redact_evaluation, evaluation, by, **request)
        case "comment":
            return newsroom.act(comments.add, evaluation, by, text="Why?")
        case "share":
            return newsroom.on_newest(previews.share, evaluation, by)
        case "unshare":
            return previews.end_all(evaluation_id=evaluation.pk, actor=by)
        case "note":
            return newsroom.act(notices.add_note, evaluation, by, text="Disputed.")
        case "confirm":
            return newsroom.act(notices.confirm, evaluation, by, note="It stands.")
        case "withdraw":
            return newsroom.act(notices.withdraw, evaluation, by, reason="Unreliable.")


def reach(newsroom, start):
    evaluation = newsroom.draft(titled("A test"))
    steps = {
        "draft": [],
        "in_review": ["submit"],
        "held": ["submit", "hold"],
        "published": ["submit", "approve"],
        "withdrawn": ["submit", "approve", "withdraw"],
        "discarded": ["discard"],
    }
    if start.endswith("+"):
        newsroom.approve(newsroom.submit(evaluation))
        evaluation = newsroom.save(evaluation, titled("A correction"))
    newsroom.review_source(SOURCE, "changed")
    for step in steps[start.rstrip("+")]:
        by = newsroom.reporter if step == "submit" else newsroom.editor
        evaluation = take(newsroom, step, evaluation, by)
    if start == "published":
        newsroom.review_source(SOURCE, "changed")
    return evaluation


def test_the_table_has_every_action():
    assert {action for action, *_ in ROWS} == {each.name.lower() for each in Transition}


@pytest.mark.parametrize("start", STARTS)
def test_each_action_leads_where_the_table_says(newsroom, start):
    evaluation = reach(newsroom, start)
    for action, role, *outcomes in ROWS:
        if role == "editor":
            with pytest.raises(Forbidden):
                take(newsroom, action, evaluation, newsroom.reporter)
        with transaction.atomic():
            try:
                take(newsroom, action, evaluation, getattr(newsroom, role))
                outcome = evaluations.get(evaluation.pk).state
                assert Hold.objects.exists() == (outcome == "held")
            except Conflict:
                outcome = "-"
            transaction.set_rollback(True)
        assert outcome == outcomes[STARTS.index(start)], action
