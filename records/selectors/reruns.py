"""Which record replaces which."""

from collections.abc import Sequence

from records.models import Evaluation, State


def standing(ids: Sequence[str]) -> dict[str, str]:
    """The nearest standing rerun of each record that has one, through any that were withdrawn."""
    found: dict[str, str] = {}
    # Each record that was asked about, with one whose reruns are to be looked at next.
    trails = [(record, record) for record in ids]
    while trails:
        reruns = Evaluation.objects.filter(supersedes__in={reached for _, reached in trails})
        rows = list(reruns.order_by("position").values_list("supersedes", "pk", "state"))
        steps = [
            (record, rerun, state)
            for earlier, rerun, state in rows
            for record, reached in trails
            if reached == earlier
        ]
        for record, rerun, state in steps:
            if state != State.WITHDRAWN:
                found.setdefault(record, rerun)
        trails = [(record, rerun) for record, rerun, _ in steps if record not in found]
    return found
