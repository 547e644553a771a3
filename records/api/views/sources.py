"""Sources, with their reviews, corrections and redactions."""

from typing import Any

from django.utils.cache import patch_vary_headers
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from records.api import queries
from records.api.openapi import LOCATION
from records.api.permissions import IsEditorOrReadOnly, IsReporterOrReadOnly, actor, is_staff
from records.api.responses import absolute_url
from records.api.serializers import (
    LoggedReviewSerializer,
    RedactionPreviewSerializer,
    SourceSerializer,
)
from records.api.views.base import ViewSet
from records.domain.input import actions
from records.selectors import sources
from records.services import redaction
from records.services.sources import add, correct, log_review


class SourceViewSet(ViewSet):
    permission_classes = [IsEditorOrReadOnly]
    serializer_class = SourceSerializer
    lookup_url_kwarg = "slug"

    def get_permissions(self) -> Any:
        return [IsReporterOrReadOnly()] if self.action == "create" else super().get_permissions()

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        patch_vary_headers(response, ["Authorization"])
        if is_staff(request):
            response["Cache-Control"] = "no-store"
        return response

    @extend_schema(
        operation_id="list_sources", summary="List sources", parameters=queries.Named.parameters()
    )
    def list(self, request: Request) -> Response:
        """In order of slug, each with its reviews. With a token, private ones too."""
        query = queries.Named.from_request(request).model_dump(exclude_none=True)
        return self.page_response(sources.by_slug(**query, private=is_staff(request)))

    @extend_schema(
        operation_id="add_source",
        summary="Add a source",
        parameters=[LOCATION],
        request=actions.AddSource,
    )
    def create(self, request: Request) -> Response:
        """Documents can then cite it by its slug. The site never fetches its address."""
        source = add(data=request.data, actor=actor(request))
        headers = {"Location": absolute_url("source-detail", source.slug)}
        return Response(SourceSerializer(source).data, status=201, headers=headers)

    @extend_schema(operation_id="get_source", summary="Read a source")
    def retrieve(self, request: Request, slug: str) -> Response:
        """With its reviews, latest first. Without a token, a private one is a 404."""
        return Response(SourceSerializer(sources.get(slug, private=is_staff(request))).data)

    @extend_schema(
        operation_id="correct_source",
        summary="Correct a source's title or address",
        request=actions.CorrectSource,
    )
    def partial_update(self, request: Request, slug: str) -> Response:
        """Each record that cites the source gets a new export. Earlier exports keep the old text.

        To destroy that text, redact it.
        """
        source = correct(slug=slug, data=request.data, actor=actor(request))
        return Response(SourceSerializer(source).data)

    @extend_schema(
        operation_id="review_source",
        summary="Log a review of a source",
        request=actions.ReviewSource,
        responses={201: LoggedReviewSerializer},
    )
    @action(["post"], detail=True)
    def reviews(self, request: Request, slug: str) -> Response:
        """Each record that cites the source gets a new export; `jobs/{job}` shows the progress.

        A finding of `changed` or `unavailable` puts a caution on them until an editor confirms.
        """
        review = log_review(slug=slug, data=request.data, actor=actor(request))
        return Response(LoggedReviewSerializer(review).data, status=201)

    @extend_schema(
        operation_id="redact_source",
        summary="Redact text in a source",
        request=actions.Redact,
    )
    @action(["post"], detail=True)
    def redact(self, request: Request, slug: str) -> Response:
        """Destroys the text in the source's title, address and history, leaving `[redacted]`.

        Each export that held it is replaced. This cannot be undone.
        """
        source = redaction.redact_source(slug=slug, data=request.data, actor=actor(request))
        return Response(SourceSerializer(source).data)

    @extend_schema(
        operation_id="preview_source_redaction",
        summary="Preview a source's redaction",
        request=actions.FindText,
        responses=RedactionPreviewSerializer,
    )
    @action(["post"], detail=True, url_path="redact/preview")
    def redact_preview(self, request: Request, slug: str) -> Response:
        """Says where the text occurs, and changes nothing."""
        found = redaction.preview_source(slug=slug, data=request.data, actor=actor(request))
        return Response(RedactionPreviewSerializer(found).data)
