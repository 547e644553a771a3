"""Checking an installation's ledger, and everything that the ledger vouches for."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db.models import Max

from records.domain import checkpoint
from records.domain.audit import Audit
from records.models import Checkpoint, Installation, LedgerEntry, triggers
from records.selectors import ledger
from records.selectors.snapshot import snapshot
from records.services.ledger import require_signing_key
from records.services.verification import Verdict, editions

BATCH = 200


@snapshot()
def verify() -> Verdict:
    audit = Audit()
    if names := triggers.missing():
        audit.faults.append(
            f"History is not protected: {len(names)} triggers are missing or switched off, such as"
            f" {names[0]}. `dnwm migrate` puts them back."
        )
    try:
        require_signing_key()
    except ImproperlyConfigured as error:
        audit.faults.append(str(error))
    _walk_ledger(audit, Installation.objects.get().verifier_key)
    faults = [*audit.faults, *audit.unexplained_erasures(), *editions.faults(audit)]
    return Verdict(audit.tree.size, len(audit.current), faults)


def _walk_ledger(audit: Audit, key: str) -> None:
    # Once the tree has parted from what was signed, every later hash differs too.
    intact = True
    for rows in _batches():
        signed = Checkpoint.objects.filter(size__gt=audit.tree.size).order_by("size")[: len(rows)]
        notes = dict(signed.values_list("size", "note"))
        nodes: dict[int, bytes] = {}
        for index, leaf, digest, stored in rows:
            body = None if stored is None else bytes(stored)
            nodes |= audit.add(bytes(leaf), body)
            if digest is None:
                audit.faults.append(f"The export of entry {index} was removed.")
            elif body is not None and sha256(body).hexdigest() != digest:
                audit.faults.append(f"The export of entry {index} is served under a wrong ETag.")
            if intact and audit.tree.size in notes:
                intact = _check_note(audit, notes[audit.tree.size], key)
        if intact and ledger.nodes(list(nodes)) != nodes:
            audit.faults.append(f"The stored tree is wrong near entry {rows[0][0]}.")
            intact = False
    newest = Checkpoint.objects.aggregate(size=Max("size"))["size"]
    if newest != audit.tree.size:
        audit.faults.append(
            f"The ledger has {audit.tree.size} entries, but {newest or 0} were signed:"
            " entries were removed or added."
        )
    elif newest == 0:
        _check_note(audit, ledger.checkpoint(), key)


def _batches() -> Iterator[list[tuple[Any, ...]]]:
    entries = LedgerEntry.objects.order_by("index").values_list(
        "index", "leaf", "export__sha256", "export__body"
    )
    rows: list[tuple[Any, ...]] = list(entries[:BATCH])
    while rows:
        yield rows
        rows = list(entries.filter(index__gt=rows[-1][0])[:BATCH])


def _check_note(audit: Audit, note: str, key: str) -> bool:
    try:
        return audit.check_head(checkpoint.read(note, key))
    except checkpoint.BadCheckpoint as error:
        audit.faults.append(f"The ledger was rewritten at {audit.tree.size} entries. {error}")
        return False
