"""Recognising watermark keys and private keys before they reach a public record.

Every repetition here is bounded, so that no text can make a search slow.
"""

import re

_ASSIGNED = r"""["'`\\]{0,2}\s{0,8}(?:=>|[:=])\s{0,20}["'`\\]{0,2}"""
_STATED = r"""\s{1,3}(?:(?:is|was|of|set to)\s{1,3})?["'`(]?"""
_KEY = r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[KS])))(?:key|secret|salt)"
_SECRET_KEY = r"(?:hash|hashing|secret|private|watermark|watermarking|wm|salt|prf)[_-]?key"
_KEYS = rf"(?<!num_)(?<!\bn_)(?<!number of )(?<!numbers of ){_KEY}s?"
_MILLIONS = r"\d{1,3}(?:[_,]?\d{3}){2}"
_HEX = r"(?:0x[0-9a-f]{6}|(?=[a-f]{0,15}\d)[0-9a-f]{16}|[a-f]{32})"
_RANDOM = r"(?=[a-z+/]{0,23}\d)(?-i:(?=[^\sa-z]{0,23}[a-z])(?=[^\sA-Z]{0,23}[A-Z]))[a-z0-9+/]{24}"

_IN_PROSE = re.compile(
    # Each form starts with one of these, and saying so spares trying them all everywhere.
    r"(?=-----|key|secret|salt|hash|private|watermark|wm|prf)(?:"
    + "|".join(
        [
            r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY",
            r"PRIVATE\+KEY\+",
            rf"{_SECRET_KEY}{_ASSIGNED}(?!\d{{1,5}}[- ]?(?:bit|byte|digit))-?\d",
            rf"""{_SECRET_KEY}["']?\s?[:=]\s?b?["'](?!undisclosed|redacted|withheld)\w{{4}}""",
            rf"{_KEY}{_ASSIGNED}(?:-?\d{{5}}|{_MILLIONS}|{_HEX}|{_RANDOM})",
            rf"{_KEY}{_STATED}(?:{_MILLIONS}|{_HEX})",
            # A list of keys: in brackets, perhaps inside a call, or bare, or as YAML.
            rf"{_KEYS}{_ASSIGNED}(?:[a-z_.]{{1,20}}\()?[\[(]\s{{0,20}}\d{{1,20}}\s{{0,20}}[,\]]",
            rf"{_KEYS}(?:{_ASSIGNED}|\s\[?)(?:(?:-\s)?\d{{2,20}}[,\s]\s{{0,20}}){{3}}(?:-\s)?\d",
        ]
    )
    + ")",
    re.IGNORECASE,
)
_ACCESS_TOKEN = re.compile(
    r"\b(?:sk-(?:ant|proj)-[\w-]{20}|(?:sk-|hf_|gh[pousr]_)[A-Za-z0-9]{30}|AKIA[A-Z0-9]{16})"
)
_BARE = re.compile(
    rf"""["']?(?:-?\d{{5,2000}}["']?\Z|{_HEX}[0-9a-f]{{0,2000}}["']?\Z|{_RANDOM}"""
    r"|[\[(]?\d{1,20}(?:[,_\s]\s{0,20}\d{1,20}){2,1000}[\])]?\Z)",
    re.IGNORECASE,
)


def holds_secret(text: str) -> bool:
    """Whether prose or a pasted configuration gives a key away."""
    return bool(_IN_PROSE.search(text) or _ACCESS_TOKEN.search(text))


def looks_secret(name: str) -> bool:
    """Whether something that should be a mere name looks like the key itself."""
    return bool(_BARE.match(name)) or holds_secret(name)


def is_safe_to_show(name: object) -> bool:
    """Whether a name that came from the input can be repeated in a message."""
    return (
        isinstance(name, str)
        and len(name) <= 64
        and name.isprintable()
        and sum(map(str.isdigit, name)) < 5
        and not looks_secret(name)
    )
