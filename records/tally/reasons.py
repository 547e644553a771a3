"""Short reasons from detectors' error messages, which may quote the text or the key."""

from collections import Counter

import polars as pl

from records.domain.input.secrecy import looks_secret
from records.tally.cells import is_blank
from records.tally.readers.source import as_text

NO_REASON = "No score"
NO_VERDICT = "The detector could not decide"
MAX_REASONS = 10
_OTHER = "Other detector errors"
_WORDS, _CHARACTERS = 10, 80
_NAMES_A_SECRET = r"((?:\b|_)(?i:keys?|seeds?|salt|secret|pass(?:word|phrase)|bearer)|[a-z]Key)\b.*"


def shorten(messages: pl.Series) -> pl.Series:
    """The kind of error and the start of its first clause, or null where there is no message."""
    messages = as_text(messages).fill_null("")
    distinct = messages.unique()
    reasons = (
        distinct.str.strip_chars()
        .str.replace(r"(?s)^Traceback \(most recent call last\):.*?\n(\S)", "$1")
        .str.head(400)
        .str.replace(r"""^((?:\w+\.)*\w*(?:Error|Exception))\(["']?""", "$1: ")
        .str.replace(r"(?s)KeyError.*", "KeyError")
        .str.replace_all(r"`(\d{1,4})`", "$1")
        .str.replace(r"(?s)(\S+@|\S*/\S*/|\b[A-Z]:\\|https?:).*", "")
        # Data comes after a colon, a dash, an equals sign, a bracket or a quote mark.
        .str.extract(
            r"^((?:(?:\w+\.)*\w*(?i:error|exception|warning): *)?"
            r"""(?:[\p{L}\p{M}\p{N} _,/<>%-]|\b['’.]\b)*)"""
        )
        .str.replace(r" - .*", "")
        .str.replace(_NAMES_A_SECRET, "$1")
        .str.replace(r"(?i)\b(on|for|in|from) (the )?(text|input|prompt|document)\b.*", "")
        .str.replace(r"(\S*\d{5}|\b\w*\d\w{6}|\b\w{6,}\d|\d+,? ?\d+, ?\d|\w{40}).*", "")
        # A long run of words that no error introduces is more likely the text itself.
        .str.replace(rf"^([^\s:]+ +){{{2 * _WORDS}}}.*", "")
        .str.extract(rf"^((?:\S+ *){{0,{_WORDS}}})")
        .str.head(_CHARACTERS)
        .str.strip_chars(" ,:-")
        .replace("", _OTHER)
    )
    return messages.replace_strict(distinct, reasons.set(is_blank(distinct), None))


def commonest(reasons: Counter[str]) -> list[tuple[str, int]]:
    """The commonest reasons, with the rest under one heading."""
    ranked = sorted(reasons.items(), key=lambda item: (-item[1], item[0]))
    kept = [
        item for item in ranked[:MAX_REASONS] if item[0] != _OTHER and not looks_secret(item[0])
    ]
    kept = kept if len(kept) == len(ranked) else kept[: MAX_REASONS - 1]
    rest = reasons.total() - sum(count for _, count in kept)
    return [*kept, (_OTHER, rest)] if rest else kept
