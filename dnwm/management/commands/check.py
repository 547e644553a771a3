from typing import Any

from django.core.management import CommandError
from django.core.management.commands import check

from dnwm.server import readiness
from records.selectors import status
from records.services import installation


class Command(check.Command):
    help = "Report on the worker, jobs, disk, signing key, triggers and backup. Fails on a problem."

    def handle(self, *app_labels: Any, **options: Any) -> None:
        super().handle(*app_labels, **options)
        # These ask about the settings and the code, which are checked before anything runs.
        if app_labels or any(options[name] for name in ("deploy", "tags", "list_tags")):
            return
        installation.require()
        readiness.require_installation()
        findings = status.report()
        for finding in findings:
            verdict = "ok" if finding.is_ok else "PROBLEM"
            self.stdout.write(f"{verdict:<8} {finding.subject}: {finding.text}")
        if wrong := [finding.subject for finding in findings if not finding.is_ok]:
            raise CommandError(f"These need attention: {', '.join(wrong)}.")
