from typing import Any

from django import template

from records.models import Evaluation
from records.selectors import stories

register = template.Library()


@register.inclusion_tag("desk/parts/affected_stories.html")
def stories_affected_by_publishing(evaluation: Evaluation) -> dict[str, Any]:
    return {"stories": stories.affected_by_publishing(evaluation)}


@register.inclusion_tag("desk/parts/affected_stories.html")
def stories_affected_by_withdrawing(evaluation: Evaluation) -> dict[str, Any]:
    return {"stories": stories.listed(evaluation)}
