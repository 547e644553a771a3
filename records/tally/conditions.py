"""Each condition as the document holds it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from records.domain.declaration import MAX_ITEMS
from records.domain.problems import invalid
from records.tally import notes, reasons
from records.tally.cohorts import Cohort, gather, transitions
from records.tally.examples import COHORTS, CONTROL, POSITIVE, Examples, Outcome
from records.tally.names import Names
from records.tally.overlap import ahead
from records.tally.readers.source import listed

_BANDS = ((0, 31), (32, 63), (64, 127), (128, 255), (256, None))
_QUARTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1}
_RESOLVED = (Outcome.MISSED, Outcome.DETECTED)
_NO_KIND = "Not stated"

Data = dict[str, Any]


def describe(examples: Examples, evidence: dict[str, Data]) -> Iterator[tuple[Data, list[Data]]]:
    """Each condition with its notes, in order of first appearance."""
    keys = examples.conditions.keys()
    baseline = _baseline(examples, keys)
    before = None if baseline is None else _cohorts(examples, baseline)
    gathered = (
        (number, before if before and number == baseline else _cohorts(examples, number))
        for number in sorted(range(len(keys)), key=lambda number: _first_seen(examples, number))
    )
    for number, own in ahead(gathered):
        name = examples.conditions[number]
        positives, controls = own
        reused = bool(
            before and examples.mapping.reuse_baseline_controls and not len(controls.frame)
        )
        if before and reused:
            controls = before[CONTROL]
        _require_examples(name, positives, controls)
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
            condition |= _not_run(list(map(_left_out, transformed, steps)))
            condition |= _paired(steps[POSITIVE], keys[baseline])
            found += notes.on_pairing(transformed, steps, paired="paired" in condition)
        used = [positives, controls, *(before[:1] if before and "paired" in condition else [])]
        condition["evidence"] = [evidence[file] for file in _files(name, used)]
        yield condition, [{"code": c, "condition": keys[number], "message": m} for c, m in found]


def _cohorts(examples: Examples, number: int) -> list[Cohort]:
    return [gather(examples, number, cohort) for cohort in (POSITIVE, CONTROL)]


def _first_seen(examples: Examples, number: int) -> tuple[int, int]:
    groups = (examples.groups[2 * number + cohort] for cohort in (POSITIVE, CONTROL))
    return min(
        (index, parts[0]["row"][0]) for group in groups for index, parts in group.parts.items()
    )


def _baseline(examples: Examples, keys: list[str]) -> int | None:
    wanted = examples.mapping.baseline
    if wanted is None:
        return None
    number = keys.index(wanted) if wanted in keys else examples.conditions.find(wanted)
    if number is None:
        detail = f"No condition has this key. The keys are {listed(keys)}."
        raise invalid("/baseline", "unknown_baseline", detail)
    return number


def _require_examples(name: str, positives: Cohort, controls: Cohort) -> None:
    if not len(positives.frame):
        detail = f"The condition '{name}' has no positives. Check 'truth' and 'where'."
        raise invalid("/series", "no_positives", detail)
    if not len(controls.frame):
        detail = (
            f"The condition '{name}' has no controls. Add them, or name a baseline that has "
            "controls and set 'reuse_baseline_controls'."
        )
        raise invalid("/series", "no_controls", detail)


def _files(name: str, cohorts: list[Cohort]) -> list[str]:
    files = list(dict.fromkeys(file for cohort in cohorts for file in cohort.files))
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
    if steps is None:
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
