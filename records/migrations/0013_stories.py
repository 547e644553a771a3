import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0012_private_sources"),
    ]

    operations = [
        migrations.CreateModel(
            name="Story",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField()),
                ("position", models.PositiveIntegerField(null=True)),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("corrected", "The record has a new edition"),
                            ("withdrawn", "The record was withdrawn"),
                            ("superseded", "A rerun replaced the record"),
                        ],
                        max_length=16,
                    ),
                ),
                ("as_of", models.BigIntegerField(null=True)),
                (
                    "evaluation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stories",
                        to="records.evaluation",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("as_of__isnull", False)),
                        fields=["id"],
                        name="stories_to_check",
                    )
                ],
            },
        ),
    ]
