"""An export as a table: one row a condition, each carrying what is needed to read it alone."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from records.domain.documents import bases
from records.domain.exports.spreadsheet import Cell
from records.domain.method.metrics import unresolved_total

Path = tuple[str | int, ...]


def _fields(prefix: str, path: Path, *names: str) -> dict[str, Path]:
    return {f"{prefix}{name}": (*path, name) for name in names}


def _ends(name: str, *path: str) -> dict[str, Path]:
    return {f"{name}_low": (*path, 0), f"{name}_high": (*path, 1)}


def _rate(name: str, *path: str) -> dict[str, Path]:
    return {
        name: (*path, "value"),
        **_ends(f"{name}_interval", *path, "interval"),
        **_ends(f"{name}_unresolved", *path, "unresolved_range"),
    }


_PAIRED = ("result", "paired")
_PROJECTION = ("result", "projection")

# Each column, and where its value is in what `rows` gathers.
COLUMNS: dict[str, Path] = {
    "record": ("export", "id"),
    **_fields("", ("export",), "edition", "status"),
    **_fields("", ("document",), "input_basis", "title"),
    **_fields("condition_", ("condition",), "key", "name"),
    **_fields("", ("condition",), "kind"),
    **_fields("", ("condition", "counts"), "tp", "fn", "fp", "tn"),
    **_fields("unresolved_", ("unresolved",), "positives", "controls"),
    **_fields("not_run_", ("condition", "not_run"), "positives", "controls", "reason"),
    "cautions": ("caution_codes",),
    **_rate("detection_rate", "result", "detection_rate"),
    **_rate("false_positive_rate", "result", "false_positive_rate"),
    "sample_precision": ("result", "sample_precision", "value"),
    **_fields("paired_", ("condition", "paired"), "baseline", "now_unresolved"),
    **_fields("paired_", (*_PAIRED, "table"), "both", "lost", "gained", "neither"),
    **_fields("", _PAIRED, "rate_before", "rate_after", "change_points"),
    **_ends("change_points_interval", *_PAIRED, "change_interval_points"),
    **_rate("retention", *_PAIRED, "retention"),
    "hypothetical_prevalence": ("document", "prevalence"),
    **_fields("hypothetical_", _PROJECTION, "true_positives", "false_positives", "precision"),
    **_ends("hypothetical_precision", *_PROJECTION, "precision_range"),
    **_fields("", ("condition",), "operation", "software", "texts", "controls_transformed"),
    **_fields("", ("document",), "tested_on", "tested_by", "relationship", "reported_in"),
    **_fields(
        "generator_", ("document", "generator"), "model", "scheme", "configuration", "key_alias"
    ),
    **_fields(
        "detector_",
        ("document", "detector"),
        *("implementation", "version", "tokenizer", "configuration"),
    ),
    **_fields(
        "threshold_",
        ("document", "threshold"),
        *("statistic", "operator", "value", "chosen_on", "material", "target_false_positive_rate"),
    ),
    **_fields(
        "population_",
        ("document", "population"),
        *("domain", "language", "lengths", "sampling", "exclusions"),
    ),
    **_fields("ground_truth_", ("document", "ground_truth"), "basis", "positives", "controls"),
    "independent_trials": ("document", "independent_trials"),
    "caution_messages": ("caution_messages",),
    "limits": ("limits",),
    "withdrawal_reason": ("export", "withdrawal", "reason"),
    **_fields("", ("export",), "superseded_by", "published_at", "url"),
    # New columns go last, so that the others keep their places.
    "counted_by": ("document", "counted_by"),
}
HEADER = list(COLUMNS)


def _shared(*names: str) -> dict[str, Path]:
    """The columns that have these names, or start with them."""
    return {name: path for name, path in COLUMNS.items() if name.startswith(names)}


_FIRST = _shared("record", "edition", "status", "input_basis", "title")
_LAST = _shared(
    *("cautions", "tested_", "relationship", "reported_in", "generator_", "detector_"),
    *("threshold_", "population_", "ground_truth_", "caution_messages", "limits"),
    *("withdrawal_reason", "superseded_by", "published_at", "url"),
)
# Claims and plans have tables of their own, with no column that could pass for a count or a rate.
_UNCOUNTED_COLUMNS = {
    bases.CLAIMED: {
        **_FIRST,
        **_fields("", ("document",), "claimed_by", "claimed_on"),
        **_fields(
            "claim_",
            ("item",),
            *("key", "quote", "location", "kind", "metric", "figure", "bound", "of"),
            "at_false_positive_rate",
        ),
        **_ends("possible_count", "possible_counts"),
        **_LAST,
    },
    bases.PLANNED: {
        **_FIRST,
        **_fields("", ("document",), "due_on"),
        **_fields(
            "planned_",
            ("item",),
            *("key", "name", "kind", "operation", "software", "texts", "controls_transformed"),
            *("positives", "controls"),
        ),
        **_LAST,
    },
}
# No column uses these, and they can be many times the size of the rest.
_HISTORY = ("corrections", "notes", "redactions")


def header(input_basis: str) -> list[str]:
    return list(_UNCOUNTED_COLUMNS.get(input_basis, COLUMNS))


def rows(body: bytes) -> Iterator[list[Cell]]:
    """Results are copied, never worked out again. What is absent or undefined is None."""
    members = msgspec.json.decode(body, type=dict[str, msgspec.Raw])
    export = {
        name: msgspec.json.decode(raw) for name, raw in members.items() if name not in _HISTORY
    }
    document = export["document"]
    cautions: dict[str | None, list[dict[str, str]]] = {}
    for caution in export["cautions"]:
        cautions.setdefault(caution["condition"], []).append(caution)
    columns = _UNCOUNTED_COLUMNS.get(document["input_basis"], COLUMNS)
    for key, own in _items(export):
        relevant = [*cautions.get(None, []), *cautions.get(key, [])]
        gathered = own | {
            "export": export,
            "document": document,
            "caution_codes": " ".join(dict.fromkeys(caution["code"] for caution in relevant)),
            "caution_messages": " ".join(caution["message"] for caution in relevant),
            "limits": "\n".join(document.get("limits", [])),
        }
        yield [_at(gathered, path) for path in columns.values()]


def _items(export: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row's key, and what only that row has."""
    document = export["document"]
    for condition, result in zip(document["conditions"], export["results"], strict=True):
        unresolved = {
            "positives": unresolved_total(condition, "positive"),
            "controls": unresolved_total(condition, "control"),
        }
        yield condition["key"], {"condition": condition, "result": result, "unresolved": unresolved}
    for claim, check in zip(
        document.get("claims", ()), export.get("claim_checks", ()), strict=True
    ):
        yield claim["key"], {"item": claim, "possible_counts": check["possible_counts"] or None}
    for planned in document.get("planned_conditions", ()):
        yield planned["key"], {"item": planned}


def _at(value: Any, path: Path) -> Any:
    for step in path:
        value = value[step] if isinstance(step, int) else value.get(step)
        if value is None:
            break
    return value
