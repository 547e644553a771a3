"""Two documents side by side, in words."""

from dataclasses import dataclass

from records.domain import diff, labels, metrics, sentences
from records.domain.export import Json
from records.domain.fields import Document
from records.domain.formatting import percent, points
from records.domain.validation import Need, missing


@dataclass(frozen=True, slots=True)
class Difference:
    subject: str
    before: str | None
    after: str | None


def fields(changes: list[diff.Change], document: Document) -> list[Difference]:
    """`document` is the newer of the two that were compared."""
    return [
        Difference(
            labels.describe_change(change, document),
            *(
                None if value is None else labels.show(change["pointer"], value)
                for value in (change["before"], change["after"])
            ),
        )
        for change in changes
    ]


def results_of(document: Document) -> list[Json]:
    """None of them, for a draft that cannot be calculated yet."""
    return [] if missing(document, need=Need.CALCULATE) else metrics.results(document)


def rates(before: list[Json], after: list[Json], document: Document) -> list[Difference]:
    names = {each.get("key"): each.get("name") for each in document.get("conditions", ())}
    sides = [{result["key"]: result for result in results} for results in (before, after)]
    return [
        Difference(
            f"{names[moved['condition']] or moved['condition']}: "
            + labels.in_sentence(moved["label"]),
            _shown(moved["rate"], moved["before"], sides[0][moved["condition"]]),
            _shown(moved["rate"], moved["after"], sides[1][moved["condition"]]),
        )
        for moved in diff.moved_rates(before, after)
    ]


def _shown(name: str, value: float | None, result: Json) -> str:
    if name == "change_points":
        return points(value)
    rate = (result["paired"] or {}).get(name) if name == "retention" else result.get(name)
    if not rate:
        return percent(value)
    notes = [sentences.fraction(rate)]
    if rate["unresolved_range"]:
        notes.append(f"{sentences.span(rate['unresolved_range'])} with the unresolved")
    if name == "sample_precision" and value == 1:
        notes.append("only because no false positive was seen")
    return f"{percent(value)} ({'; '.join(notes)})"
