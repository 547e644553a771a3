"""Other ways to begin a draft. Each saves it at once, then opens the form."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from records.domain.documents import bases, examples, sequels
from records.domain.documents.document import DESCRIPTION, Document
from records.domain.documents.validation import Need, document_from, validate
from records.domain.input.parsing import parse_json
from records.domain.problems import Invalid, Problem, invalid
from records.domain.refusals import Conflict
from records.domain.wording import labels
from records.models import Evaluation, Role, State
from records.selectors import evaluations
from records.services import drafting
from records.web.drafting.form import LISTED
from records.web.forms import Checkbox, LongText, PageForm
from records.web.outcomes import attempt, form_page, posted
from records.web.staff import actor, staff


class ImportForm(PageForm):
    file = forms.FileField(
        label="JSON file",
        help_text="Up to 1 MB.",
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput(attrs={"accept": ".json,application/json"}),
    )
    text = LongText("JSON text", hint="Or paste it here.", rows=12, spellcheck="false")

    def content(self) -> bytes:
        file, text = self.cleaned_data["file"], self["text"].data or ""
        if (file is None) == (not text.strip()):
            raise invalid("", "required", "Choose a file or paste the JSON, but not both.")
        content: bytes = text.encode() if file is None else file.read()
        return content

    def add_problems(self, invalid: Invalid) -> None:
        """The document has no inputs here, so each problem says where in the JSON it is."""
        name = "text" if self.cleaned_data.get("file") is None else "file"
        for problem in invalid.problems[:LISTED]:
            self.add_error(name, _located(problem))


class CopyForm(PageForm):
    blank = Checkbox(
        "Leave out the counts and the date",
        hint="For a new run of the same test, so that no old number passes for a new one.",
    )
    replaces = Checkbox(
        "This is a rerun that replaces the published record",
        hint="Once it is published, each record links to the other.",
    )


@staff(Role.REPORTER)
def import_document(request: HttpRequest) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)

    def create() -> Evaluation:
        data = document_from(parse_json(form.content()))
        return drafting.create(data=data, actor=actor(request))

    if draft := attempt(form, create):
        return _open(request, draft, "Draft started from the JSON.")
    return form_page(request, "drafting/import.html", form)


@staff(Role.REPORTER)
def copy(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    original = evaluations.get(evaluation_id)
    form = CopyForm(posted(request))
    if original.edition is None:
        del form.fields["replaces"]
    if not bases.is_counted(original.head.document):
        del form.fields["blank"]

    def create() -> Evaluation:
        wishes = form.answers()
        document = (
            _without_results(original.head.document)
            if wishes.get("blank")
            else original.head.document
        )
        supersedes = original.pk if wishes.get("replaces") else None
        return drafting.create(data=document | {"supersedes": supersedes}, actor=actor(request))

    if draft := attempt(form, create):
        return _open(request, draft, "This is a new draft. The original is unchanged.")
    return form_page(request, "drafting/copy.html", form, evaluation=original)


@staff(Role.REPORTER)
@require_POST
def start_counted(request: HttpRequest, evaluation_id: str) -> HttpResponse:
    """The counted record for a published claim or plan."""
    earlier = evaluations.get(evaluation_id)
    if earlier.edition is None or bases.is_counted(document := earlier.live.revision.document):
        raise Conflict("Only a published claim or plan can start a counted record.")
    draft = _start(request, sequels.counted_draft(document, earlier.pk))
    return _open(request, draft, "Draft started. Give it a title and counts, and check the rest.")


@staff(Role.REPORTER)
@require_POST
def add_example(request: HttpRequest, name: str) -> HttpResponse:
    if name not in examples.NAMES:
        raise Http404
    draft = _start(request, examples.example(name))
    return _open(request, draft, "Draft started from the example.")


def _start(request: HttpRequest, document: Document) -> Evaluation:
    """After Back, the same button leads to the draft that it made, unless that has been edited."""
    person, document = actor(request), validate(document, need=Need.DRAFT)
    latest = evaluations.latest_started_by(person.user)
    if latest and latest.state == State.DRAFT and latest.head.document == document:
        return latest
    return drafting.create(data=document, actor=person)


def _open(request: HttpRequest, draft: Evaluation, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("edit_evaluation", draft.pk)


def _without_results(document: Document) -> dict[str, Any]:
    conditions = [
        {name: condition.get(name) for name in ("key", "name", *DESCRIPTION)}
        | {"paired": {"baseline": condition.get("paired", {}).get("baseline")}}
        for condition in document.get("conditions", ())
    ]
    return {**document, "tested_on": None, "conditions": conditions}


def _located(problem: Problem) -> str:
    if not problem.pointer:
        return problem.detail
    return f"{labels.label(problem.pointer)}, at {problem.pointer}: {problem.detail}"
