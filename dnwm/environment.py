"""Settings from environment variables, with a plain message for a value that makes no sense."""

import os
import re
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

# Anyone can act as an admin in the demo, so it must not use a real database, broker or key.
HIDDEN_FROM_DEMO = {
    "CELERY_BROKER_URL",
    "DATABASE_URL",
    "DNWM_CACHE_URL",
    "DNWM_EMAIL_URL",
    "DNWM_SECRET_KEY",
    "DNWM_SIGNING_KEY",
    "DNWM_SITE_URL",
    "DNWM_UPLOAD_DIR",
}


def is_demo() -> bool:
    return os.environ.get("DNWM_DEMO") == "1"


def text(name: str, default: str = "") -> str:
    value = _read(name)
    # Python keeps bytes that it could not decode as surrogates, which no page or export can hold.
    if re.search(r"[\ud800-\udfff]", value):
        raise ImproperlyConfigured(f"{name} must be written in UTF-8.")
    return value or default


def folder(name: str) -> Path | None:
    value = _read(name)
    try:
        return Path(value).expanduser().resolve() if value else None
    except (OSError, RuntimeError) as error:
        raise ImproperlyConfigured(f"{name} must name a folder. {error}") from None


def whole_number(name: str, default: int, *, minimum: int = 1) -> int:
    value = text(name, str(default))
    if not re.fullmatch(r"[0-9]{1,5}", value) or int(value) < minimum:
        raise ImproperlyConfigured(f"{name} must be a whole number from {minimum} to 99999.")
    return int(value)


def _read(name: str) -> str:
    """Not through `environ.Env`, which takes a secret that starts with $ for another's name."""
    if name in HIDDEN_FROM_DEMO and is_demo():
        return ""
    return os.environ.get(name, "").strip()
