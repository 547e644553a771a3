from typing import Any

from django.core.management import BaseCommand

from dnwm.server import processes, readiness


class Command(BaseCommand):
    help = "Run a Celery worker alone."

    def handle(self, **options: Any) -> None:
        readiness.prepare_to_run_alone()
        processes.worker()
