"""Result files and a mapping in, conditions out."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from records.tally import conditions, histograms, notes, readers, tables
from records.tally.feedback import Preview
from records.tally.labels import YES_OR_NO, label
from records.tally.mapping import Mapping, TruthColumn
from records.tally.threshold import Threshold, settle

# The share of the work that is done once the files are read.
_READING = 0.9

Progress = Callable[[float], None]


def tally(
    files: dict[str, Path], mapping: Mapping, progress: Progress | None = None
) -> dict[str, Any]:
    """Return `{conditions, notes}`, and any `threshold` that a rate set, or raise `Invalid`.

    `files` is keyed by the names that the mapping and the evidence use. `progress` is called on
    this thread, often, with the share that is done.
    """
    return _count(files, mapping, progress or (lambda share: None))[0]


def tally_with_preview(
    files: dict[str, Path], mapping: Mapping, progress: Progress
) -> tuple[dict[str, Any], Preview]:
    output, reading, threshold = _count(files, mapping, progress)
    examples = reading.examples
    truths = notes.truths_like_verdicts(examples, threshold)
    warnings = [notes.on_truth(truth)[1] for truth in truths if not _is_yes_or_no(truth)]
    chart = histograms.preview(examples, conditions.counted(examples), threshold)
    return output, replace(chart, warnings=warnings, doubts=reading.possible_summaries)


def _count(
    files: dict[str, Path], mapping: Mapping, progress: Progress
) -> tuple[dict[str, Any], tables.Reading, Threshold]:
    sources = readers.open_all(files, mapping.encoding)
    with ThreadPoolExecutor(1) as hasher:
        digests = {name: hasher.submit(_sha256, path) for name, path in files.items()}
        reading = tables.read(sources, mapping, lambda share: progress(_READING * share))
    evidence = {
        name: {"name": name, "sha256": digest.result(), "rows": reading.rows[name]}
        for name, digest in digests.items()
    }
    examples = reading.examples
    threshold = settle(examples)
    described = list(conditions.describe(examples, threshold, evidence))
    truths = notes.truths_like_verdicts(examples, threshold)
    general = [
        *notes.on_files(examples),
        *notes.on_endings(sources.values()),
        *notes.on_encoding(examples),
        *notes.on_lists(sources.values()),
        *map(notes.on_last_row, reading.possible_summaries),
        # A perfect detector is ordinary, so other labels are only remarked on in the preview.
        *map(notes.on_truth, filter(_is_yes_or_no, truths)),
    ]
    output: dict[str, Any] = {
        "conditions": [condition for condition, _ in described],
        "notes": [
            *({"code": code, "condition": None, "message": text} for code, text in general),
            *(note for _, found in described for note in found),
        ],
    }
    if mapping.false_positive_rate is not None:
        output["threshold"] = {
            "operator": threshold.operator,
            "value": threshold.value,
            "target_false_positive_rate": mapping.false_positive_rate,
            "chosen_on": "separate_data" if mapping.calibration else "test_set",
        }
    progress(1.0)
    return output, reading, threshold


def _is_yes_or_no(truth: TruthColumn) -> bool:
    return all(label(value) in YES_OR_NO for value in (*truth.positive, *truth.control))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
