"""The stories that used a record."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, ChoiceField, IntegerField, ListField, Serializer

from records.api import queries
from records.api.openapi import refusal
from records.api.permissions import IsReporter, actor
from records.api.views.base import ViewSet
from records.domain.input.stories import CheckStory, Stories
from records.models import Story
from records.selectors import evaluations
from records.selectors.stories import unchecked, urls
from records.services.stories import check, replace


class StoriesSerializer(Serializer[Any]):
    urls = ListField(child=CharField())


class UncheckedStorySerializer(Serializer[Any]):
    id = IntegerField()
    record = CharField(source="evaluation_id")
    url = CharField()
    reasons = ListField(
        child=ChoiceField(Story.Reason.values),
        help_text="What has happened to the record since the story was checked, oldest first.",
    )
    as_of = IntegerField(help_text="Send this with the check, so as to cover no later change.")


class StoriesViewSet(ViewSet):
    permission_classes = [IsReporter]
    serializer_class = StoriesSerializer

    @extend_schema(operation_id="get_stories", summary="Read where a record was used")
    @action(["get"], detail=True)
    def stories(self, request: Request, id: str) -> Response:
        """Only staff see these addresses, and the site never fetches them."""
        return Response({"urls": urls(evaluations.get(id))})

    @extend_schema(operation_id="set_stories", summary="Say where it was used", request=Stories)
    @stories.mapping.put
    def set_stories(self, request: Request, id: str) -> Response:
        """Replaces the list. A story that waits in `unchecked` stays there until it is checked."""
        evaluation = replace(evaluation_id=id, data=request.data, actor=actor(request))
        return Response({"urls": urls(evaluation)})


class UncheckedViewSet(ViewSet):
    permission_classes = [IsReporter]
    serializer_class = UncheckedStorySerializer
    lookup_url_kwarg = "story"
    lookup_value_converter = "number"

    @extend_schema(
        operation_id="list_unchecked",
        summary="List the stories to check",
        parameters=queries.Numbered.parameters(),
    )
    def list(self, request: Request) -> Response:
        """Each used a record that was later corrected or withdrawn, or whose rerun changed."""
        return self.page_response(unchecked(**queries.Numbered.from_request(request).model_dump()))

    @extend_schema(
        operation_id="check_story",
        summary="Mark a story as checked",
        request=CheckStory,
        responses={
            200: UncheckedStorySerializer,
            409: refusal("It was already checked, or the record changed again."),
        },
    )
    @action(["post"], detail=True)
    def check(self, request: Request, story: int) -> Response:
        """Answers with the task that this finished."""
        checked = check(story_id=story, data=request.data, actor=actor(request))
        return Response(UncheckedStorySerializer(checked).data)
