"""Published records, served as the bytes that were stored."""

from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from drf_spectacular.utils import extend_schema

from records.api import queries
from records.api.openapi import LINK
from records.api.pagination import next_url
from records.api.responses import JSON, absolute_url, etag, export_response, json_page
from records.api.serializers import ExportPageSerializer, FindingsSerializer
from records.api.views.base import PublicView
from records.domain.exports import formats
from records.domain.wording import findings
from records.selectors import present, records


class RecordList(PublicView):
    @extend_schema(
        operation_id="list_records",
        summary="List and search records",
        parameters=queries.Records.parameters(),
        responses=ExportPageSerializer,
    )
    def get(self, request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
        """Current exports, newest first by first publication.

        Claims and plans are left out unless `input_basis` asks for them.

        Following `next` neither skips nor repeats a record, whatever is published meanwhile.
        """
        query = queries.Records.from_request(request)
        page = records.listed(
            query.model_dump(),
            cursor=query.cursor,
            limit=query.limit,
            counted_only=not query.input_basis,
        )
        following = next_url(request, page)
        # The digests stand for the bytes, which are a hundred times as long to hash.
        headers = {"ETag": etag("".join(each.sha256 for each in page.items) + str(following))}
        content = json_page((export.body or export.read().body for export in page.items), following)
        if all(export.body for export in page.items):
            return HttpResponse(b"".join(content), JSON, headers=headers)
        return StreamingHttpResponse(content, JSON, headers=headers)


class RecordDetail(PublicView):
    @extend_schema(operation_id="get_record", summary="Read a record", responses=formats.Export)
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        """The current export. Its ETag is its SHA-256, which is also in the ledger."""
        return export_response(records.current(id))


class Findings(PublicView):
    @extend_schema(
        operation_id="get_findings", summary="Quote a record", responses=FindingsSerializer
    )
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        """Sentences for each condition or claim of the live edition.

        They are in no export, and their wording can change.
        """
        _, export = present.edition(id)
        return JsonResponse({"results": findings.findings(export)})


class EditionDetail(PublicView):
    @extend_schema(
        operation_id="get_edition",
        summary="Read one edition",
        parameters=[LINK],
        responses=formats.Export,
    )
    def get(self, request: HttpRequest, id: str, n: int) -> HttpResponse:
        """That edition's latest export, with a `latest-version` Link to the current one.

        It is not updated when a later edition is published or withdrawn.
        """
        response = export_response(records.edition(id, n))
        response["Link"] = f'<{absolute_url("record", id)}>; rel="latest-version"'
        return response
