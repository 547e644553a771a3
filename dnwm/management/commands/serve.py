import os
import signal
import time
from contextlib import suppress
from typing import Any

import django
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command

from dnwm import data_folder, environment
from dnwm.server import network, supervisor


class Command(BaseCommand):
    help = "Migrate, then run the web server, the worker and the scheduler."
    # The options decide the settings, so Django is not set up until they have been read.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        network.add_arguments(parser)
        parser.add_argument(
            "--demo", action="store_true", help="a tour with example records, in its own folder"
        )

    def handle(self, *, host: str, port: str, demo: bool, **options: Any) -> None:
        for number in supervisor.STOP_SIGNALS:
            signal.signal(number, signal.default_int_handler)
        if demo:
            os.environ["DNWM_DEMO"] = "1"
        with suppress(KeyboardInterrupt):
            address = network.free_address(host, port)
            if environment.is_demo() and not address.is_loopback:
                raise CommandError("Anyone can act as an admin in the demo, so leave out --host.")
            data_folder.prepare()
            with data_folder.lock():
                if not environment.text("DNWM_SITE_URL"):
                    data_folder.remember_site_url(address.url(host))
                django.setup()
                # Only once the settings have accepted it: a bad one would stop every later command.
                data_folder.remember_site_url(settings.SITE_URL)
                self._serve(address, welcome=_install(address))

    def _serve(self, address: network.Address, *, welcome: str) -> None:
        # Messages are only wake-ups, so none from the last run is worth the risk of reading.
        for message in data_folder.broker().iterdir():
            message.unlink()
        commands = [("web", address.ip, str(address.port)), ("worker",), ("scheduler",)]
        with supervisor.running(commands) as children:
            while not address.answers():
                if children[0].has_exited():
                    raise CommandError("The web server could not start.")
                time.sleep(0.1)
            self.stdout.write(welcome)
            self.stdout.flush()
            while True:
                time.sleep(1)
                for child in children:
                    child.revive()


def _install(address: network.Address) -> str:
    """Bring the database up to date, and return what to tell the person who started us."""
    from dnwm.server import readiness
    from records.services import demo, installation, people
    from records.services.tallies import expiry

    # First, because on a full disk the database may not open until these are gone.
    expiry.delete_old_files()
    call_command("migrate", verbosity=0, interactive=False)
    installation.install()
    lines = [f"dnwm is running at {settings.SITE_URL}", f"Its data is in {settings.DATA_DIR}"]
    if address.local_ip != address.ip and not environment.text("DNWM_SITE_URL"):
        lines.append("To reach it from other machines, set DNWM_SITE_URL to the address they use.")
    if settings.DEMO:
        demo.seed()
    elif link := people.first_admin_link():
        lines += ["Create the first admin with this one-time link:", link]
    readiness.prepare_to_supervise()
    return "\n".join([*lines, "Press Ctrl-C to stop."])
