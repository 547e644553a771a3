import json
from base64 import b64decode, b64encode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from records.domain.ledger import checkpoint, merkle
from tests.outside import OUTSIDE, needs

LEAVES = [b"leaf %d" % number for number in range(40)]
SEED = b"s" * 32


def root_by_definition(leaves):
    if len(leaves) < 2:
        return sha256(b"\0" + leaves[0] if leaves else b"").digest()
    split = max(2**power for power in range(8) if 2**power < len(leaves))
    halves = root_by_definition(leaves[:split]) + root_by_definition(leaves[split:])
    return sha256(b"\1" + halves).digest()


def test_every_root_and_proof_of_small_trees_agrees_with_the_definition():
    nodes = {}

    def fetch(numbers):
        return {number: nodes[number] for number in numbers}

    roots = [root_by_definition(LEAVES[:size]) for size in range(len(LEAVES) + 1)]
    for size, leaf in enumerate(LEAVES, start=1):
        tree = merkle.Frontier.load(size - 1, fetch)
        nodes |= tree.append(leaf)
        assert tree.root() == roots[size]
        for index in range(size):
            proof = merkle.inclusion_proof(index, size, fetch)
            assert merkle.is_included(
                index, size, merkle.leaf_hash(LEAVES[index]), proof, roots[size]
            )
            assert not merkle.is_included(index, size, merkle.leaf_hash(b""), proof, roots[size])
            proof = merkle.consistency_proof(index + 1, size, fetch)
            assert merkle.is_consistent(index + 1, size, roots[index + 1], roots[size], proof)
            assert not merkle.is_consistent(index + 1, size, roots[index], roots[size], proof)


def test_appending_and_proving_read_a_logarithmic_number_of_nodes():
    read = []

    def fetch(numbers):
        read.append(len(numbers))
        return dict.fromkeys(numbers, b"h" * 32)

    size = 2**30 - 1
    assert len(merkle.Frontier.load(size, fetch).append(b"leaf")) == 31
    merkle.inclusion_proof(12345, size, fetch)
    merkle.consistency_proof(12345, size, fetch)
    assert len(read) == 3
    assert max(read) <= 60


def test_a_checkpoint_is_a_signed_note_that_any_ed25519_verifier_accepts():
    head = checkpoint.TreeHead("example.org/log", 7, b"r" * 32)
    note, key = checkpoint.sign(head, SEED), checkpoint.verifier_key(head.origin, SEED)
    text = f"example.org/log\n7\n{b64encode(head.root).decode()}\n"
    assert note.startswith(f"{text}\n\N{EM DASH} example.org/log ")
    _, key_id, public = key.split("+", 2)
    signature, public = b64decode(note.split()[-1]), b64decode(public)
    assert signature[:4].hex() == key_id == sha256(b"example.org/log\n" + public).hexdigest()[:8]
    Ed25519PublicKey.from_public_bytes(public[1:]).verify(signature[4:], text.encode())
    assert checkpoint.read(f"{note}\N{EM DASH} witness AAAAAAAA\n", key) == head
    for forged in (note.replace("\n7\n", "\n8\n"), checkpoint.sign(head, b"x" * 32), "<html>"):
        with pytest.raises(checkpoint.BadCheckpoint):
            checkpoint.read(forged, key)


@needs(OUTSIDE / "merkle")
def test_the_verifiers_agree_with_transparency_devs_cases():
    cases = [json.loads(path.read_text()) for path in (OUTSIDE / "merkle").rglob("*.json")]
    assert len(cases) == 196
    for case in cases:
        proof = [b64decode(step or "") for step in case["proof"] or []]
        if "leafIdx" in case:
            leaf, root = (b64decode(case[name] or "") for name in ("leafHash", "root"))
            valid = merkle.is_included(case["leafIdx"], case["treeSize"], leaf, proof, root)
        else:
            old, new = (b64decode(case[name] or "") for name in ("root1", "root2"))
            valid = merkle.is_consistent(case["size1"], case["size2"], old, new, proof)
        assert valid != case["wantErr"], case
