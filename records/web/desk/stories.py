"""Where a record was used, and checking those stories after it changes."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from records.models import Role
from records.selectors import evaluations
from records.selectors import stories as listed
from records.services import stories
from records.web.forms import Hidden, LongText, PageForm, Text
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import actor, staff


class StoryForm(PageForm):
    url = Text(
        "Address of a story",
        hint="It starts with https:// or http://. The register never visits it.",
        inputmode="url",
        spellcheck="false",
    )


class CheckForm(PageForm):
    note = LongText(
        "What did you do?",
        hint="This goes in the change log. For example: Corrected the second paragraph.",
        optional=True,
    )
    as_of = Hidden()


@staff(Role.REPORTER)
def story_list(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    evaluation, form = evaluations.get(evaluation_id), StoryForm(posted(request))
    if attempt(
        form,
        lambda: stories.add(evaluation_id=evaluation_id, data=form.answers(), actor=actor(request)),
    ):
        messages.success(request, "The story is listed.")
        return redirect("stories", evaluation_id)
    context = {"evaluation": evaluation, "stories": evaluation.stories.all()}
    return form_page(request, "desk/stories.html", form, **context)


@staff(Role.REPORTER)
@require_POST
def remove_story(request: HttpRequest, story_id: int) -> HttpResponse:
    story = stories.remove(story_id=story_id, actor=actor(request))
    messages.success(request, "The story is off the list.")
    return redirect("stories", story.evaluation_id)


@staff(Role.REPORTER)
def check_story(request: HttpRequest, story_id: int) -> HttpResponse:
    story = listed.get(story_id)
    form = CheckForm(posted(request), initial={"as_of": story.as_of})
    if attempt(
        form, lambda: stories.check(story_id=story_id, data=form.answers(), actor=actor(request))
    ):
        messages.success(request, "The story is marked as checked.")
        return redirect("stories", story.evaluation_id)
    # After a conflict, the page shows the record's latest change, so sending it again covers that.
    form.data = {"note": request.POST.get("note"), "as_of": story.as_of}
    context = {"story": story, "evaluation": evaluations.get(story.evaluation_id)}
    return form_page(request, "desk/check_story.html", form, **context)
