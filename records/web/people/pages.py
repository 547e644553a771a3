"""The two steps that every form page here shares."""

from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from records.web.forms import PageForm

F = TypeVar("F", bound=PageForm)


def bound(form: type[F], request: HttpRequest, **initial: str) -> F:
    return form(request.POST if request.method == "POST" else None, initial=initial)


def form_page(request: HttpRequest, template: str, form: PageForm, **context: Any) -> HttpResponse:
    return render(request, template, {"form": form, **context}, status=422 if form.errors else 200)
