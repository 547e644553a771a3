"""What the database still holds of text that has been destroyed."""

from django.contrib import messages
from django.db import connection
from django.http import HttpRequest

OLD_ROWS = (
    "This register runs on PostgreSQL, which keeps old rows in its files until an administrator"
    " runs VACUUM FULL. Ask yours to: see “After a redaction on PostgreSQL” in the manual."
)


def text() -> str:
    """Empty on SQLite, whose files the register scrubs itself."""
    return OLD_ROWS if connection.vendor == "postgresql" else ""


def add_message(request: HttpRequest) -> None:
    if warning := text():
        messages.warning(request, warning)
