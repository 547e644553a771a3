"""Downloads, streamed in flat memory."""

from collections.abc import Callable, Iterable, Iterator

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema

from records.api import queries
from records.api.openapi import LINK
from records.api.responses import absolute_url, etag
from records.api.views.base import PublicView
from records.domain.exports import dataset, spreadsheet
from records.selectors import ledger, records
from records.selectors.records import Stored

JSON_LINES = "application/jsonl"


class JsonLines(PublicView):
    @extend_schema(
        operation_id="download_jsonl",
        summary="Download every record as JSON Lines",
        parameters=[*queries.Dataset.parameters(), LINK],
        responses={(200, JSON_LINES): str},
    )
    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        """One current export a line, byte for byte. Only reported tests, unless asked otherwise.

        The Link, with `rel="changes"`, is where to continue from.
        """
        return _download(request, _lines, JSON_LINES, "dataset.jsonl")


class Csv(PublicView):
    @extend_schema(
        operation_id="download_csv",
        summary="Download every record as CSV",
        parameters=[*queries.Dataset.parameters(), LINK],
        responses={(200, "text/csv"): str},
    )
    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        """One row a condition, with its context and cautions. Only reported tests, unless asked.

        Claims and plans have columns of their own.

        The Link, with `rel="changes"`, is where to continue from.
        """
        return _download(request, _table, spreadsheet.CONTENT_TYPE, "dataset.csv")


class RecordCsv(PublicView):
    @extend_schema(
        operation_id="get_record_csv",
        summary="Download a record as CSV",
        responses={(200, "text/csv"): str},
    )
    def get(self, request: HttpRequest, id: str) -> StreamingHttpResponse:
        """One row a condition, in the columns of `dataset.csv`."""
        export = records.current(id)
        content = _table([export], export.export["document"]["input_basis"])
        headers = _headers(f"record-{id}.csv", version=export.sha256)
        return StreamingHttpResponse(content, spreadsheet.CONTENT_TYPE, headers=headers)


def _download(
    request: HttpRequest,
    encode: Callable[[Iterable[Stored], str], Iterator[bytes]],
    media_type: str,
    filename: str,
) -> StreamingHttpResponse:
    filters = queries.Dataset.from_request(request).model_dump(exclude_none=True)
    # Read before the first row, so that whatever lands during the download is still to come.
    checkpoint, size = ledger.checkpoint(), ledger.size()
    changes = absolute_url("changes", after=size - 1) if size else absolute_url("changes")
    # No export changes without a new checkpoint.
    headers = _headers(filename, version=checkpoint) | {"Link": f'<{changes}>; rel="changes"'}
    content = encode(records.every(filters), filters["input_basis"])
    return StreamingHttpResponse(content, media_type, headers=headers)


def _lines(exports: Iterable[Stored], input_basis: str) -> Iterator[bytes]:
    return (export.body + b"\n" for export in exports)


def _table(exports: Iterable[Stored], input_basis: str) -> Iterator[bytes]:
    rows = (row for stored in exports for row in dataset.rows(stored.body))
    return spreadsheet.stream(dataset.header(input_basis), rows)


def _headers(filename: str, *, version: str) -> dict[str, str]:
    return {
        "Content-Disposition": str(content_disposition_header(True, filename)),
        # Weak, because it is made before the bytes are. It changes if an upgrade adds a column.
        "ETag": f"W/{etag(f'{version}{dataset.HEADER}')}",
    }
