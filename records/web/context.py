from typing import Any

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, Any]:
    return {"publisher": settings.PUBLISHER, "site_url": settings.SITE_URL, "demo": settings.DEMO}
