"""The terms that a record is found by, and that a query asks for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256

from snowballstemmer.english_stemmer import EnglishStemmer

from records.domain.documents.bases import keyed_items
from records.domain.documents.document import Document
from records.domain.input.fields import UNDISCLOSED
from records.domain.input.scalars import REDACTED
from records.domain.text.matching import visible

FILTERS = (
    "scheme",
    "model",
    "detector",
    "detector_version",
    "kind",
    "language",
    "input_basis",
    "source",
    "status",
)

# Chinese, Japanese and Thai put no spaces between words, so each character is a term.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_ID = r"\b[a-z2-9]{20}\b"
# Digits part from letters, so that "GPT-2", "gpt2" and "gpt" all find one another's records.
_WORD = re.compile(rf"{_ID}|[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_LONGEST = 80
# How many letters at either end of a name will find it.
_PART_LENGTHS = range(3, 16)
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
        "model": document["generator"]["model"],
        "detector": document["detector"]["implementation"],
        "language": document["population"]["language"],
    }


def kinds_in(document: Document) -> set[str]:
    return {item["kind"] for item in keyed_items(document)}


def filter_terms(
    document: Document, *, status: str, kinds: Iterable[str], sources: Iterable[str]
) -> set[str]:
    values = [
        *filter_labels(document).items(),
        ("detector_version", document["detector"]["version"]),
        *(("kind", kind) for kind in kinds),
        *(("source", slug) for slug in sources),
        ("input_basis", document["input_basis"]),
        ("status", status),
    ]
    return {term(field, value) for field, value in values} | link_terms(document)


def word_terms(record_id: str, document: Document) -> set[str]:
    generator, detector = document["generator"], document["detector"]
    names = _words(generator["model"], generator["scheme"], detector["implementation"])
    texts = [
        record_id,
        detector["version"],
        *(str(document.get(name, "")) for name in ("title", "summary", "tested_by", "claimed_by")),
        document["population"]["domain"],
        document["population"]["language"],
        *(item.get("name") or item["quote"] for item in keyed_items(document)),
        # A search for "paraphrase" must find a condition named after the tool that did it.
        *(kinds_in(document) - _UNNAMED_KINDS),
    ]
    starts = {word[:n] for word in names | _words(document["title"]) for n in _PART_LENGTHS}
    ends = {word[-n:] for word in names for n in _PART_LENGTHS}
    return set(map(_word_term, _words(*texts) | names | starts | ends))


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
    typed = query.get("q", "")
    # A record's address stands for its id.
    words = set(re.findall(f"/records/({_ID})", typed)) or _words(typed)
    # A search with no words in it, such as "%", finds nothing rather than everything.
    wanted = set(map(_word_term, words or ([""] if typed else [])))
    return {term(field, value) for field, value in values.items()} | wanted


def _words(*texts: str) -> set[str]:
    return set(_WORD.findall(_fold(" ".join(texts))))


@lru_cache(maxsize=4096)
def _word_term(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return term("word", EnglishStemmer().stemWord(word))


def _fold(text: str) -> str:
    """As it is seen, and without the marks that scripts other than Latin put on letters."""
    seen = visible(text)
    if seen.isascii():
        return seen
    return "".join(char for char in seen if not unicodedata.category(char).startswith("M"))
