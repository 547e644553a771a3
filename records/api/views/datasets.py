"""Many records in one download, streamed in flat memory."""

from collections.abc import Callable, Iterable, Iterator

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from records.api import answers, inputs, queries
from records.api.endpoint import Endpoint
from records.api.operations import PUBLIC, TEXT, Operation
from records.domain import dataset, spreadsheet
from records.selectors import ledger, records
from records.selectors.records import Stored

JSON_LINES = "application/jsonl"


class JsonLines(Endpoint):
    @Operation(
        name="download_jsonl",
        summary="Download every record as JSON Lines",
        role=PUBLIC,
        query=queries.Dataset,
        answer=TEXT,
        media_type=JSON_LINES,
        headers=["ETag", "Link"],
    )
    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        """One current export a line, byte for byte. Scenarios are left out unless asked for.

        The Link, with `rel="changes"`, is where to continue from.
        """
        return _download(request, _lines, JSON_LINES, "dataset.jsonl")


class Csv(Endpoint):
    @Operation(
        name="download_csv",
        summary="Download every record as CSV",
        role=PUBLIC,
        query=queries.Dataset,
        answer=TEXT,
        media_type="text/csv",
        headers=["ETag", "Link"],
    )
    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        """One row a condition, with its context and cautions. Scenarios only when asked for.

        The Link, with `rel="changes"`, is where to continue from.
        """
        return _download(request, _table, spreadsheet.CONTENT_TYPE, "dataset.csv")


class RecordCsv(Endpoint):
    @Operation(
        name="get_record_csv",
        summary="Download a record as CSV",
        role=PUBLIC,
        answer=TEXT,
        media_type="text/csv",
        headers=["ETag"],
    )
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        """One row a condition, in the columns of `dataset.csv`."""
        response = HttpResponse(
            _table([records.current(id)]),
            spreadsheet.CONTENT_TYPE,
            headers=_attachment(f"record-{id}.csv"),
        )
        return answers.tagged(response)


def _download(
    request: HttpRequest,
    encode: Callable[[Iterable[Stored]], Iterator[bytes]],
    media_type: str,
    filename: str,
) -> StreamingHttpResponse:
    filters = inputs.query(request, queries.Dataset).model_dump(exclude_none=True)
    # Read before the first row, so that whatever lands during the download is still to come.
    checkpoint, size = ledger.checkpoint(), ledger.size()
    changes = answers.address("changes", after=size - 1) if size else answers.address("changes")
    headers = _attachment(filename) | {
        "Link": f'<{changes}>; rel="changes"',
        # No export changes without a new checkpoint. Weak, since one may come during the download.
        "ETag": f"W/{answers.etag(checkpoint.encode())}",
    }
    exports = records.every(filters) if request.method == "GET" else ()
    return StreamingHttpResponse(encode(exports), media_type, headers=headers)


def _lines(exports: Iterable[Stored]) -> Iterator[bytes]:
    return (export.body + b"\n" for export in exports)


def _table(exports: Iterable[Stored]) -> Iterator[bytes]:
    rows = (row for stored in exports for row in dataset.rows(stored.export))
    return spreadsheet.stream(dataset.HEADER, rows)


def _attachment(filename: str) -> dict[str, str]:
    return {"Content-Disposition": str(content_disposition_header(True, filename))}
