from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0014_reindex"),
    ]

    operations = [
        migrations.AddField(
            model_name="readerreport",
            name="reply",
            field=models.TextField(blank=True),
        ),
    ]
