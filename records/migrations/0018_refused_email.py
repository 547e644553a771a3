from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0017_story_reasons"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="refused_email",
            field=models.EmailField(blank=True, db_default="", default="", max_length=254),
        ),
    ]
