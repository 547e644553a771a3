from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from records.domain.problems import Invalid
from records.domain.refusals import Refused
from records.web.outcomes import refusal_page
from records.web.public import page_cache

View = Callable[..., HttpResponse]


def public(view: View) -> View:
    """Open to anyone, and checked afresh on each visit, so that no cache hides a correction.

    For a reader, the view's answer must depend only on the address, the register and the date.
    """

    @require_safe
    @conditional_page
    @cache_control(private=True, no_cache=True)
    @wraps(view)
    def page(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return page_cache.get_or_render(request, lambda: view(request, **arguments))
        except (Invalid, Refused) as error:
            return refusal_page(request, error)

    return page
