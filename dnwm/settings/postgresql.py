"""Options for connecting to PostgreSQL."""

import os
import ssl
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from dnwm.settings import addresses

LOOPBACK = {"", "localhost", "127.0.0.1", "::1"}


def default_options(database: dict[str, Any]) -> dict[str, Any]:
    """Another machine must prove its name. libpq alone would trust any, or go without TLS."""
    given = database.get("OPTIONS", {})
    options: dict[str, Any] = {"connect_timeout": 5}
    names = database["HOST"] or given.get("host", os.environ.get("PGHOST", ""))
    numbers = given.get("hostaddr", os.environ.get("PGHOSTADDR", ""))
    hosts = f"{names},{numbers}".split(",")
    if not all(map(addresses.is_host, hosts)):
        raise ImproperlyConfigured("In DATABASE_URL, the host is not a valid name.")
    is_local = all(host in LOOPBACK or host.startswith(("/", "%2")) for host in hosts)
    mode = given.get("sslmode") or os.environ.get("PGSSLMODE")
    if not mode and not is_local:
        options["sslmode"] = mode = "verify-full"
    if mode == "verify-full" and not _has_own_authority():
        # Not libpq's "system" where it can be helped: psycopg's build looks in the wrong folder.
        options["sslrootcert"] = ssl.get_default_verify_paths().cafile or "system"
    return options


def known_options() -> set[str]:
    from psycopg import pq

    return {option.keyword.decode() for option in pq.Conninfo.get_defaults()}


def _has_own_authority() -> bool:
    """Whether libpq would find a root certificate that DATABASE_URL does not name."""
    usual = Path(os.environ.get("HOME", "/"), ".postgresql/root.crt")
    return "PGSSLROOTCERT" in os.environ or os.access(usual, os.R_OK)
