from django.http import HttpRequest


def cursor(request: HttpRequest) -> int | None:
    """Where a numbered list carries on from. A damaged link starts it again."""
    given = request.GET.get("cursor", "")
    return int(given) if given.isdecimal() and len(given) < 19 else None
