"""Published records, served as the bytes that were stored."""

from django.http import HttpRequest, HttpResponse

from records.api import answers, inputs, queries, shapes
from records.api.endpoint import Endpoint
from records.api.operations import PUBLIC, Operation
from records.domain.schemas import ExportModel
from records.selectors import records


class Records(Endpoint):
    @Operation(
        name="list_records",
        summary="List and search records",
        role=PUBLIC,
        query=queries.Records,
        answer=shapes.page_of(ExportModel),
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Current exports, newest first by first publication.

        Following `next` neither skips nor repeats a record, whatever is published meanwhile.
        """
        query = inputs.query(request, queries.Records)
        page = records.newest_first(query.model_dump(), cursor=query.cursor, limit=query.limit)
        following = answers.next_page(request, page)
        response = answers.listing((export.body for export in page.items), following)
        # The digests stand for the bytes, which are a hundred times as long to hash.
        digests = "".join(export.sha256 for export in page.items)
        response["ETag"] = answers.etag(f"{digests}{following}".encode())
        return response


class Record(Endpoint):
    @Operation(
        name="get_record",
        summary="Read a record",
        role=PUBLIC,
        answer=ExportModel,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        """The current export. Its ETag is its SHA-256, which is also in the ledger."""
        return answers.stored(records.current(id))


class Edition(Endpoint):
    @Operation(
        name="get_edition",
        summary="Read one edition",
        role=PUBLIC,
        answer=ExportModel,
        headers=["ETag", "Link"],
    )
    def get(self, request: HttpRequest, id: str, n: int) -> HttpResponse:
        """That edition's latest export, with a `latest-version` Link to the current one.

        It is not updated when a later edition is published or withdrawn.
        """
        response = answers.stored(records.edition(id, n))
        response["Link"] = f'<{answers.address("record", id)}>; rel="latest-version"'
        return response
