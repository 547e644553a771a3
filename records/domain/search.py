"""The terms that a record is found by, and that a query asks for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from hashlib import sha256

from records.domain.bases import keyed_items
from records.domain.fields import UNDISCLOSED, Document
from records.domain.readers import REDACTED

FILTERS = ("scheme", "kind", "language", "input_basis", "source", "status")

# Chinese, Japanese and Thai put no spaces between words, so each character is a term.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Digits part from letters, so that "GPT-2", "gpt2" and "gpt" all find one another's records.
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_LONGEST = 80
_UNNAMED_KINDS = {"none", "other", UNDISCLOSED}


def term(field: str, value: str) -> str:
    folded = " ".join(_fold(value).split())
    # An index entry has a size limit, and a value can be 2,000 characters.
    if len(folded) > _LONGEST:
        folded = sha256(folded.encode()).hexdigest()
    return f"{field}:{folded}"


def filter_labels(document: Document) -> dict[str, str]:
    """The filters whose values are free text, as this document words them."""
    return {
        "scheme": document["generator"]["scheme"],
        "language": document["population"]["language"],
    }


def filter_terms(
    document: Document, *, status: str, kinds: Iterable[str], sources: Iterable[str]
) -> set[str]:
    values = [
        *filter_labels(document).items(),
        *(("kind", kind) for kind in kinds),
        *(("source", slug) for slug in sources),
        ("input_basis", document["input_basis"]),
        ("status", status),
    ]
    return {term(field, value) for field, value in values}


def word_terms(document: Document) -> set[str]:
    texts = [
        *(document.get(name, "") for name in ("title", "summary", "tested_by", "claimed_by")),
        *(document["generator"][name] for name in ("model", "scheme")),
        *(document["population"][name] for name in ("domain", "language")),
        document["detector"]["implementation"],
        *(item.get("name") or item["quote"] for item in keyed_items(document)),
        # A search for "paraphrase" must find a condition named after the tool that did it.
        *({item["kind"] for item in keyed_items(document)} - _UNNAMED_KINDS),
    ]
    return _words(" ".join(texts))


def link_terms(document: Document) -> set[str]:
    """What records about the same scores have in common: where they were reported, or a file."""
    files = (each for item in keyed_items(document) for each in item.get("evidence", ()))
    terms = {term("evidence", each["sha256"]) for each in files}
    # Two different addresses can read alike once they are redacted.
    if (address := document.get("reported_in")) and REDACTED not in address:
        terms.add(term("reported_in", address))
    return terms


def query_terms(query: Mapping[str, str]) -> set[str]:
    """The terms that a record must all have. Withdrawn records match only when asked for."""
    values = {"status": "published"} | {name: query[name] for name in FILTERS if query.get(name)}
    words = query.get("q", "")
    # A search with no words in it, such as "%", finds nothing rather than everything.
    wanted = _words(words) or ({term("word", "")} if words else set())
    return {term(field, value) for field, value in values.items()} | wanted


def _words(text: str) -> set[str]:
    return {term("word", word) for word in set(_WORD.findall(_fold(text)))}


def _fold(text: str) -> str:
    """Without letter case or accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in decomposed if not unicodedata.category(char).startswith("M"))
