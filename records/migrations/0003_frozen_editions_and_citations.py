import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import records.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0002_heartbeats"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="evaluation",
            name="exported_review",
        ),
        migrations.AddField(
            model_name="condition",
            name="baseline",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="controls_transformed",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="detected_after",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="detected_before",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="detected_both",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="kind",
            field=models.CharField(default="", max_length=16),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="condition",
            name="last_redaction",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.redaction",
            ),
        ),
        migrations.AddField(
            model_name="condition",
            name="name",
            field=models.TextField(default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="condition",
            name="now_unresolved",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="operation",
            field=models.TextField(default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="condition",
            name="paired_size",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="software",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="condition",
            name="texts",
            field=models.CharField(default="", max_length=16),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="edition",
            name="cautions",
            field=records.models.fields.JSONText(default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="edition",
            name="figures_sha256",
            field=models.CharField(default="", max_length=64),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="edition",
            name="last_redaction",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.redaction",
            ),
        ),
        migrations.AddField(
            model_name="edition",
            name="method",
            field=records.models.fields.JSONText(default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="edition",
            name="version",
            field=models.CharField(default="", max_length=16),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="job",
            name="ledger_size",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="job",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.source",
            ),
        ),
        migrations.AlterField(
            model_name="changelogentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("created", "Created"),
                    ("saved", "Saved"),
                    ("submitted", "Submitted"),
                    ("returned", "Returned"),
                    ("discarded", "Discarded"),
                    ("approved", "Approved"),
                    ("noted", "Note added"),
                    ("withdrawn", "Withdrawn"),
                    ("redacted", "Redacted"),
                    ("confirmed", "Confirmed"),
                    ("superseded", "Superseded"),
                    ("source_added", "Source added"),
                    ("source_corrected", "Source corrected"),
                    ("source_reviewed", "Source reviewed"),
                    ("source_redacted", "Source redacted"),
                    ("exports_regenerated", "Exports regenerated"),
                    ("job_retried", "Job retried"),
                    ("report_received", "Reader report received"),
                    ("report_closed", "Reader report closed"),
                    ("contact_erased", "Reader's contact details erased"),
                    ("user_added", "Person added"),
                    ("role_changed", "Role changed"),
                    ("user_deactivated", "Person deactivated"),
                    ("user_reactivated", "Person reactivated"),
                    ("profile_changed", "Byline or email changed"),
                    ("password_changed", "Password changed"),
                    ("second_factor_changed", "Second factor changed"),
                    ("link_issued", "Sign-in link issued"),
                    ("token_created", "API token created"),
                    ("token_revoked", "API token revoked"),
                ],
                max_length=32,
            ),
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "edition",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="records.edition",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="records.source",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="edition",
            name="sources",
            field=models.ManyToManyField(
                related_name="editions", through="records.Citation", to="records.source"
            ),
        ),
        migrations.CreateModel(
            name="SourceCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("previous_title", models.TextField()),
                ("previous_url", models.TextField(blank=True)),
                ("reason", models.TextField()),
                ("by", models.CharField(max_length=200)),
                ("corrected_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "last_redaction",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.redaction",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="corrections",
                        to="records.source",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="citation",
            constraint=models.UniqueConstraint(fields=("edition", "source"), name="cited_once"),
        ),
    ]
