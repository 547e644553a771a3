from typing import Any

from django.core.management import BaseCommand

from dnwm import processes


class Command(BaseCommand):
    help = "Run a Celery worker alone."

    def handle(self, **options: Any) -> None:
        processes.worker()
