from typing import Any

from django import template
from django.template.defaultfilters import floatformat, pluralize

from records.domain.documents import bases
from records.domain.method import claims
from records.models import Evaluation, Transition, User
from records.selectors import desk, records, threads
from records.services import holds
from records.web.desk.forms import CommentForm
from records.web.desk.threads import SHOWN

register = template.Library()


@register.simple_tag
def allowed_actions(evaluation: Evaluation, user: User) -> dict[str, bool]:
    """The lifecycle table for one person and evaluation, to be read as `can.withdraw`."""
    return {
        each.name.lower(): user.has_role(each.role) and each.applies_to(evaluation)
        for each in Transition
    }


@register.inclusion_tag("desk/parts/hold.html")
def hold_banner(evaluation: Evaluation) -> dict[str, Any]:
    if not Transition.RELEASE.applies_to(evaluation):
        return {}
    return {
        "evaluation": evaluation,
        "hold": evaluation.hold,
        "obstacle": holds.obstacle(evaluation),
        "address": records.url(evaluation.pk),
    }


@register.inclusion_tag("desk/parts/next_for_uncounted.html")
def next_for_uncounted(evaluation: Evaluation) -> dict[str, Any]:
    document = evaluation.document
    return {
        "evaluation": evaluation,
        "document": document,
        "is_claim": bases.is_claim(document),
        "can_start": evaluation.edition_id and not bases.is_counted(document),
        "questions": claims.unanswered(document) if "claims" in document else [],
    }


@register.inclusion_tag("desk/parts/thread.html")
def thread(evaluation: Evaluation) -> dict[str, Any]:
    page = threads.latest(evaluation.pk, limit=SHOWN)
    return {"evaluation": evaluation, "page": page, "form": CommentForm()}


@register.simple_tag
def waiting_count(user: User) -> str:
    """Blank when nothing waits."""
    count = desk.waiting_count(user)
    return f"{desk.MOST_WAITING}+" if count > desk.MOST_WAITING else str(count or "")


@register.filter
def duration(hours: float) -> str:
    minutes = hours * 60
    if minutes < 1:
        return "under a minute"
    number, unit = (round(minutes), "minute") if round(minutes) < 60 else (round(hours, 1), "hour")
    return f"{floatformat(number, '-1g')} {unit}{pluralize(number)}"
