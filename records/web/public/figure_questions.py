"""The calculator's page for someone who has a figure and no counts."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from records.domain.wording import figure_questions
from records.web.forms import Number, PageForm
from records.web.outcomes import attempt
from records.web.public.access import public


class CountsForm(PageForm):
    figure = Number(
        "Figure", hint="As printed, with any trailing zeros: 98.4% or 0.060.", inputmode="text"
    )
    total = Number("Out of", hint="The number of texts that it is a share of.")


class ControlsForm(PageForm):
    rate = Number("False-positive rate", hint="For example: 1% or 0.001.", inputmode="text")


@public
def questions(request: HttpRequest) -> HttpResponse:
    counts = CountsForm(request.GET if "figure" in request.GET else None)
    controls = ControlsForm(request.GET if "rate" in request.GET else None)
    context = {
        "counts": counts,
        "controls": controls,
        "which_counts": attempt(counts, lambda: figure_questions.which_counts(counts.answers())),
        "how_many": attempt(
            controls, lambda: figure_questions.how_many_controls(controls.answers())
        ),
        "errors": (errors := counts.error_summary + controls.error_summary),
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if errors else HTTPStatus.OK
    return render(request, "calculator/questions.html", context, status=status)
