"""The addresses of other servers. They hold passwords, so no message here quotes one."""

import os
import re
from collections.abc import Collection
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured

from dnwm import environment

# Pieces of the patterns that `read` takes.
USER = r"([^/?#]*@)?"
HOST = r"([\w.%-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]+)?"
OPTIONS = r"(\?[^#]*)?"

# From the scheme to the last @ that comes before any options.
_CREDENTIALS = re.compile(r"(?<=://)(?!/)((?!\?\w+=).)*(?=@)")
_REDIS_TLS_FILES = {"ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}
_REDIS_TLS_OPTIONS = {"ssl_cert_reqs", "ssl_check_hostname", *_REDIS_TLS_FILES}


def read(name: str, pattern: str, example: str) -> str:
    """The variable, or blank. Its password may be written as it is, with a /, ?, # or @."""
    url = environment.text(name)
    url = _CREDENTIALS.sub(lambda found: quote(found[0], safe=":%"), url, count=1)
    # libpq would stop reading at a NUL, and go without the host and the TLS options after it.
    if url and ("%00" in url or not matches(url, pattern)):
        raise ImproperlyConfigured(
            f"{name} must look like {example}. In a password, write ? as %3F and % as %25."
        )
    return url


def matches(url: str, pattern: str) -> bool:
    """Whether it fits the pattern, and each of its hosts and ports is valid."""
    try:
        hosts = urlsplit(url).netloc.rpartition("@")[2].split(",")
        servers = [urlsplit(f"//{host}") for host in hosts]
        valid = all(server.port != 0 and is_host(server.hostname or "") for server in servers)
    except ValueError:
        return False
    return valid and re.fullmatch(pattern, url) is not None


def is_host(host: str) -> bool:
    """Whether it is a socket's folder, or a name that could be looked up."""
    try:
        if not unquote(host).startswith("/"):
            host.encode("idna")
    except UnicodeError:
        return False
    return True


def require_known_options(name: str, url: str, known: Collection[str], examples: str) -> None:
    if not all(option in known for option in parse_qs(urlsplit(url).query)):
        raise ImproperlyConfigured(
            f"{name} has an unknown option after its ?. It takes {examples}. "
            "In a password, write ? as %3F."
        )


def redis(name: str, *, socket_scheme: str) -> str:
    """With rediss://, the server's certificate and name are checked, which kombu would skip."""
    pattern = rf"rediss?://{USER}({HOST})?(/[0-9]*)?{OPTIONS}|{re.escape(socket_scheme)}://.+"
    url = read(name, pattern, "redis://HOST:6379/0 or rediss://:PASSWORD@HOST:6380/0")
    if not url.startswith("rediss://"):
        known = {"db", "virtual_host"} if url.startswith(socket_scheme) else set()
        require_known_options(name, url, known, "none, or ssl_ca_certs with rediss://")
        return url
    require_known_options(name, url, _REDIS_TLS_OPTIONS, ", ".join(sorted(_REDIS_TLS_OPTIONS)))
    parts = urlsplit(url)
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    options |= {option: values[-1] for option, values in parse_qs(parts.query).items()}
    # kombu's documentation spells these CERT_REQUIRED, which the Redis client does not take.
    options["ssl_cert_reqs"] = options["ssl_cert_reqs"].lower().removeprefix("cert_")
    if options["ssl_cert_reqs"] not in {"required", "optional", "none"}:
        raise ImproperlyConfigured(f"In {name}, ssl_cert_reqs must be required, optional or none.")
    for option in sorted(_REDIS_TLS_FILES & options.keys()):
        if not os.access(options[option], os.R_OK):
            raise ImproperlyConfigured(f"In {name}, {option} must name a file that dnwm can read.")
    return parts._replace(query=urlencode(options)).geturl()
