from smtplib import SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
from django.core.mail import send_mail


def send(subject):
    send_mail(subject, "Text", None, ["sam@example.org"])


def test_only_a_message_that_was_accepted_arrives(mail_server, settings):
    mail_server.behaviour = "refuse"
    with pytest.raises(SMTPRecipientsRefused):
        send("Refused")

    mail_server.behaviour = "hang"
    settings.EMAIL_TIMEOUT = 0.3
    with pytest.raises(SMTPServerDisconnected, match="timed out"):
        send("Unanswered")

    mail_server.behaviour = "accept"
    settings.EMAIL_TIMEOUT = 20
    send("Accepted")
    assert [message["Subject"] for message in mail_server.messages] == ["Accepted"]
