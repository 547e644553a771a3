"""An edition as pages show it: its stored export, with where the record stands today."""

from typing import cast

from records.domain.documents import bases
from records.domain.documents.document import only
from records.domain.exports.formats import Caution, Export
from records.domain.exports.shown import Shown, as_shown
from records.domain.method.cautions import SOURCE_CHANGED
from records.selectors import plans, records, reruns, sources

# What has been said about a record applies to all its editions, though old exports lack it.
NOTICES = ("status", "withdrawal", "corrections", "notes", "redactions")


def edition(record_id: str, number: int | None = None) -> tuple[int, Shown]:
    """The stored export's ledger index, and what to show. With no number, the live edition."""
    stored = records.current(record_id)
    current = export = stored.export
    if number not in (None, current["edition"]):
        stored = records.edition(record_id, number or 0)
        export = cast(Export, {**stored.export, **only(current, NOTICES)})
    if export is not current or current["withdrawal"]:
        export = _with_todays_sources(export, current)
    shown = as_shown(export) | {
        "latest_edition": current["edition"],
        "superseded_by": reruns.standing([record_id]).get(record_id),
        "url": records.url(record_id),
    }
    if bases.is_plan(current["document"]):
        shown.update(cast(Shown, plans.progress(current)))
    return stored.index, shown


def _with_todays_sources(export: Export, current: Export) -> Export:
    """For old editions and withdrawn records, which a source's review does not export again."""
    entries = sources.catalogue().entries
    cautions = [each for each in export["cautions"] if not _is_source_changed(each)]
    # Nobody will confirm a withdrawn record, so it is not waiting for that.
    if not current["withdrawal"] and any(map(_is_source_changed, current["cautions"])):
        cautions.append(SOURCE_CHANGED)
    return export | {
        "cautions": cautions,
        "sources": [entries[each["slug"]] for each in export["sources"]],
    }


def _is_source_changed(caution: Caution) -> bool:
    return caution["code"] == SOURCE_CHANGED["code"]
