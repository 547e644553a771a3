"""The calculator: the same form, with its results beside it. It reads and writes no row."""

import json
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.csrf import csrf_exempt

from records.domain.documents.examples import example
from records.domain.documents.keys import unused_keys, with_keys
from records.domain.exports.export import calculate
from records.domain.exports.formats import Export
from records.domain.problems import Invalid, Problem
from records.domain.refusals import NotFound
from records.selectors import publisher
from records.web import charts
from records.web.drafting.buttons import press
from records.web.drafting.form import DocumentForm
from records.web.drafting.form_data import FormData, read, to_form_data


# A forged request could change nothing, and a token would need a cookie.
@csrf_exempt
def calculator(request: HttpRequest) -> HttpResponse:
    answers = _answers(request)
    action = request.POST.get("action", "calculate") if request.method == "POST" else ""
    verb, _, chart = action.partition(":")
    is_live = request.method == "POST" and "HX-Request" in request.headers
    wants_results = verb in ("calculate", "json", "svg")
    outcome = press(request.POST, answers, unused_keys(answers))

    export, problems = _calculate(answers)
    if export and verb == "json":
        content = json.dumps(export, indent=2, ensure_ascii=False).encode()
        return _download(content, "watermark-test.json", "application/json")
    if export and verb == "svg" and (picture := _picture(export, chart)):
        return _download(picture, f"watermark-test-{chart}.svg", "image/svg+xml")

    # Blanks are errors only once someone has asked for the results.
    is_refused = bool(problems) and wants_results and not is_live
    form = DocumentForm(answers, problems=problems if is_refused else (), outcome=outcome)
    context = {
        "form": form,
        "export": export,
        "needed": form.links(each for each in problems if each.code == "required"),
        "wrong": form.links(each for each in problems if each.code != "required"),
        "focus_results": export and wants_results and not is_live,
    }
    template = "calculator/results.html" if is_live else "calculator/page.html"
    status = HTTPStatus.UNPROCESSABLE_ENTITY if is_refused else HTTPStatus.OK
    return render(request, template, context, status=status)


def _answers(request: HttpRequest) -> FormData:
    if request.method == "POST":
        return with_keys(read(request.POST))
    if "scenario" in request.GET:
        scenario: FormData = to_form_data(example("illustrative"))
        return with_keys(scenario)
    return with_keys({"conditions": [{}]})


def _calculate(answers: FormData) -> tuple[Export | None, list[Problem]]:
    try:
        return calculate(answers, publisher=publisher.details()), []
    except Invalid as invalid:
        return None, invalid.problems


def _picture(export: Export, name: str) -> bytes | None:
    try:
        return charts.picture(export, name)
    except NotFound:
        # Its data was cleared after its button was drawn.
        return None


def _download(content: bytes, name: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(content, content_type=content_type, headers=headers)
