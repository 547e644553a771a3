"""What the names of columns and files suggest. The user sees, and may change, every suggestion."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from records.selectors.tallies import Table
from records.tally.suggestions import is_derived, is_summary, suggest

UNNAMED = "baseline"

_STATISTIC = "z|p|zscore|pvalue|pval|scores?|value|val|prediction|predicted|verdict|detected|det"
_MEASURE = "tokens?|toks|scored|num|n|count|length|len|errors?|err|reason|failure|exception"
_COHORT = (
    "(un|non)?(water)?mark(ed)?|(no|un|non)?wm|w|no|controls?|positives?|negatives?|"
    "human|plain|results?"
)
_UNEDITED = "before|original|unedited|unattacked|clean"


def likeliest_scores(columns: Sequence[str], lists: Sequence[str] = ()) -> list[str]:
    """The likeliest column of scores, with any that hold the same statistic for other texts."""
    scores = [name for name in suggest(columns)["score"] if not is_derived(name)]
    if len({name in lists for name in scores}) > 1:
        # The list may hold a score for each token, or the other column a score for the whole list.
        return []
    return [name for name in scores if _statistic(name) == _statistic(scores[0])]


def is_only_part(table: Table, tables: Sequence[Table]) -> bool:
    """Whether this is the one sheet or key of its file that seems to hold results."""
    parts = [each for each in tables if each.file == table.file and not is_summary(each.rows or "")]
    return [each for each in parts if likeliest_scores(each.columns, each.lists)] == [table]


def beside(score: str, candidates: Sequence[str]) -> str | None:
    """The candidate that is about the same texts: tokens_shorten for z_score_shorten."""
    generic = f"{_STATISTIC}|{_MEASURE}"
    subject = _without(generic, score).lower()
    return next((name for name in candidates if _without(generic, name).lower() == subject), None)


def condition(table: Table, score: str, *, by_table: bool, by_score: bool, mixed: bool) -> str:
    """What sets these scores apart from the others.

    Unless they are `mixed`, they are of one cohort, which must share its name with the other.
    """
    parts = [table.rows or PurePosixPath(table.file).stem] if by_table else []
    parts += [_without(_STATISTIC, score)] if by_score else []
    name = " ".join(filter(None, parts))
    return (name if mixed else _without(f"{_COHORT}|{_STATISTIC}", name)) or UNNAMED


def share_baseline(names: list[str]) -> list[str]:
    """Names for cohorts that come apart, such that the unedited texts meet their controls."""
    if len(names) == 2:
        return names if names[0] == names[1] else [UNNAMED, UNNAMED]
    plain = [_without(_UNEDITED, name) or UNNAMED for name in names]
    changed = [new for old, new in zip(names, plain, strict=True) if new != old]
    return plain if len(changed) == 1 and changed[0] in names else names


def _statistic(name: str) -> list[str]:
    return [match[0].lower() for match in _any_of(_STATISTIC).finditer(_spaced(name))]


def _without(words: str, name: str) -> str:
    return re.sub(r"([_ .-])[_ .-]+", r"\1", _any_of(words).sub("", _spaced(name))).strip("_ .-")


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])", re.IGNORECASE)


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)
