"""The ledger's signing key. Its file is read at each use, so putting it back needs no restart."""

from base64 import b64decode
from contextlib import suppress

from django.conf import settings

from records.domain.ledger import checkpoint
from records.models import Installation
from records.outages import Unavailable


class NoSigningKey(Unavailable):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Nothing can be published, because the signing key {cause}. Put the original"
            " signing.key in the data folder, or set DNWM_SIGNING_KEY to its contents."
        )


def configured() -> str:
    """The key in base64, right or wrong. Blank if there is none."""
    with suppress(OSError):
        return str(
            settings.SIGNING_KEY or settings.SIGNING_KEY_FILE.read_text(errors="replace").strip()
        )
    return ""


def seed(installation: Installation | None = None) -> bytes:
    """The key's bytes, if it is the one that this ledger began with."""
    installation = installation or Installation.objects.get()
    key = configured()
    if verifier_key(installation.origin, key) != installation.verifier_key:
        raise NoSigningKey("is not the one that this register's ledger began with")
    return b64decode(key)


def verifier_key(origin: str, key: str) -> str:
    if not key:
        raise NoSigningKey("is missing or cannot be read")
    try:
        return checkpoint.verifier_key(origin, b64decode(key))
    except ValueError:
        raise NoSigningKey("is damaged") from None


def is_ours(key: str) -> bool:
    """Whether this ledger began with that key."""
    installation = Installation.objects.get()
    try:
        return verifier_key(installation.origin, key) == installation.verifier_key
    except NoSigningKey:
        return False


def problem() -> str:
    """Why nothing can be signed. Blank if all is well."""
    try:
        seed()
    except NoSigningKey as error:
        return str(error)
    return ""
