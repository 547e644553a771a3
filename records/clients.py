"""Who sent a request, as every rate limit counts senders."""

from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The address that reached our outermost proxy, or this server if it has none.

    Each proxy appends the address that it heard from to X-Forwarded-For. Whatever stands before
    our own proxies' entries was written by the client, and is never read.
    """
    peer: str = request.META.get("REMOTE_ADDR", "")
    hops = [*request.META.get("HTTP_X_FORWARDED_FOR", "").split(","), peer]
    try:
        address = ip_address(hops[-1 - settings.PROXY_COUNT].strip())
    except IndexError, ValueError:
        return peer
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False)[0])
    return str(address)
