"""Checkpoints in the C2SP `tlog-checkpoint` format: signed notes, with Ed25519 keys."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

ED25519 = b"\x01"


class BadCheckpoint(Exception):
    """A note is malformed, or was not signed by the key."""


@dataclass(frozen=True, slots=True)
class TreeHead:
    origin: str
    size: int
    root: bytes


def verifier_key(origin: str, seed: bytes) -> str:
    key = _public_key(Ed25519PrivateKey.from_private_bytes(seed))
    return f"{origin}+{_key_id(origin, key).hex()}+{b64encode(key).decode()}"


def sign(head: TreeHead, seed: bytes) -> str:
    signer = Ed25519PrivateKey.from_private_bytes(seed)
    text = f"{head.origin}\n{head.size}\n{b64encode(head.root).decode()}\n"
    signature = _key_id(head.origin, _public_key(signer)) + signer.sign(text.encode())
    return f"{text}\n— {head.origin} {b64encode(signature).decode()}\n"


def read(note: str, key: str) -> TreeHead:
    """The tree head in a note that the holder of this verifier key signed."""
    try:
        name, key_id, encoded = key.strip().split("+", 2)
        verifier = Ed25519PublicKey.from_public_bytes(b64decode(encoded).removeprefix(ED25519))
        body, signature_lines = note.split("\n\n", 1)
        origin, size, root = body.split("\n")[:3]
        # Witnesses may have added signatures of their own.
        for line in signature_lines.splitlines():
            _, signer, encoded = line.split(" ")
            signature = b64decode(encoded)
            if signer == name == origin and signature[:4].hex() == key_id:
                verifier.verify(signature[4:], f"{body}\n".encode())
                return TreeHead(origin, int(size), b64decode(root))
    except ValueError:
        raise BadCheckpoint("The checkpoint or its key is not in the signed-note format.") from None
    except InvalidSignature:
        raise BadCheckpoint("The checkpoint's signature is wrong.") from None
    raise BadCheckpoint("The checkpoint was not signed with the ledger's key.")


def _public_key(signer: Ed25519PrivateKey) -> bytes:
    return ED25519 + signer.public_key().public_bytes_raw()


def _key_id(name: str, key: bytes) -> bytes:
    return sha256(name.encode() + b"\n" + key).digest()[:4]
