from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0011_previews_and_mail"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="added_privately",
            field=models.BooleanField(default=False),
        ),
    ]
