"""Request bodies as plain data, which a service then validates."""

from collections.abc import Iterable
from typing import IO, Any

from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from records.domain.input.parsing import parse_json, parse_json_or_export


class StrictJSONParser(BaseParser):
    """Reads JSON as the import page and the commands do: a repeated key or NaN is a 422."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        return parse_json(stream.read())


class ExportParser(StrictJSONParser):
    """Also takes an export that is over the usual limit."""

    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        return parse_json_or_export(stream.read())


class OneFormatNegotiation(DefaultContentNegotiation):
    """Each address takes one format and gives one, whatever the Accept header asks for."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        [parser] = parsers
        if super().select_parser(request, [parser]) is None:
            detail = f"Send the header Content-Type: {parser.media_type}."
            raise UnsupportedMediaType(request.content_type, detail)
        return parser

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        [renderer] = renderers
        return renderer, renderer.media_type
