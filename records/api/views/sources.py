"""Sources and their reviews."""

from django.http import HttpRequest, HttpResponse
from rest_framework.request import Request

from records.api import answers, inputs, queries, shapes
from records.api.access import actor
from records.api.endpoint import Endpoint
from records.api.operations import PUBLIC, Operation
from records.domain import actions
from records.models import Role
from records.selectors import sources
from records.services import redaction
from records.services.sources import add, log_review


class Sources(Endpoint):
    @Operation(
        name="list_sources",
        summary="List sources",
        role=PUBLIC,
        query=queries.Named,
        answer=shapes.page_of(shapes.Source),
        headers=["ETag"],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """In order of slug, each with its reviews."""
        query = inputs.query(request, queries.Named)
        page = sources.by_slug(**query.model_dump(exclude_none=True))
        return answers.tagged(answers.shaped_page(request, shapes.Source, page))

    @Operation(
        name="add_source",
        summary="Add a source",
        role=Role.EDITOR,
        body=actions.AddSource,
        status=201,
        answer=shapes.Source,
        headers=["Location"],
    )
    def post(self, request: Request) -> HttpResponse:
        """Documents can then cite it by its slug. The site never fetches its address."""
        source = add(data=inputs.body(request), actor=actor(request))
        response = answers.shaped(shapes.Source, source, status=201)
        response["Location"] = answers.address("source", source.slug)
        return response


class Source(Endpoint):
    @Operation(
        name="get_source",
        summary="Read a source",
        role=PUBLIC,
        answer=shapes.Source,
        headers=["ETag"],
    )
    def get(self, request: HttpRequest, slug: str) -> HttpResponse:
        """With its reviews, latest first."""
        return answers.tagged(answers.shaped(shapes.Source, sources.get(slug)))


class Reviews(Endpoint):
    @Operation(
        name="review_source",
        summary="Log a review of a source",
        role=Role.EDITOR,
        body=actions.ReviewSource,
        status=201,
        answer=shapes.LoggedReview,
    )
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Each record that cites the source gets a new export; `jobs/{job}` shows the progress.

        A finding of `changed` or `unavailable` puts a caution on them until an editor confirms.
        """
        review = log_review(slug=slug, data=inputs.body(request), actor=actor(request))
        return answers.shaped(shapes.LoggedReview, review, status=201)


class Redact(Endpoint):
    @Operation(
        name="redact_source",
        summary="Redact a source's review notes",
        role=Role.EDITOR,
        body=actions.Redact,
        answer=shapes.Source,
    )
    def post(self, request: Request, slug: str) -> HttpResponse:
        """Destroys the text, leaving `[redacted]`. No export changes: none holds these notes."""
        source = redaction.redact_source(slug=slug, data=inputs.body(request), actor=actor(request))
        return answers.shaped(shapes.Source, source)
