"""A real SMTP server on loopback, which a test can make accept, refuse or hang."""

import asyncio
import email
import email.policy
import ssl
import threading

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.servers import PASSWORD, free_port

USER = "desk@example.org"


class MailServer:
    """Set `behaviour` at any time. What it accepts is kept in `messages`.

    "accept" takes a message, and "refuse" answers each recipient with `refusal`. "hang" sets the
    event `hanging`, and gives no answer until the behaviour changes or the sender gives up.
    Given a certificate from `tests.tls`, it takes mail only after STARTTLS and the password.
    """

    def __init__(self, certificate=None):
        self.behaviour = "accept"
        self.refusal = "550 No such mailbox"
        self.hanging = threading.Event()
        self.messages, self.passwords = [], []
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        options = {}
        if certificate:
            self.url = f"smtp+tls://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
            tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            tls.load_cert_chain(certificate.chain, certificate.key)
            options = {"tls_context": tls, "require_starttls": True}
            options |= {"auth_required": True, "authenticator": self._authenticate}
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="mail.test", ready_timeout=60, **options
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *failure):
        self._controller.stop()

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.passwords.append(given.password)
        right = (given.login, given.password) == (USER.encode(), PASSWORD.encode())
        return AuthResult(success=right, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        while self.behaviour == "hang":
            self.hanging.set()
            await asyncio.sleep(0.02)
        if self.behaviour == "refuse":
            return self.refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"


def send_to(settings, port, timeout=20):
    options = {"host": "127.0.0.1", "port": port, "timeout": timeout}
    settings.MAILERS = {"default": {"OPTIONS": options}}


@pytest.fixture
def mail_server(settings):
    """This process sends its mail there. For an installation, set DNWM_EMAIL_URL to its `url`."""
    with MailServer() as server:
        settings.SENDS_EMAIL = True
        send_to(settings, server.port)
        yield server
