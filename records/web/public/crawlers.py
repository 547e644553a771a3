"""What crawlers and browsers ask for without being told to."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from records.domain.refusals import NotFound
from records.selectors import records
from records.selectors.sitemap import blocks, in_block
from records.web.public.access import public

# A sitemap may list 50,000 addresses. Smaller ones are quicker to make.
BLOCK = 1000
PAGES = ("register", "calculator", "corrections", "method", "api_reference")


@public
def sitemap(request: HttpRequest) -> HttpResponse:
    paths = [reverse("sitemap_records", args=[block]) for block in blocks(BLOCK)]
    return _xml(request, "sitemap_index", paths=[reverse("sitemap_pages"), *paths])


@public
def sitemap_of_pages(request: HttpRequest) -> HttpResponse:
    return _xml(request, "sitemap", paths=[reverse(name) for name in PAGES])


@public
def sitemap_of_records(request: HttpRequest, block: int) -> HttpResponse:
    if block not in blocks(BLOCK):
        raise NotFound("There is no such sitemap.")
    rows = in_block(block, BLOCK)
    dated = [(records.url(pk), published.date().isoformat()) for pk, published in rows]
    return _xml(request, "sitemap", records=dated)


@public
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "public/robots.txt", content_type="text/plain; charset=utf-8")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("favicon.svg"))


def _xml(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    return render(request, f"public/{name}.xml", context, content_type="application/xml")
