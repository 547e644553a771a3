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
    "truth": (r"\b(label|truth|cohort|class)\b", r"^(is )?(watermark|watermarked|wm)$"),
    "condition": (r"\b(condition|attack|transform|transformation|variant|edit)( name| type)?$",),
    "id": (r"^((example|sample|text|prompt|item) )?id$", r"\b(id|idx|uuid)\b", r"^(index|line)$"),
}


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


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
