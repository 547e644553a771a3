"""Resetting a forgotten password by email."""

import logging
import threading
from datetime import timedelta

from django.core.mail import send_mail
from django.db import connection
from django.template.loader import render_to_string

from records.models import Action, Interface, User
from records.selectors import publisher
from records.services import changelog
from records.services.actors import Actor
from records.services.lock import writing
from records.services.people import validation
from records.services.people.links import new_link

RESET_LIFE = timedelta(hours=1)
ANONYMOUS = Actor(None, Interface.WEB)

logger = logging.getLogger(__name__)


def email_reset_links(*, email: str) -> threading.Thread:
    """Works in a thread, so that the time taken does not show whether the address is known."""
    address = validation.ResetRequest.check(email=email)["email"]
    thread = threading.Thread(target=_send_all, args=[address], daemon=True)
    thread.start()
    return thread


def _send_all(address: str) -> None:
    try:
        for user, link in _issue(address):
            _send(user, link)
    except Exception:
        logger.exception("A password reset could not be made.")
    finally:
        connection.close()


def _send(user: User, link: str) -> None:
    site = publisher.details()["name"]
    context = {"site": site, "username": user.username, "link": link}
    body = render_to_string("people/reset_email.txt", context)
    try:
        send_mail(f"Choose a new password: {site}", body, None, [user.email])
    except Exception:
        logger.exception("A password reset could not be emailed. Check DNWM_EMAIL_URL.")
        with writing():
            changelog.record(Action.RESET_EMAIL_FAILED, ANONYMOUS, subject=user.username)


@writing()
def _issue(address: str) -> list[tuple[User, str]]:
    """Earlier links stay, or any stranger could void one by asking for another."""
    issued = []
    for user in User.objects.filter(email=address, is_active=True):
        changelog.record(
            Action.LINK_ISSUED, ANONYMOUS, subject=user.username, comment="Password reset asked for"
        )
        issued.append((user, new_link(user, life=RESET_LIFE)))
    return issued
