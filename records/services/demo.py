"""The demo's cast and records, made through the same services as anyone's."""

from django.utils import timezone

from records.domain.documents.document import Document, only
from records.domain.documents.examples import example
from records.models import Evaluation, Interface, Role, User
from records.services import comments, drafting, people, reports, review, stories
from records.services.actors import Actor
from records.services.lock import writing


@writing()
def seed() -> None:
    """Add one person for each role, named after it, and something for each to look at."""
    if User.objects.exists():
        return
    command = Actor(None, Interface.COMMAND)
    reporter, editor, admin = (
        Actor(
            people.add(username=role.value, role=role, byline=f"Demo {role}", actor=command),
            Interface.COMMAND,
        )
        for role in Role
    )
    # They have no passwords, but count as having joined, so that review works as it really does.
    User.objects.update(last_login=timezone.now())

    def publish(evaluation: Evaluation, notice: dict[str, str] | None = None) -> Evaluation:
        submission = {"revision": evaluation.head.number, "correction": notice}
        submitted = drafting.submit(evaluation_id=evaluation.pk, data=submission, actor=reporter)
        approval = {"revision": submitted.head.number}
        return review.approve(evaluation_id=evaluation.pk, data=approval, actor=editor)

    title = "Illustrative scenario: a miscount and its correction"
    mistaken = publish(drafting.create(data=_scenario(title, tp=68), actor=reporter))
    # Listed before the correction, so that the desk has a story to check.
    story = {"url": "https://news.example/watermark-survives-editing"}
    stories.add(evaluation_id=mistaken.pk, data=story, actor=reporter)
    corrected = drafting.save(
        evaluation_id=mistaken.pk,
        data=_scenario(title, tp=60),
        versions=[mistaken.version],
        actor=reporter,
    )
    publish(
        corrected,
        {
            "kind": "correction",
            "reason": "The first edition gave 68 detections after editing. The scenario has 60.",
            "evidence": "Its paired table: 55 detected both times, and 5 only after editing.",
        },
    )
    for name in ("claim", "plan", "illustrative", "kgw"):
        publish(drafting.create(data=example(name), actor=reporter))
    drafting.create(
        data=_scenario("Illustrative scenario: a lighter edit, ready to submit", tp=64),
        actor=reporter,
    )
    report = {
        "formula": "The detection rate after editing",
        "evidence": "Your story says 68%, but the record now says 60%.",
    }
    reader = Actor(None, Interface.WEB)
    reports.receive(record_id=mistaken.pk, data=report, client="demo", actor=reader)
    _start_reviews(reporter, editor, admin)


def _start_reviews(reporter: Actor, editor: Actor, admin: Actor) -> None:
    def submitted(title: str, tp: int) -> str:
        draft = drafting.create(
            data=_scenario(f"Illustrative scenario: {title}", tp=tp), actor=reporter
        )
        return drafting.submit(evaluation_id=draft.pk, data={"revision": 1}, actor=reporter).pk

    question = {"text": "Were the controls edited in the same way as the watermarked texts?"}
    comments.add(evaluation_id=submitted("a paraphrase", 41), data=question, actor=admin)
    request = {"revision": 1, "comment": "Please say in the summary who did the translating."}
    review.send_back(evaluation_id=submitted("a translation", 22), data=request, actor=editor)
    hold = {"revision": 1, "hold": True}
    review.approve(evaluation_id=submitted("held for a story", 55), data=hold, actor=editor)


def _scenario(title: str, *, tp: int) -> Document:
    document = example("illustrative")
    [condition] = document["conditions"]
    counts = condition["counts"] | {"tp": tp, "fn": 100 - tp}
    paired = only(condition["paired"], ("same_examples", "detected_before")) | {
        "detected_both": tp - 5
    }
    return document | {
        "title": title,
        "conditions": [condition | {"counts": counts, "paired": paired}],
    }
