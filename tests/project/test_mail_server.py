from smtplib import SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
from django.core.mail import send_mail

from tests.mail_server import send_to


def send(subject):
    send_mail(subject, "Text", None, ["sam@example.org"])


def test_only_a_message_that_was_accepted_arrives(mail_server, settings):
    mail_server.behaviour = "refuse"
    with pytest.raises(SMTPRecipientsRefused):
        send("Refused")

    mail_server.behaviour = "hang"
    send_to(settings, mail_server.port, timeout=0.3)
    with pytest.raises(SMTPServerDisconnected, match="timed out"):
        send("Unanswered")

    mail_server.behaviour = "accept"
    send_to(settings, mail_server.port)
    send("Accepted")
    assert [message["Subject"] for message in mail_server.messages] == ["Accepted"]
