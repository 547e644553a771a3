"""Staff accounts, and the one-time links and API tokens that let them in."""

from records.services.people.links import first_admin_link, forget_expired, issue_link
from records.services.people.own import (
    change_details,
    change_password,
    create_first_admin,
    join,
    note_second_factor,
)
from records.services.people.resets import email_reset_links
from records.services.people.team import (
    add,
    admit,
    change_role,
    deactivate,
    invite,
    reactivate,
    reset_second_factor,
)
from records.services.people.tokens import create_token, revoke_token, user_for_token

__all__ = [
    "add",
    "admit",
    "change_details",
    "change_password",
    "change_role",
    "create_first_admin",
    "create_token",
    "deactivate",
    "email_reset_links",
    "first_admin_link",
    "forget_expired",
    "invite",
    "issue_link",
    "join",
    "note_second_factor",
    "reactivate",
    "reset_second_factor",
    "revoke_token",
    "user_for_token",
]
