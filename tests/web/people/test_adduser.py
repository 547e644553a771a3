from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from records.models import User
from records.services import people
from tests.web.people.steps import is_signed_in, logged, path_of, turn_on_second_factor, twice


def adduser(*arguments):
    """The last line printed."""
    output = StringIO()
    call_command("adduser", *arguments, stdout=output)
    return output.getvalue().splitlines()[-1]


def test_the_last_line_is_a_link_or_a_token(db, client):
    link = adduser("Sub Editor", "--role", "editor")
    assert not User.objects.get().has_usable_password()
    assert 'value="Sub Editor"' in client.get(path_of(link)).text
    assert (
        people.user_for_token(adduser("script", "--role", "reporter", "--token")).byline == "script"
    )
    assert logged(2) == [
        (None, "user_added", "script", "Reporter"),
        (None, "token_created", "script", "Command line"),
    ]


def test_a_username_that_is_an_email_address_never_becomes_the_byline(db):
    user = people.user_for_token(adduser("desk@example.org", "--role", "editor", "--token"))
    assert user.byline == f"Staff member {user.pk}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new"], "reporter, editor or admin"),
        (["editor", "--role", "owner"], "reporter, editor or admin"),
        (["", "--role", "editor"], "Enter a username"),
        (["not\udcffutf8", "--role", "editor"], "control characters"),
        (["new", "--role", "editor", "--byline", "new@example.org"], "not an email address"),
        (["Editor", "--role", "admin"], "already here, as editor"),
        (["reporter", "--role", "reporter", "--token"], "deactivated"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(newsroom, arguments, message):
    people.deactivate(user_id=newsroom.reporter.user.pk, actor=newsroom.admin)
    before = logged()
    with pytest.raises(CommandError, match=message):
        adduser(*arguments)
    assert logged() == before


def test_an_admin_who_lost_password_and_phone_gets_back_in(admin, client):
    turn_on_second_factor(admin)
    client.post(path_of(adduser("admin", "--role", "admin")), twice())
    assert not is_signed_in(client)
    client.post(path_of(adduser("admin", "--role", "admin", "--reset-second-factor")), twice())
    assert client.get("/desk/people").status_code == 200
