"""Who publishes the register, and where."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from pydantic import Field

from records.domain.input.fields import Shape, Title
from records.domain.ledger.digests import canonical


class PublisherDetails(Shape):
    name: Title = Field(description="The newsroom's name.")
    corrections_contact: Title | None = Field(None, description="Where readers report errors.")
    licence: Title | None = Field(None, description="An SPDX identifier, an address or a name.")


def imprint(site_url: str, details: Mapping[str, Any]) -> str:
    """A digest of the address and the publisher's details that an export carries."""
    return sha256(canonical([site_url, dict(details)])).hexdigest()
