from django import template

from records.models import Evaluation, Transition, User

register = template.Library()


@register.simple_tag
def allowed_actions(evaluation: Evaluation, user: User) -> dict[str, bool]:
    """The lifecycle table for one person and evaluation, to be read as `can.withdraw`."""
    return {
        each.name.lower(): user.has_role(each.role) and each.applies_to(evaluation)
        for each in Transition
    }
