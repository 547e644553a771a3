from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection

from records.domain.problems import Invalid
from records.domain.refusals import Refused
from records.models import Interface, User
from records.services import people
from records.services.actors import Actor


class Command(BaseCommand):
    help = (
        "Add a person, and print a one-time sign-in link for them. "
        "Run it again with the same name and role to let them back in."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the username that they will sign in with")
        parser.add_argument("--role", default="", help="reporter, editor or admin (required)")
        parser.add_argument("--byline", default="", help="the name that readers see")
        parser.add_argument("--token", action="store_true", help="print an API token, not a link")
        parser.add_argument(
            "--reset-second-factor", action="store_true", help="for someone who has lost theirs"
        )

    def handle(self, *, name: str, role: str, byline: str, token: bool, **options: Any) -> None:
        if User._meta.db_table not in connection.introspection.table_names():
            call_command("migrate", verbosity=0, interactive=False)
        actor = Actor(None, Interface.COMMAND)
        try:
            user, is_new = people.admit(username=name, role=role, byline=byline, actor=actor)
            if options["reset_second_factor"]:
                people.reset_second_factor(user_id=user.pk, actor=actor)
            if token:
                label = "Their API token, which lasts a year and is not shown again:"
                secret = people.create_token(user=user, name="Command line", actor=actor)
            else:
                label = "Their sign-in link, which works once, within three days:"
                secret = people.issue_link(user_id=user.pk, actor=actor)
        except Invalid as invalid:
            raise CommandError(" ".join(problem.detail for problem in invalid.problems)) from None
        except Refused as refusal:
            raise CommandError(refusal) from None
        news = "was added" if is_new else "is already here"
        self.stdout.write(f"{user.username} {news}, as {user.role}.\n{label}\n{secret}")
