import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    evaluations = apps.get_model("records", "Evaluation").objects
    reruns = evaluations.filter(edition__revision__document__contains='"supersedes"')
    for pk, document in reruns.values_list("pk", "edition__revision__document"):
        evaluations.filter(pk=pk).update(supersedes=document.get("supersedes"))
    schema_editor.connection.check_constraints()  # Pending checks would block the new index.


class Migration(migrations.Migration):
    dependencies = [("records", "0006_form_submissions")]

    operations = [
        migrations.AddField(
            model_name="evaluation",
            name="supersedes",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.evaluation",
            ),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
