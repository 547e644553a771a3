import pytest
from django.apps import apps
from django.core import checks
from django.core.management import call_command
from django.db import DatabaseError, IntegrityError, connection, models, transaction
from django.db.migrations.loader import MigrationLoader

from records.models import Condition, Export, Redaction, Revision, triggers
from records.models.history import History
from records.services import notices, redaction, sources
from tests.newsroom import document

HISTORY = [m for m in apps.get_app_config("records").get_models() if issubclass(m, History)]


@pytest.fixture
def history(transactional_db, newsroom):
    record = newsroom.correct(newsroom.publish(), document(title="A secret"))
    newsroom.act(notices.add_note, record, text="A note")
    newsroom.act(redaction.redact_evaluation, record, text="secret", reason="Private")
    correction = {"title": "New", "reason": "Mistyped"}
    sources.correct(slug="synthid-toolkit", data=correction, actor=newsroom.editor)
    newsroom.act(notices.withdraw, record, reason="Wrong")


def refused(attempt, *arguments, **options):
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
        attempt(*arguments, **options)


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def test_no_history_table_can_be_updated_deleted_from_or_truncated(history):
    assert len(HISTORY) == 16
    for model in HISTORY:
        table, rows = model._meta.db_table, list(model.objects.all())
        field = model._meta.fields[-1]
        assert rows, table
        refused(model.objects.update, **{field.name: models.F(field.name)})
        refused(model.objects.bulk_update, rows, [field.name])
        refused(rows[0].save)
        with pytest.raises(IntegrityError), transaction.atomic():
            model.objects.all().delete()
        refused(sql, f'UPDATE {table} SET "{field.column}" = "{field.column}"')
        refused(sql, f"DELETE FROM {table}")
        if connection.vendor == "postgresql":
            refused(sql, f"TRUNCATE {table} CASCADE")
        else:
            refused(sql, f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}")
        assert model.objects.count() == len(rows)


def test_a_redaction_can_change_only_text_and_only_erase_an_export(history):
    used = Redaction.objects.get()
    new = Redaction.objects.create(reason="Forged", by="Nobody", public=False)
    refused(Revision.objects.filter(number=1).update, number=9, last_redaction=new)
    refused(Revision.objects.filter(number=2).update, document={}, last_redaction=used)
    refused(Export.objects.update, body=b"{}", last_redaction=new)


def test_counts_cannot_be_negative_or_missing(history):
    edition = Condition.objects.first().edition
    for tp in (-1, None, 10**9 + 1):
        with pytest.raises(IntegrityError), transaction.atomic():
            Condition.objects.create(edition=edition, key="new", tp=tp, fn=0, fp=0, tn=0)


def test_triggers_survive_a_migration_that_rebuilds_a_table(
    history, settings, tmp_path, monkeypatch
):
    package = tmp_path / "later_migrations"
    package.mkdir()
    (package / "__init__.py").write_text(
        "import records.migrations\n__path__ += records.migrations.__path__\n"
    )
    newest = max(
        name for app, name in MigrationLoader(connection).applied_migrations if app == "records"
    )
    (package / "9999_later.py").write_text(
        "from django.db import migrations, models\n"
        "class Migration(migrations.Migration):\n"
        f"    dependencies = [('records', '{newest}')]\n"
        "    operations = [migrations.AlterField('note', 'by', models.CharField(max_length=300))]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"records": "later_migrations"}
    for target in ("9999", newest):
        call_command("migrate", "records", target, verbosity=0)
        refused(sql, "UPDATE records_note SET text = 'rewritten'")


def test_a_system_check_notices_missing_triggers_and_migrate_mends_them(history):
    def found():
        return [m.id for m in checks.run_checks(tags=["database"], databases=["default"])]

    triggers.drop()
    assert found() == ["records.W001"]
    call_command("migrate", verbosity=0)
    assert found() == []
