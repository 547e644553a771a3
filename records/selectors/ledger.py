from records.domain.ledger import merkle
from records.domain.problems import invalid
from records.domain.refusals import Gone, NotFound
from records.models import Checkpoint, Export, Installation, LedgerEntry, TreeNode
from records.selectors.records import Stored


def size() -> int:
    return Checkpoint.objects.values_list("size", flat=True).latest("size")


def checkpoint() -> str:
    return Checkpoint.objects.latest("size").note


def verifier_key() -> str:
    return Installation.objects.get().verifier_key


def leaves(*, after: int = -1, limit: int) -> list[tuple[int, bytes]]:
    """Entries by index, exactly as hashed."""
    entries = LedgerEntry.objects.filter(index__gt=after).order_by("index")[:limit]
    return [(index, bytes(leaf)) for index, leaf in entries.values_list("index", "leaf")]


def export(index: int) -> Stored:
    row = Export.objects.filter(pk=index).values_list("sha256", "body").first()
    if row is None:
        raise NotFound("The ledger has no such entry.")
    digest, body = row
    if body is None:
        raise Gone("This export was erased by a redaction. A later entry has its replacement.")
    return Stored(index, digest, bytes(body))


def nodes(numbers: list[int]) -> dict[int, bytes]:
    stored = TreeNode.objects.filter(pk__in=numbers).values_list("pk", "hash")
    return {number: bytes(digest) for number, digest in stored}


def inclusion_proof(*, index: int, tree_size: int) -> list[bytes]:
    _require_within("/size", tree_size, 1, size())
    _require_within("/index", index, 0, tree_size - 1)
    return merkle.inclusion_proof(index, tree_size, nodes)


def consistency_proof(*, old_size: int, tree_size: int) -> list[bytes]:
    _require_within("/to", tree_size, 0, size())
    _require_within("/from", old_size, 0, tree_size)
    return merkle.consistency_proof(old_size, tree_size, nodes)


def _require_within(pointer: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        detail = (
            f"Give a number from {least} to {most}." if most >= least else "The ledger is empty."
        )
        raise invalid(pointer, "out_of_range", detail)
