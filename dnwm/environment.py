"""Settings from environment variables, with a plain message for a value that makes no sense."""

import os
import re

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
    """A variable that is blank counts as unset."""
    if name in HIDDEN_FROM_DEMO and is_demo():
        return default
    return os.environ.get(name, "").strip() or default


def whole_number(name: str, default: int, *, minimum: int = 1) -> int:
    value = text(name, str(default))
    if not re.fullmatch(r"[0-9]{1,5}", value) or int(value) < minimum:
        raise ImproperlyConfigured(f"{name} must be a whole number from {minimum} to 99999.")
    return int(value)
