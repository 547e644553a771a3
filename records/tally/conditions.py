"""Each condition as the document holds it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from records.domain.documents.declaration import MAX_ITEMS
from records.domain.problems import Invalid, invalid
from records.tally import notes, reasons
from records.tally.cohorts import Cohort, gather, matched, transitions
from records.tally.examples import Examples, Outcome
from records.tally.names import Names
from records.tally.overlap import ahead
from records.tally.threshold import Threshold
from records.tally.truth import COHORTS, CONTROL, POSITIVE

_BANDS = ((0, 31), (32, 63), (64, 127), (128, 255), (256, None))
_QUARTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1}
_RESOLVED = (Outcome.MISSED, Outcome.DETECTED)
_NO_KIND = "Not stated"

Data = dict[str, Any]


def counted(examples: Examples) -> list[int]:
    """The numbers of the conditions that go in the output, in order of first appearance."""
    numbers = set(range(len(examples.conditions.keys()))) - {examples.named("calibration")}
    return sorted(numbers, key=lambda number: _first_seen(examples, number))


def describe(
    examples: Examples, threshold: Threshold, evidence: dict[str, Data]
) -> Iterator[tuple[Data, list[Data]]]:
    """Each condition with its notes."""

    def cohorts(number: int) -> list[Cohort]:
        return [gather(examples, number, cohort, threshold) for cohort in (POSITIVE, CONTROL)]

    keys, baseline = examples.conditions.keys(), examples.named("baseline")
    numbers = counted(examples)
    # First, because controls under a name of their own leave another condition without any.
    for number in numbers:
        if not examples.group(number, POSITIVE).parts:
            raise _no_positives(examples.conditions[number])
    before = None if baseline is None else cohorts(baseline)
    gathered = ((n, before if before and n == baseline else cohorts(n)) for n in numbers)
    for number, own in ahead(gathered):
        name = examples.conditions[number]
        positives, controls = own
        reused = bool(
            before and examples.mapping.reuse_baseline_controls and not len(controls.frame)
        )
        if before and reused:
            controls = before[CONTROL]
        _require_examples(name, positives, controls, reused=reused)
        # Reused controls were not transformed, so their lengths and ids say nothing about it.
        transformed = [positives] if reused else own
        condition = {
            "key": keys[number],
            "name": name,
            "counts": _counts(positives.outcomes, controls.outcomes),
            "unresolved": [
                {"cohort": word, "reason": reason, "count": count}
                for word, cohort in zip(COHORTS, (positives, controls), strict=True)
                for reason, count in reasons.commonest(cohort.group.reasons)
            ],
            "controls_transformed": not reused,
            **_lengths(transformed),
            **_control_kinds(controls, examples.kinds),
        }
        found = notes.on_scores(positives, controls, examples.mapping, reused=reused)
        if baseline is None or before is None:
            condition |= _not_run([cohort.outcomes[Outcome.NOT_RUN] for cohort in own])
        elif number == baseline:
            found += notes.on_baseline(own)
        else:
            steps = [transitions(*pair, name) for pair in zip(before, transformed, strict=False)]
            condition |= _not_run(list(map(_left_out, transformed, steps, strict=False)))
            condition |= _paired(steps[POSITIVE], keys[baseline])
            found += notes.on_pairing(transformed, steps, paired="paired" in condition)
        used = [positives, controls, *(before[:1] if before and "paired" in condition else [])]
        condition["evidence"] = [evidence[file] for file in _files(name, used, threshold)]
        yield condition, [{"code": c, "condition": keys[number], "message": m} for c, m in found]


def _first_seen(examples: Examples, number: int) -> tuple[int, int]:
    groups = (examples.group(number, cohort) for cohort in (POSITIVE, CONTROL))
    return min(
        (index, parts[0]["row"][0]) for group in groups for index, parts in group.parts.items()
    )


def _no_positives(name: str) -> Invalid:
    detail = f"The condition '{name}' has no positives. Check 'truth' and 'where'."
    return invalid("/series", "no_positives", detail)


def _require_examples(name: str, positives: Cohort, controls: Cohort, *, reused: bool) -> None:
    if not len(positives.frame):
        raise _no_positives(name)
    if not len(controls.frame):
        advice = "Add them, or name a baseline that has controls and set 'reuse_baseline_controls'."
        fault = "has no controls" + (", and the baseline has none to lend" if reused else "")
        raise invalid("/series", "no_controls", f"The condition '{name}' {fault}. {advice}")


def _files(name: str, cohorts: list[Cohort], threshold: Threshold) -> list[str]:
    own = (file for cohort in cohorts for file in cohort.files)
    files = list(dict.fromkeys([*own, *threshold.files]))
    if len(files) > MAX_ITEMS:
        detail = f"The condition '{name}' comes from more than {MAX_ITEMS} files. Join some."
        raise invalid("/files", "too_large", detail)
    return files


def _counts(positives: Counter[int], controls: Counter[int]) -> dict[str, int]:
    return {
        "tp": positives[Outcome.DETECTED],
        "fn": positives[Outcome.MISSED],
        "fp": controls[Outcome.DETECTED],
        "tn": controls[Outcome.MISSED],
    }


def _left_out(cohort: Cohort, steps: Counter[tuple[int, int]] | None) -> int:
    # Ids that match nothing say nothing about which of the baseline's examples were run.
    if steps is None or not matched(steps):
        return cohort.outcomes[Outcome.NOT_RUN]
    return sum(count for (_, now), count in steps.items() if now == Outcome.NOT_RUN)


def _not_run(counts: list[int]) -> Data:
    positives, controls, *_ = *counts, 0
    return {"not_run": {"positives": positives, "controls": controls}} if any(counts) else {}


def _paired(steps: Counter[tuple[int, int]] | None, baseline: str) -> Data:
    if not steps or not (size := sum(steps[a, b] for a in _RESOLVED for b in _RESOLVED)):
        return {}
    both = steps[Outcome.DETECTED, Outcome.DETECTED]
    paired = {
        "baseline": baseline,
        "size": size,
        "detected_before": both + steps[Outcome.DETECTED, Outcome.MISSED],
        "detected_after": both + steps[Outcome.MISSED, Outcome.DETECTED],
        "detected_both": both,
        "now_unresolved": steps[Outcome.DETECTED, Outcome.UNRESOLVED],
    }
    return {"paired": paired}


def _lengths(cohorts: Sequence[Cohort]) -> Data:
    # Lengths repeat, so this table is small however many examples there are.
    table = pl.concat(
        cohort.frame.group_by("tokens", "outcome").len().with_columns(cohort=number)
        for number, cohort in enumerate(cohorts)
    )
    table = table.drop_nulls("tokens").sort("tokens")
    if not len(table):
        return {}
    ranks = table["len"].cum_sum()

    def quartile(share: float) -> float:
        rank, part = divmod((ranks[-1] - 1) * share, 1)
        low, high = (
            table["tokens"][ranks.search_sorted(int(rank) + n)] for n in (1, 1 + (part > 0))
        )
        return float(low + (high - low) * part)

    bands = []
    for low, high in _BANDS:
        band = table.filter(pl.col("tokens").is_between(low, high or table["tokens"][-1]))
        outcomes = Counter[int](), Counter[int]()
        for cohort, outcome, count in band.group_by("cohort", "outcome").agg(pl.sum("len")).rows():
            outcomes[cohort][outcome] = count
        if any((counts := _counts(*outcomes)).values()):
            bands.append({"min": low, "max": high, **counts})
    lengths = {"token_lengths": {name: quartile(share) for name, share in _QUARTILES.items()}}
    return {**lengths, "length_bands": bands} if bands else lengths


def _control_kinds(controls: Cohort, names: Names) -> Data:
    if controls.frame["kind"].null_count() == len(controls.frame):
        return {}
    kinds: dict[str, Counter[int]] = {}
    table = controls.frame.filter(pl.col("outcome") <= Outcome.DETECTED.value)
    unnamed = names.find(_NO_KIND)
    for kind, outcome, count in table.group_by("kind", "outcome", maintain_order=True).len().rows():
        kind = unnamed if kind is None else kind
        kinds.setdefault(_NO_KIND if kind is None else names[kind], Counter())[outcome] += count
    rows = [
        {"name": name, "fp": outcomes[Outcome.DETECTED], "tn": outcomes[Outcome.MISSED]}
        for name, outcomes in kinds.items()
    ]
    return {"control_kinds": rows} if rows else {}
