"""Appending to the ledger. Callers hold the write lock."""

from collections.abc import Sequence
from hashlib import sha256

from django.utils import timezone

from records.domain.exports.export import timestamp
from records.domain.ledger import checkpoint
from records.domain.ledger.digests import canonical
from records.domain.ledger.merkle import Frontier
from records.models import Checkpoint, Edition, Export, Installation, LedgerEntry, TreeNode
from records.selectors import ledger, signing_key
from records.services import bulk


def begin(origin: str) -> None:
    """Fix the ledger's origin and key, and sign the empty tree."""
    verifier_key = signing_key.verifier_key(origin, signing_key.configured())
    Installation.objects.create(origin=origin, verifier_key=verifier_key)
    _sign(Frontier())


def append(action: LedgerEntry.Action, bodies: Sequence[tuple[Edition, bytes]]) -> None:
    """Store each export with the entry that vouches for it, and sign the longer tree."""
    if not bodies:
        return
    tree = Frontier.load(ledger.size(), ledger.nodes)
    time = timestamp(timezone.now())
    entries, exports, nodes = [], [], {}
    for edition, body in bodies:
        digest = sha256(body).hexdigest()
        leaf = canonical(
            {
                "index": tree.size,
                "time": time,
                "action": action.value,
                "record": edition.evaluation_id,
                "edition": edition.number,
                "export_sha256": digest,
                "results_sha256": edition.results_sha256,
                "figures_sha256": edition.figures_sha256,
            }
        )
        entries.append((tree.size, action.value, leaf))
        exports.append((tree.size, edition.pk, digest, body))
        nodes.update(tree.append(leaf))
    bulk.insert(LedgerEntry, ["index", "action", "leaf"], entries)
    bulk.insert(Export, ["entry_id", "edition_id", "sha256", "body"], exports)
    bulk.insert(TreeNode, ["id", "hash"], nodes.items())
    _sign(tree)


def _sign(tree: Frontier) -> None:
    installation = Installation.objects.get()
    head = checkpoint.TreeHead(installation.origin, tree.size, tree.root())
    note = checkpoint.sign(head, signing_key.seed(installation))
    Checkpoint.objects.create(size=tree.size, note=note)
