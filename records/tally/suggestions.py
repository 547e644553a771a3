"""Which column is likely to play which part, going by its name alone."""

import re
from collections.abc import Sequence

# For each part, from the surest sign to the weakest. A name is matched as lower-case words.
_SIGNS = {
    "reason": (r"\b(error|errors|err|reason|failure|exception)\b",),
    "tokens": (r"\b(tokens?|toks) scored\b", r"(?<!green )\b(tokens?|toks)\b", r"\b(length|len)\b"),
    "control_kind": (r"\bcontrol (kind|type|source)\b",),
    "score": (
        r"\b(z ?score|z)\b",
        r"\bscores?\b",
        r"\b(p ?value|p ?val|p)\b",
        r"\b(prediction|predicted|verdict|detected|det)\b",
    ),
    "truth": (
        r"\b(truth|(true|gold|actual) (label|class)|y true)\b",
        r"\b(label|cohort|class)\b",
        r"^(is |has )?(watermark|watermarked|wm)$",
    ),
    "condition": (r"\b(condition|attack|transform|transformation|variant|edit)( name| type)?$",),
    "id": (r"^((example|sample|text|prompt|item) )?id$", r"\b(id|idx|uuid)\b", r"^(index|line)$"),
}
# MarkLLM, for one, calls its verdict is_watermarked.
_MAY_BE_VERDICT = (
    r"^(is|has) |watermarked|\b(pred|detect|verdict|result|output|guess|decision|flag)"
)
# Worked out from scores, and not a detector's answer about one text.
_DERIVED = (
    r"\b(av[ae]rage|avg|mean|median|std|sd|min|max|sum|total|drop|delta|diff|difference|change|"
    r"gain|loss|threshold|rate|ratio|rank)\b"
)
_SETTING = (
    r"^(set|dataset|data set|split|subset|scheme|method|algorithm|model|detector|language|lang|"
    r"experiment|run|strength|temperature|gamma|delta)( name)?$"
)
_SUMMARY = r"\b(summary|summaries|totals?|means?|averages?|stats|statistics|overview|metrics)\b"


def suggest(columns: Sequence[str]) -> dict[str, list[str]]:
    """For each series field, the columns that may suit it, likeliest first."""
    left = {name: _words(name) for name in columns}
    suggestions: dict[str, list[str]] = {}
    for part, signs in _SIGNS.items():
        suggestions[part] = []
        for sign in signs:
            for name in [name for name, words in left.items() if re.search(sign, words)]:
                suggestions[part].append(name)
                del left[name]
    return suggestions


def may_be_verdict(column: str) -> bool:
    return bool(re.search(_MAY_BE_VERDICT, _words(column)))


def is_derived(column: str) -> bool:
    return bool(re.search(_DERIVED, _words(column)))


def is_per_token(column: str) -> bool:
    """KGW's own code, for one, lists the score so far at each token as z_score_at_T."""
    return bool(re.search(r"\b(tokens?|toks?|positions?|at t)\b", _words(column)))


def is_summary(table: str) -> bool:
    return bool(re.search(_SUMMARY, _words(table)))


def settings(columns: Sequence[str], lists: Sequence[str]) -> list[str]:
    """The columns that may tell one experiment from another, whose rows must not be pooled."""
    suggested = suggest(columns)
    others = suggested["condition"][1:]
    spoken_for = {name for names in suggested.values() for name in names}.difference(others)
    # Where the scores are in lists, whatever stands beside a list describes its group.
    are_grouped = bool(lists) and all(
        name in lists or is_derived(name) for name in suggested["score"]
    )
    return [
        name
        for name in columns
        if name not in spoken_for
        and (
            name in others
            or re.search(_SETTING, _words(name))
            or (are_grouped and name not in lists)
        )
    ]


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
