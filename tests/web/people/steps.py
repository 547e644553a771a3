"""What a person does at the keyboard, through Django's test client."""

import base64
import re
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.db import connection
from django.test import Client

from records.models import ChangeLogEntry

PASSWORD = "marmalade lighthouse 9"
NEW_PASSWORD = "a second, longer phrase"


def twice(password=NEW_PASSWORD):
    return {"password": password, "password_again": password}


def give_password(actor):
    actor.user.set_password(PASSWORD)
    actor.user.save()
    return actor.user


def sign_in(username, password=PASSWORD, **request):
    """The client, with the answer as `.answer`."""
    client = Client()
    client.answer = client.post("/sign-in", {"login": username, "password": password}, **request)
    return client


def is_signed_in(client):
    return client.get("/account").status_code == 200


def path_of(link):
    return urlsplit(link).path


def shown_secret(response):
    return re.search(r'id="secret">([^<]+)', response.text)[1].strip()


def app_code(key, *, seconds_from_now=0):
    """What an authenticator app shows, by an implementation that is not allauth's."""
    app = TOTP(base64.b32decode(key.replace(" ", "")), 6, SHA1(), 30)
    return app.generate(int(time.time()) + seconds_from_now).decode()


def turn_on_second_factor(client):
    """The app's key, and the recovery codes."""
    key = re.search(r'id="key">([^<]+)', client.get("/account/second-factor/on").text)[1]
    done = client.post("/account/second-factor/on", {"code": app_code(key)}, follow=True)
    return key, shown_secret(done).split()


def logged(count=1):
    """The newest entries, oldest first, as (who, action, subject, comment)."""
    rows = ChangeLogEntry.objects.order_by("-pk")[:count]
    return list(rows.values_list("user__username", "action", "subject", "comment"))[::-1]


def at_once(*steps):
    start = Barrier(len(steps))

    def run(step):
        try:
            start.wait()
            return step()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(steps)) as pool:
        return list(pool.map(run, steps))
