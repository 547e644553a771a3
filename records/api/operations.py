"""What a handler declares about itself. The permission check and the OpenAPI both read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel

from records.models import Role

Handler = TypeVar("Handler", bound=Callable[..., Any])
# A model, or a JSON Schema.
Shape = type[BaseModel] | dict[str, Any]

PUBLIC = None
TEXT = {"type": "string"}


@dataclass(frozen=True, kw_only=True)
class Operation:
    """Decorates a handler, whose docstring is then published as the description."""

    name: str
    summary: str
    role: Role | None
    answer: Shape
    status: int = 200
    media_type: str = "application/json"
    query: type[BaseModel] | None = None
    body: Shape | None = None
    body_media_type: str = "application/json"
    # Names from `records.api.openapi.HEADERS`.
    request_headers: Sequence[str] = ()
    headers: Sequence[str] = ()
    # By status, the refusals that do not follow from the path, the role and the inputs.
    refusals: Mapping[int, str] = field(default_factory=dict)

    def __call__(self, handler: Handler) -> Handler:
        vars(handler)["operation"] = self
        return handler


def declared(view: object, method: str | None) -> Operation | None:
    return getattr(getattr(view, str(method).lower(), None), "operation", None)
