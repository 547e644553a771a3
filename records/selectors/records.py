"""Records as the public sees them: stored exports, and nothing else."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from records.domain import actions, search
from records.domain.parsing import parse
from records.domain.refusals import NotFound
from records.models import Evaluation, Export, FilterValue, LedgerEntry, SearchTerm
from records.selectors.paging import Page, page, walk

PUBLISHED = search.term("status", "published")
# Counting this far is enough to tell a rare term from a common one.
_COMMON = 500
# How many exports a download holds in memory at once.
BATCH = 200


@dataclass(frozen=True, slots=True)
class Stored:
    """An export's bytes, with the ledger entry that vouches for them."""

    index: int
    sha256: str
    body: bytes

    @property
    def export(self) -> dict[str, Any]:
        content: dict[str, Any] = json.loads(self.body)
        return content


def url(record_id: str) -> str:
    return f"{settings.SITE_URL}/records/{record_id}"


def current(record_id: str) -> Stored:
    return _one(Export.objects.filter(pk__in=_record(record_id).values("export")))


def edition(record_id: str, number: int) -> Stored:
    """That edition's latest export."""
    exports = Export.objects.filter(
        edition__evaluation__in=_record(record_id), edition__number=number
    )
    return _one(exports.order_by("-pk"))


def newest_first(
    query: Mapping[str, str], *, cursor: int | None = None, limit: int = 50
) -> Page[Stored]:
    """Current exports that match the filters and words in `query`. Other keys are ignored."""
    return _page(matching(_terms(query)), cursor, limit)


def every(query: Mapping[str, str]) -> Iterator[Stored]:
    """Every match. A bad query raises at once, before anything is streamed."""
    matches = matching(_terms(query))
    return walk(lambda cursor: _page(matches, cursor, BATCH))


def matching(terms: set[str]) -> QuerySet[SearchTerm]:
    """One row for each record that has all the terms, found by walking the rarest of them."""
    candidates = sorted(terms - {PUBLISHED}) or [PUBLISHED]
    rarest = candidates[0] if len(candidates) == 1 else min(candidates, key=_frequency)
    rows = SearchTerm.objects.filter(term=rarest)
    for term in sorted(terms - {rarest}):
        rows = rows.filter(Exists(SearchTerm.objects.filter(term=term, record=OuterRef("record"))))
    return rows


def filter_values(field: str) -> list[str]:
    """The schemes or languages that records have, in alphabetical order."""
    values = FilterValue.objects.filter(field=field).order_by("term")
    return list(values.values_list("label", flat=True)[:200])


def corrections(
    *, cursor: int | None = None, limit: int = 50
) -> Page[tuple[int, str, int, Stored]]:
    """Corrections and withdrawals, newest first: ledger index, action, edition, current export."""
    kinds = [LedgerEntry.Action.CORRECTED.value, LedgerEntry.Action.WITHDRAWN.value]
    entries = LedgerEntry.objects.filter(action__in=kinds).order_by("-index")
    if cursor is not None:
        entries = entries.filter(index__lt=cursor)
    rows = entries.values_list(
        "index",
        "action",
        "export__edition__number",
        *_columns("export__edition__evaluation__export"),
    )
    found = page(rows, limit, lambda row: row[0])
    return Page([(*row[:3], _stored(row[3:])) for row in found.items], found.cursor)


def _record(record_id: str) -> QuerySet[Evaluation]:
    # PostgreSQL cannot be asked about a NUL, and no id has one.
    return Evaluation.objects.filter(pk=record_id if record_id.isalnum() else "")


def _one(exports: QuerySet[Export]) -> Stored:
    for row in exports.values_list("pk", "sha256", "body")[:1]:
        return _stored(row)
    raise NotFound("There is no such record.")


def _terms(query: Mapping[str, str]) -> set[str]:
    given = {name: query[name] for name in actions.RecordQuery.model_fields if name in query}
    return search.query_terms(parse(actions.RecordQuery, given).model_dump(exclude_none=True))


def _frequency(term: str) -> int:
    return SearchTerm.objects.filter(term=term)[:_COMMON].count()


def _page(matches: QuerySet[SearchTerm], cursor: int | None, limit: int) -> Page[Stored]:
    if cursor is not None:
        matches = matches.filter(record_id__lt=cursor)
    rows = matches.order_by("-record_id").values_list("record_id", *_columns("record__export"))
    found = page(rows, limit, lambda row: row[0])
    return Page([_stored(row[1:]) for row in found.items], found.cursor)


def _columns(export: str) -> list[str]:
    return [export, f"{export}__sha256", f"{export}__body"]


def _stored(row: tuple[Any, ...]) -> Stored:
    index, digest, body = row
    return Stored(index, digest, bytes(body))
