from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet


@dataclass(frozen=True, slots=True)
class Page[T]:
    items: list[T]
    # What to pass as `cursor` for the next page. None on the last.
    cursor: Any


def page[T](rows: QuerySet[Any, T], limit: int, key: Callable[[T], object]) -> Page[T]:
    """The first rows of a query ordered by a key that never ties or changes."""
    return cut(list(rows[: limit + 1]), limit, key)


def cut[T](items: list[T], limit: int, key: Callable[[T], object]) -> Page[T]:
    """A page from up to `limit + 1` items: the last only shows that there are more."""
    return Page(items[:limit], key(items[limit - 1]) if len(items) > limit else None)


def walk[T](read: Callable[[Any], Page[T]]) -> Iterator[T]:
    """Every item, a page at a time, so that memory stays flat and no database cursor stays open."""
    batch = read(None)
    yield from batch.items
    while batch.cursor is not None:
        batch = read(batch.cursor)
        yield from batch.items
