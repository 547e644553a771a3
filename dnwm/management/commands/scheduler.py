from typing import Any

from django.core.management import BaseCommand

from dnwm.server import processes


class Command(BaseCommand):
    help = "Run the scheduler alone. It wakes the workers every ten seconds."

    def handle(self, **options: Any) -> None:
        processes.scheduler()
