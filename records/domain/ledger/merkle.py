"""The Merkle tree of RFC 9162, over stored hashes of its complete subtrees.

A complete subtree is numbered by its place in an in-order walk: the one of `width` leaves that
starts at leaf `start` is `2 * start + width - 1`. A root or a proof needs a logarithmic number of
them, which `Fetch` reads in one go.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from hashlib import sha256

Span = tuple[int, int]
Fetch = Callable[[list[int]], Mapping[int, bytes]]

EMPTY_ROOT = sha256().digest()


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\x00" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


class Frontier:
    """The tree's right edge: all that is needed to append leaves and to know the root."""

    def __init__(self, size: int = 0, hashes: Iterable[bytes] = ()) -> None:
        self.size = size
        self.hashes = list(hashes)

    @classmethod
    def load(cls, size: int, fetch: Fetch) -> Frontier:
        numbers = _subtrees((0, size))
        stored = fetch(numbers)
        return cls(size, (stored[number] for number in numbers))

    def append(self, leaf: bytes) -> dict[int, bytes]:
        """Add a leaf, and return the subtrees that it completes."""
        digest, width = leaf_hash(leaf), 1
        completed = {2 * self.size: digest}
        while self.size & width:
            digest, width = node_hash(self.hashes.pop(), digest), width * 2
            completed[2 * (self.size + 1) - width - 1] = digest
        self.hashes.append(digest)
        self.size += 1
        return completed

    def root(self) -> bytes:
        return _fold(self.hashes) if self.hashes else EMPTY_ROOT


def inclusion_proof(index: int, size: int, fetch: Fetch) -> list[bytes]:
    return _hashes(_inclusion_path(index, size), fetch)


def consistency_proof(old_size: int, size: int, fetch: Fetch) -> list[bytes]:
    return _hashes(_consistency_path(old_size, size), fetch) if old_size else []


def is_included(index: int, size: int, digest: bytes, proof: Sequence[bytes], root: bytes) -> bool:
    """Whether the leaf with this hash is at `index` in the tree with this root."""
    if not 0 <= index < size or len(digest) != len(EMPTY_ROOT):
        return False
    path = _inclusion_path(index, size)
    if len(path) != len(proof):
        return False
    for (start, _), sibling in zip(path, proof, strict=True):
        digest = node_hash(sibling, digest) if start < index else node_hash(digest, sibling)
    return digest == root


def is_consistent(
    old_size: int, size: int, old_root: bytes, root: bytes, proof: Sequence[bytes]
) -> bool:
    """Whether the newer tree extends the older. No proof starts from an empty tree."""
    if not 0 < old_size <= size:
        return False
    path = _consistency_path(old_size, size)
    if len(path) != len(proof):
        return False
    old = new = old_root
    for (start, end), digest in zip(path, proof, strict=True):
        if end == old_size:
            old = new = digest
        elif end < old_size:
            old, new = node_hash(digest, old), node_hash(digest, new)
        elif start >= old_size:
            new = node_hash(new, digest)
    return (old, new) == (old_root, root)


def _descend(index: int, size: int, arrived: Callable[[int, int], bool]) -> tuple[Span, list[Span]]:
    """Walk from the root towards a leaf: where it stops, and the siblings passed, lowest first."""
    start, end = 0, size
    siblings: list[Span] = []
    while not arrived(start, end):
        middle = start + (1 << ((end - start - 1).bit_length() - 1))
        if index < middle:
            siblings.append((middle, end))
            end = middle
        else:
            siblings.append((start, middle))
            start = middle
    return (start, end), siblings[::-1]


def _inclusion_path(index: int, size: int) -> list[Span]:
    return _descend(index, size, lambda start, end: end - start == 1)[1]


def _consistency_path(old_size: int, size: int) -> list[Span]:
    span, siblings = _descend(old_size - 1, size, lambda start, end: end == old_size)
    # A subtree that starts at 0 is the old tree itself, whose root the verifier has.
    return [span, *siblings] if span[0] else siblings


def _subtrees(span: Span) -> list[int]:
    start, end = span
    numbers = []
    while start < end:
        width = 1 << ((end - start).bit_length() - 1)
        numbers.append(2 * start + width - 1)
        start += width
    return numbers


def _hashes(spans: list[Span], fetch: Fetch) -> list[bytes]:
    groups = [_subtrees(span) for span in spans]
    stored = fetch([number for group in groups for number in group])
    return [_fold([stored[number] for number in group]) for group in groups]


def _fold(hashes: Sequence[bytes]) -> bytes:
    return reduce(lambda right, left: node_hash(left, right), reversed(hashes))
