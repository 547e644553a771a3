"""The address that the web server listens on."""

import errno
import ipaddress
import socket
from argparse import ArgumentParser
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException

from django.core.management import CommandError


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.ip).is_loopback

    @property
    def local_ip(self) -> str:
        """How this machine reaches the server, which a wildcard does not say."""
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.ip, self.ip)

    def url(self, name: str) -> str:
        host = self.local_ip if name == self.ip else name
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def answers(self) -> bool:
        connection = HTTPConnection(self.local_ip, self.port, timeout=1)
        try:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
        except OSError, HTTPException:
            return False
        finally:
            connection.close()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", default="8000", help="default: %(default)s")


def free_address(host: str, port: str) -> Address:
    """Try the port first, because granian would silently share it with another granian."""
    if not port.isdecimal() or int(port) > 65535:
        raise CommandError("--port must be a number from 0 (any free port) to 65535.")
    try:
        found = socket.getaddrinfo(host, int(port), type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        raise CommandError(f"--host {host} is not an address, or a name that has one.") from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    try:
        with socket.create_server(address, family=family) as trial:
            return Address(*trial.getsockname()[:2])
    except OSError as error:
        cause = {
            errno.EADDRINUSE: "the port is already in use. Stop what is using it, or choose "
            "another with --port (PORT= with make)",
            errno.EACCES: "only root may use that port. Choose one above 1023 with --port",
            errno.EADDRNOTAVAIL: "this machine does not have that address. Check --host",
        }.get(error.errno or 0, error.strerror)
        raise CommandError(f"Cannot listen on {host} port {port}: {cause}.") from error
