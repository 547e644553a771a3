"""The publisher's details, and the imprint of each record's current export."""

import json

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from records.domain.input.publisher import imprint


def fill_imprints(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    records = apps.get_model("records", "Evaluation").objects.exclude(export=None)
    for pk in list(records.values_list("pk", flat=True)):
        body = records.values_list("export__body", flat=True).get(pk=pk)
        export = json.loads(bytes(body or b""))
        site_url = export["url"].removesuffix(f"/records/{pk}")
        records.filter(pk=pk).update(imprint=imprint(site_url, export["publisher"]))


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0009_claims_and_plans"),
    ]

    operations = [
        migrations.CreateModel(
            name="Publisher",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("corrections_contact", models.TextField(blank=True)),
                ("licence", models.TextField(blank=True)),
                ("declined_imprint", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.AddField(
            model_name="evaluation",
            name="imprint",
            field=models.CharField(max_length=64, null=True),
        ),
        migrations.AddIndex(
            model_name="evaluation",
            index=models.Index(fields=["imprint"], name="evaluations_by_imprint"),
        ),
        migrations.RunPython(fill_imprints, migrations.RunPython.noop),
    ]
