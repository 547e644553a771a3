"""Records as the public sees them: stored exports, and nothing else."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import BigIntegerField, Case, F, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Length
from django.db.models.lookups import Exact, IsNull, LessThanOrEqual

from records.domain.documents import bases
from records.domain.exports import formats
from records.domain.input import actions
from records.domain.input.parsing import parse
from records.domain.refusals import NotFound
from records.domain.text import search
from records.models import Edition, Evaluation, Export, FilterValue, SearchTerm
from records.selectors.paging import Page, cut, walk
from records.selectors.periods import between
from records.selectors.prepared import Argument, Prepared, prepare

PUBLISHED = search.term("status", "published")
_UNCOUNTED = tuple(search.term("input_basis", basis) for basis in bases.UNCOUNTED)
# Counting this far is enough to tell a rare term from a common one.
_COMMON = 500
# How many exports a download asks for at once.
BATCH = 200
# The most that one page's query fetches. An export over its share of this is read on its own.
PAGE_BYTES = 16 * 2**20
# No database holds a larger number, and SQLite cannot be asked about one.
_LARGEST = 2**63 - 1


class _Limits(NamedTuple):
    """What narrows a search, besides the terms that a record must have."""

    without: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True, slots=True)
class Stored:
    """An export's bytes, with the ledger entry that vouches for them."""

    index: int
    sha256: str
    body: bytes

    @property
    def export(self) -> formats.Export:
        return formats.read_export(self.body)


@dataclass(frozen=True, slots=True)
class Listed:
    """An export in a list. The bytes of a large one stay in the database until they are needed."""

    record_id: str
    index: int
    sha256: str
    body: bytes | None

    def read(self) -> Stored:
        body = self.body or Export.objects.values_list("body", flat=True).get(pk=self.index)
        # With no body, a redaction has replaced this export since it was listed.
        return Stored(self.index, self.sha256, bytes(body)) if body else current(self.record_id)


def url(record_id: str) -> str:
    return f"{settings.SITE_URL}/records/{record_id}"


def current(record_id: str) -> Stored:
    return _one(_current_query(), record_id)


def edition(record_id: str, number: int) -> Stored:
    """That edition's latest export."""
    return _one(_edition_query(), record_id, min(number, _LARGEST))


def newest_first(
    query: Mapping[str, str], *, cursor: int | None = None, limit: int = 50
) -> Page[Stored]:
    """Current exports that match the filters and words in `query`. Other keys are ignored."""
    found = listed(query, cursor=cursor, limit=limit)
    return Page([export.read() for export in found.items], found.cursor)


def listed(
    query: Mapping[str, str], *, cursor: int | None, limit: int, counted_only: bool = False
) -> Page[Listed]:
    """As `newest_first`, for a caller that reads one export at a time."""
    return _page(*_search(query, _UNCOUNTED if counted_only else ()), cursor, limit)


def count(query: Mapping[str, str], *, most: int) -> int:
    """How many match. It stops at `most`, so that a large register costs no more."""
    terms, limits = _search(query)
    return _within(_having(*terms), limits)[:most].count()


def every(query: Mapping[str, str]) -> Iterator[Stored]:
    """Every match. A bad query raises at once, before anything is streamed."""
    terms, limits = _search(query)
    return map(Listed.read, walk(lambda cursor: _page(terms, limits, cursor, BATCH)))


def matching(terms: set[str]) -> QuerySet[SearchTerm]:
    """One row for each record that has all the terms."""
    return _having(*_rarest_first(terms))


def filter_values(field: str) -> list[str]:
    """The values of one of `search.filter_labels` that records have, in alphabetical order."""
    values = FilterValue.objects.filter(field=field).order_by("term")
    return list(values.values_list("label", flat=True)[:200])


@cache
def _current_query() -> Prepared:
    record = Evaluation.objects.filter(pk=Argument(0), export__isnull=False)
    return prepare(record.values_list(*_columns("export")))


@cache
def _edition_query() -> Prepared:
    exports = Export.objects.filter(edition__evaluation=Argument(0), edition__number=Argument(1))
    return prepare(exports.order_by("-pk").values_list("pk", "sha256", "body")[:1])


@lru_cache
def _page_query(terms: int, limits: _Limits, limit: int) -> Prepared:
    matches = _having(*map(Argument, range(terms))).filter(record_id__lt=Argument(terms))
    # Cut before the join, or PostgreSQL goes through every earlier page to reach this one.
    positions = _within(matches, limits).order_by("-record_id").values("record_id")[: limit + 1]
    rows = Evaluation.objects.filter(position__in=positions).order_by("-position")
    share = PAGE_BYTES // limit
    body = Case(When(LessThanOrEqual(Length("export__body"), share), then="export__body"))
    return prepare(rows.values_list("position", "pk", "export", "export__sha256", body))


def _one(query: Prepared, record_id: str, *more: int) -> Stored:
    # PostgreSQL cannot be asked about a NUL, and no id has one.
    for row in query(record_id, *more) if record_id.isalnum() else ():
        return _stored(row)
    raise NotFound("There is no such record.")


def _search(query: Mapping[str, str], without: tuple[str, ...] = ()) -> tuple[list[str], _Limits]:
    given = {name: query[name] for name in actions.RecordQuery.model_fields if name in query}
    asked = parse(actions.RecordQuery, given)
    terms = search.query_terms(asked.model_dump(exclude_none=True))
    return _rarest_first(terms), _Limits(without, asked.since, asked.until)


def _within(rows: QuerySet[SearchTerm], limits: _Limits) -> QuerySet[SearchTerm]:
    for term in limits.without:
        # Not IS NULL, which PostgreSQL takes to be rare. It would then expect a long walk, and
        # spend 60 ms compiling the query.
        found = Coalesce(_same_record(term), -1, output_field=BigIntegerField())
        rows = rows.exclude(Exact(found, F("record")))
    if limits.since or limits.until:
        firsts = Edition.objects.filter(
            between("published_at", limits.since, limits.until), number=1
        )
        rows = rows.filter(record__in=firsts.values("evaluation__position"))
    return rows


def _rarest_first(terms: set[str]) -> list[str]:
    candidates = sorted(terms - {PUBLISHED}) or [PUBLISHED]
    rarest = candidates[0] if len(candidates) == 1 else min(candidates, key=_frequency)
    return [rarest, *sorted(terms - {rarest})]


def _frequency(term: str) -> int:
    return SearchTerm.objects.filter(term=term)[:_COMMON].count()


def _having(walked: str | Argument, *others: str | Argument) -> QuerySet[SearchTerm]:
    rows = SearchTerm.objects.filter(term=walked)
    for term in others:
        rows = rows.filter(IsNull(_same_record(term), False))
    return rows


def _same_record(term: str | Argument) -> Subquery:
    # Not EXISTS, which PostgreSQL may turn into a walk through all of that term's records.
    return Subquery(
        SearchTerm.objects.filter(term=term, record=OuterRef("record")).values("record")
    )


def _page(terms: list[str], limits: _Limits, cursor: int | None, limit: int) -> Page[Listed]:
    before = _LARGEST if cursor is None else min(cursor, _LARGEST)
    rows = _page_query(len(terms), limits, limit)(*terms, before)
    found = cut(rows, limit, lambda row: row[0])
    return Page([Listed(*row[1:]) for row in found.items], found.cursor)


def _columns(export: str) -> list[str]:
    return [export, f"{export}__sha256", f"{export}__body"]


def _stored(row: tuple[Any, ...]) -> Stored:
    index, digest, body = row
    return Stored(index, digest, bytes(body))
