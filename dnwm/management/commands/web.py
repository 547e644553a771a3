from typing import Any

from django.core.management import BaseCommand, CommandParser

from dnwm.server import network, processes, readiness


class Command(BaseCommand):
    help = "Run the web server alone. Run `dnwm migrate` first."

    def add_arguments(self, parser: CommandParser) -> None:
        network.add_arguments(parser)

    def handle(self, *, host: str, port: str, **options: Any) -> None:
        address = network.free_address(host, port)
        readiness.prepare_to_run_alone()
        self.stdout.write(f"Listening at {address.url(host)}")
        self.stdout.flush()
        processes.web(address.ip, address.port)
