from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from records.selectors import publisher


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "publisher": SimpleLazyObject(publisher.details),
        "site_url": settings.SITE_URL,
        "demo": settings.DEMO,
    }
