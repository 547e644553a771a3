from typing import Any

from django.db import migrations, models


def clear_job_errors(apps: Any, schema_editor: Any) -> None:
    """0.1.0 stored an exception's message, which could quote a document."""
    jobs = apps.get_model("records", "Job").objects
    if jobs.exclude(error="").update(error="The details were cleared by an upgrade."):
        jobs.create(kind="scrub")


class Migration(migrations.Migration):
    dependencies = [("records", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "name",
                    models.CharField(
                        choices=[
                            ("worker", "Worker"),
                            ("scheduler", "Scheduler"),
                            ("backup", "Backup"),
                        ],
                        max_length=16,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("time", models.DateTimeField()),
            ],
        ),
        migrations.RunPython(clear_job_errors, migrations.RunPython.noop),
    ]
