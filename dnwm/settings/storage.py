"""The database, the cache and uploaded files."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from dnwm import data_folder
from dnwm.settings import addresses, postgresql

SQLITE_PRAGMAS = (
    "PRAGMA journal_mode=WAL",
    # An acknowledged write survives a power cut.
    "PRAGMA synchronous=FULL",
    # The same on macOS, where an ordinary fsync leaves the write in the drive's cache.
    "PRAGMA fullfsync=ON",
    # Redacted text is overwritten, not just unlinked.
    "PRAGMA secure_delete=ON",
    # Otherwise INSERT OR REPLACE rewrites a row without firing its delete trigger.
    "PRAGMA recursive_triggers=ON",
)


def _database(url: str) -> dict[str, Any]:
    database: dict[str, Any]
    if not url:
        database = {"ENGINE": "django.db.backends.sqlite3"}
        database["NAME"] = str(data_folder.path() / "dnwm.sqlite3")
    else:
        database = Env.db_url_config(url)
    options: dict[str, Any]
    if database["ENGINE"].endswith("sqlite3"):
        if database["NAME"] == ":memory:":
            raise ImproperlyConfigured("DATABASE_URL must name a file, or nothing would be kept.")
        database["ENGINE"] = "dnwm.backends.sqlite3"
        # A deferred transaction that later writes fails at once instead of waiting its turn.
        options = {"transaction_mode": "IMMEDIATE", "timeout": 30}
        options["init_command"] = ";".join(SQLITE_PRAGMAS)
        addresses.require_known_options("DATABASE_URL", url, {"timeout"}, "only timeout")
    else:
        options = postgresql.default_options(database)
        known = postgresql.known_options()
        addresses.require_known_options("DATABASE_URL", url, known, "libpq's, such as sslmode")
    options |= database.get("OPTIONS", {})
    for option in ("timeout", "connect_timeout"):
        if not isinstance(options.get(option, 0), int):
            raise ImproperlyConfigured(f"In DATABASE_URL, {option} must be whole seconds.")
    return database | {
        "OPTIONS": options,
        # One connection a thread, checked before each request, so a restart costs no errors.
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        # Behind PgBouncer, a cursor would be left on a connection that another client then gets.
        "DISABLE_SERVER_SIDE_CURSORS": True,
    }


def _cache(url: str) -> dict[str, Any]:
    """Rate limits live here, so every process must see the same one."""
    if not url:
        return {
            "BACKEND": "dnwm.backends.cache.FileCache",
            "LOCATION": str(data_folder.path() / "cache"),
        }
    return {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": url,
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }


_database_url = addresses.read(
    "DATABASE_URL",
    rf"(postgres(ql)?://[^/?#]*|sqlite://)/[^?#]+{addresses.OPTIONS}",
    "postgresql://USER:PASSWORD@HOST/NAME or sqlite:////PATH",
)
DATABASES = {"default": _database(_database_url)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {"default": _cache(addresses.redis("DNWM_CACHE_URL", socket_scheme="unix"))}

UPLOAD_DIR = data_folder.uploads()
# Result files can hold secrets, so even a half-received one stays out of the shared /tmp.
FILE_UPLOAD_TEMP_DIR = UPLOAD_DIR
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "dnwm.backends.uploads.NamelessFileHandler",
]
