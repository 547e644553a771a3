"""Checking an installation's ledger, and everything that the ledger vouches for."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Max

from records.domain.ledger import checkpoint
from records.domain.ledger.audit import Audit
from records.models import Checkpoint, Installation, LedgerEntry, triggers
from records.selectors import ledger, signing_key
from records.selectors.snapshot import snapshot
from records.services.verification import Verdict, editions

BATCH = 200
# The columns that repeat a field of the signed entry. ETags and the list of corrections use them.
COPIED = {
    "index": "index",
    "action": "action",
    "record": "export__edition__evaluation",
    "edition": "export__edition__number",
    "export_sha256": "export__sha256",
}


@snapshot()
def verify() -> Verdict:
    audit = Audit()
    if names := triggers.missing():
        audit.faults.append(
            f"History is not protected: {len(names)} triggers are missing or switched off, such as"
            f" {names[0]}. `dnwm migrate` puts them back."
        )
    if problem := signing_key.problem():
        audit.faults.append(problem)
    _walk_ledger(audit, Installation.objects.get().verifier_key)
    faults = [*audit.faults, *audit.unexplained_erasures(), *editions.faults(audit)]
    return Verdict(audit.tree.size, len(audit.current), faults, audit.unproved)


def _walk_ledger(audit: Audit, key: str) -> None:
    # Once the tree has parted from what was signed, every later hash differs too.
    intact = True
    for rows in _batches():
        signed = Checkpoint.objects.filter(size__gt=audit.tree.size).order_by("size")[: len(rows)]
        notes = dict(signed.values_list("size", "note"))
        nodes: dict[int, bytes] = {}
        for row in rows:
            body = row["export__body"]
            nodes |= audit.add(bytes(row["leaf"]), None if body is None else bytes(body))
            if row["export__sha256"] is None:
                audit.faults.append(f"The export of entry {row['index']} was removed.")
            elif audit.last:
                audit.faults += [
                    f"Entry {row['index']} is stored under another {field} than it was signed with."
                    for field, column in COPIED.items()
                    if row[column] != audit.last.get(field)
                ]
            if intact and audit.tree.size in notes:
                intact = _check_note(audit, notes[audit.tree.size], key)
        if intact and ledger.nodes(list(nodes)) != nodes:
            audit.faults.append(f"The stored tree is wrong near entry {rows[0]['index']}.")
            intact = False
    newest = Checkpoint.objects.aggregate(size=Max("size"))["size"]
    if newest != audit.tree.size:
        audit.faults.append(
            f"The ledger has {audit.tree.size} entries, but {newest or 0} were signed:"
            " entries were removed or added."
        )
    elif newest == 0:
        _check_note(audit, ledger.checkpoint(), key)


def _batches() -> Iterator[list[dict[str, Any]]]:
    entries = LedgerEntry.objects.order_by("index").values("leaf", "export__body", *COPIED.values())
    rows: list[dict[str, Any]] = list(entries[:BATCH])
    while rows:
        yield rows
        rows = list(entries.filter(index__gt=rows[-1]["index"])[:BATCH])


def _check_note(audit: Audit, note: str, key: str) -> bool:
    try:
        return audit.check_head(checkpoint.read(note, key))
    except checkpoint.BadCheckpoint as error:
        audit.faults.append(f"The ledger was rewritten at {audit.tree.size} entries. {error}")
        return False
