"""Whose register this is, where it lives, and its keys."""

import re
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured

from dnwm import data_folder, environment
from dnwm.settings import addresses

DEBUG = False
DEMO = environment.is_demo()
DATA_DIR = data_folder.path()

SITE_URL = environment.text(
    "DNWM_SITE_URL", data_folder.read(data_folder.SITE_URL) or "http://127.0.0.1:8000"
)
SITE_URL = SITE_URL.rstrip("/").lower()
if not addresses.matches(SITE_URL, r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?"):
    raise ImproperlyConfigured(
        "DNWM_SITE_URL must be an address with no path, such as https://tests.example.org."
    )
SITE_HOST = urlsplit(SITE_URL).hostname or ""
HTTPS = SITE_URL.startswith("https://")
# dnwm does not speak TLS itself, so an https site has a proxy in front of it.
PROXY_COUNT = environment.whole_number("DNWM_PROXY_COUNT", int(HTTPS), minimum=0)

PUBLISHER_FROM_ENVIRONMENT = {
    field: value
    for field, value in [
        ("name", environment.text("DNWM_PUBLISHER_NAME")),
        ("corrections_contact", environment.text("DNWM_CORRECTIONS_CONTACT")),
        ("licence", environment.text("DNWM_LICENCE")),
    ]
    if value
}
# For what works without the database. `records.selectors.publisher` adds what an admin gave.
PUBLISHER: dict[str, str | None] = {
    "name": "Watermark test register",
    "corrections_contact": None,
    "licence": None,
    **PUBLISHER_FROM_ENVIRONMENT,
}
SOURCE_REVIEW_DAYS = environment.whole_number("DNWM_SOURCE_REVIEW_DAYS", 180)
BACKUP_DAYS = environment.whole_number("DNWM_BACKUP_DAYS", 7, minimum=0)

SECRET_KEY = environment.text("DNWM_SECRET_KEY") or data_folder.read(data_folder.SECRET_KEY)
SIGNING_KEY_FILE = DATA_DIR / data_folder.SIGNING_KEY
# When this is blank, `records.selectors.signing_key` reads the file.
SIGNING_KEY = environment.text("DNWM_SIGNING_KEY")
if SIGNING_KEY and not re.fullmatch(r"[A-Za-z0-9+/]{43}=", SIGNING_KEY):
    raise ImproperlyConfigured(
        "DNWM_SIGNING_KEY must hold 32 bytes in base64, as `openssl rand -base64 32` prints."
    )

LANGUAGE_CODE = "en-gb"
TIME_ZONE = environment.text("DNWM_TIME_ZONE", "UTC")
try:
    ZoneInfo(TIME_ZONE)
except ZoneInfoNotFoundError, ValueError, OSError:
    raise ImproperlyConfigured("DNWM_TIME_ZONE must be a name such as Europe/London.") from None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "dnwm.backends.logs.DiscreetFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Without its default handlers, which would email whole requests to the admins.
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "_granian": {"handlers": [], "level": "ERROR"},
    },
}
