"""An edition as pages show it: its stored export, with where the record stands today."""

from records.domain import bases
from records.domain.cautions import SOURCE_CHANGED
from records.domain.export import Json
from records.selectors import plans, records, reruns, sources

# What has been said about a record applies to all its editions, though old exports lack it.
NOTICES = ("status", "withdrawal", "corrections", "notes", "redactions")


def edition(record_id: str, number: int | None = None) -> tuple[int, Json]:
    """The stored export's ledger index, and what to show. With no number, the live edition."""
    stored = records.current(record_id)
    current = export = stored.export
    if number not in (None, current["edition"]):
        stored = records.edition(record_id, number or 0)
        export = stored.export | {name: current[name] for name in NOTICES}
    if export is not current or current["withdrawal"]:
        export = export | _sources_today(export, current)
    if bases.is_plan(current["document"]):
        export = export | plans.progress(current)
    return stored.index, export | {
        "latest_edition": current["edition"],
        "superseded_by": reruns.standing([record_id]).get(record_id),
        "url": records.url(record_id),
    }


def _sources_today(export: Json, current: Json) -> Json:
    """For old editions and withdrawn records, which a source's review does not export again."""
    entries = sources.catalogue().entries
    cautions = [each for each in export["cautions"] if not _is_source_changed(each)]
    # Nobody will confirm a withdrawn record, so it is not waiting for that.
    if not current["withdrawal"] and any(map(_is_source_changed, current["cautions"])):
        cautions.append(SOURCE_CHANGED)
    return {"cautions": cautions, "sources": [entries[each["slug"]] for each in export["sources"]]}


def _is_source_changed(caution: Json) -> bool:
    return bool(caution["code"] == SOURCE_CHANGED["code"])
