from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from records.models import Role
from records.selectors import publisher as current
from records.services import publisher, redaction
from records.web.desk import vacuum_warning
from records.web.desk.redaction import COPIES, RedactForm
from records.web.forms import PageForm, Text
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import actor, staff


class PublisherForm(PageForm):
    name = Text("Newsroom’s name", hint="It heads every page, and is in every citation.")
    corrections_contact = Text(
        "Corrections address",
        hint="An email or web address for readers. Use the desk’s and not a person’s: "
        "every export carries it.",
        optional=True,
        spellcheck="false",
    )
    licence = Text(
        "Licence",
        hint="How others may reuse your records: an identifier such as CC-BY-4.0, a web address "
        "or a name. Without one, pages say that no terms have been granted.",
        optional=True,
        spellcheck="false",
    )


@staff(Role.ADMIN)
def publisher_details(request: HttpRequest) -> HttpResponse:
    fixed = settings.PUBLISHER_FROM_ENVIRONMENT
    initial = fixed if current.needs_details() else current.details()
    form = PublisherForm(posted(request), initial={**initial})
    for field in fixed:
        form.fields[field].disabled = True
        form.fields[field].help_text = "This is set in the server’s environment. Change it there."
    if attempt(form, lambda: publisher.change(data=form.answers() | fixed, actor=actor(request))):
        messages.success(request, "The publisher’s details are saved.")
        return redirect("publisher")
    context = {"job": current.unfinished_job(), "outdated": current.outdated().count()}
    return form_page(request, "desk/publisher.html", form, **context)


@staff(Role.ADMIN)
@require_POST
def regenerate_exports(request: HttpRequest) -> HttpResponse:
    publisher.regenerate(actor=actor(request))
    return redirect("publisher")


@staff(Role.ADMIN)
@require_POST
def keep_exports(request: HttpRequest) -> HttpResponse:
    publisher.decline_to_regenerate(actor=actor(request))
    messages.info(request, "The exports stay as they are. You can renew them under Publisher.")
    return redirect("desk")


@staff(Role.ADMIN)
@sensitive_post_parameters()
def redact_publisher(request: HttpRequest) -> HttpResponse:
    form, text, admin = RedactForm(posted(request)), request.POST.get("text"), actor(request)
    found = attempt(form, lambda: redaction.preview_publisher(data={"text": text}, actor=admin))
    # Text is destroyed only once its preview has been seen.
    is_confirmed = found and request.POST.get("previewed") == text
    if is_confirmed and attempt(
        form, lambda: redaction.redact_publisher(data=form.answers(), actor=admin)
    ):
        messages.success(request, f"The text is gone from the publisher’s details. {COPIES}")
        vacuum_warning.add_message(request)
        return redirect("publisher")
    return form_page(request, "desk/redact_publisher.html", form, found=found)
