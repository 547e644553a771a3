"""Corrections, withdrawals, redactions, notes and reruns, across the register."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from django.http import HttpRequest, JsonResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.serializers import (
    CharField,
    ChoiceField,
    DictField,
    IntegerField,
    ListField,
    Serializer,
)

from records.api import queries
from records.api.pagination import NEXT, next_url
from records.api.responses import etag
from records.api.serializers import NullIfBlankField, TimestampField
from records.api.views.base import PublicView
from records.domain.exports import spreadsheet
from records.domain.input.fields import Choice
from records.selectors import corrections, ledger
from records.selectors.paging import walk

Kind = Literal["correction", "clarification", "update", "withdrawal", "redaction", "note", "rerun"]


class NoticeFilters(queries.Period):
    kind: Choice[Kind] | None = None


class NoticeQuery(NoticeFilters, queries.Limited):
    cursor: Annotated[str, Field(pattern=f"^{corrections.CURSOR.pattern}$")] | None = Field(
        None, description="Where the page starts. Take it from `next`."
    )


class PublishedNoticeSerializer(Serializer[Any]):
    record = CharField(source="record.id")
    title = CharField(source="record.title", help_text="As the record stands now.")
    input_basis = CharField(source="record.input_basis")
    kind = ChoiceField(corrections.KINDS)
    reason = CharField(help_text="For a note, its text.")
    published_at = TimestampField(source="at")
    edition = IntegerField(allow_null=True, help_text="The new edition, where it made one.")
    rerun = NullIfBlankField(help_text="The id of the record that replaced this one.")
    changes = ListField(
        child=DictField(), allow_null=True, help_text="A new edition's `{pointer, before, after}`."
    )


class PublishedNoticesSerializer(Serializer[Any]):
    results = PublishedNoticeSerializer(many=True)
    next = CharField(allow_null=True, help_text=NEXT)
    totals = DictField(child=IntegerField(), help_text="By kind, over every page.")


class NoticeList(PublicView):
    @extend_schema(
        operation_id="list_corrections",
        summary="List corrections and other notices",
        parameters=NoticeQuery.parameters(),
        responses=PublishedNoticesSerializer,
    )
    def get(self, request: HttpRequest) -> JsonResponse:
        """Corrections, withdrawals, redactions, notes and reruns, newest first."""
        query = NoticeQuery.from_request(request)
        filters = corrections.Filters(query.since, query.until, query.kind)
        page = corrections.newest_first(
            filters, cursor=query.cursor, limit=query.limit, with_changes=True
        )
        results = PublishedNoticeSerializer(page.items, many=True).data
        totals = corrections.totals(filters)
        return JsonResponse({"results": results, "next": next_url(request, page), "totals": totals})


class NoticeCsv(PublicView):
    @extend_schema(
        operation_id="download_corrections",
        summary="Download every notice as CSV",
        parameters=NoticeFilters.parameters(),
        responses={(200, "text/csv"): str},
    )
    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        """One row a notice, in the fields of `corrections`. `changes` is JSON."""
        filters = corrections.Filters(**NoticeFilters.from_request(request).model_dump())
        headers = {
            "Content-Disposition": content_disposition_header(True, "corrections.csv"),
            # No notice is added or changed without a new checkpoint.
            "ETag": f"W/{etag(ledger.checkpoint())}",
        }
        content = spreadsheet.stream(list(PublishedNoticeSerializer().fields), _rows(filters))
        return StreamingHttpResponse(content, spreadsheet.CONTENT_TYPE, headers=headers)


def _rows(filters: corrections.Filters) -> Iterator[list[spreadsheet.Cell]]:
    serializer = PublishedNoticeSerializer()
    for notice in walk(
        lambda cursor: corrections.newest_first(
            filters, cursor=cursor, limit=100, with_changes=True
        )
    ):
        row = serializer.to_representation(notice)
        if notice.changes is not None:
            row["changes"] = json.dumps(notice.changes, ensure_ascii=False)
        yield list(row.values())
