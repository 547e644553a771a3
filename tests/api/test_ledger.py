"""The ledger's answers, checked by hand as RFC 9162 and the signed-note format describe."""

from base64 import b64decode
from hashlib import sha256

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


def node(left, right):
    return sha256(b"\x01" + left + right).digest()


def test_the_checkpoint_signs_the_tree_that_the_proofs_describe(newsroom, public):
    for _ in range(3):
        newsroom.publish()
    entries = public.get("changes").json()["results"]
    a, b, c = (sha256(b"\x00" + rfc8785.dumps(entry)).digest() for entry in entries)

    def proof(address):
        return [b64decode(digest) for digest in public.get(f"ledger/{address}").json()["proof"]]

    text, signature = public.get("ledger/checkpoint").text.split("\n\n")
    origin, size, root = text.split("\n")
    name, _, key = public.get("ledger/key").text.strip().split("+", 2)
    verifier = Ed25519PublicKey.from_public_bytes(b64decode(key)[1:])
    verifier.verify(b64decode(signature.split()[-1])[4:], f"{text}\n".encode())

    assert (origin, size, b64decode(root)) == (name, "3", node(node(a, b), c))
    assert proof("inclusion?index=0&size=3") == [b, c]
    assert proof("inclusion?index=2&size=3") == [node(a, b)]
    assert proof("inclusion?index=0&size=1") == []
    assert proof("consistency?from=1&to=3") == [b, c]
    assert proof("consistency?from=2&to=3") == [c]
