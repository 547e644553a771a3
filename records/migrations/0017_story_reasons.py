from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models


def keep_reasons(apps: Apps, schema_editor: object) -> None:
    stories: Any = apps.get_model("records", "Story").objects
    for reason in ("corrected", "withdrawn", "superseded"):
        stories.filter(reason=reason).update(reasons=[reason])


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0016_stamp"),
    ]

    operations = [
        migrations.AddField(
            model_name="story", name="reasons", field=models.JSONField(default=list)
        ),
        migrations.RunPython(keep_reasons, migrations.RunPython.noop),
        migrations.RemoveField(model_name="story", name="reason"),
    ]
