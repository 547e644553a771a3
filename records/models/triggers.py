"""Database triggers that keep history append-only, whatever issues the statement.

They live outside the migrations because SQLite drops a table's triggers whenever it alters the
table. So they come off before any migration and go back after it, all in one transaction.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from django.apps import apps
from django.core import checks
from django.db import connection, transaction

from records.models import statistics
from records.models.history import History, Redactable
from records.models.ledger import Export

PREFIX = "append_only_"
MESSAGE = "History is append-only."


def install() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        for name, statement in _absent().items():
            if connection.vendor == "postgresql":
                cursor.execute(
                    f"CREATE OR REPLACE FUNCTION {PREFIX}refuse() RETURNS trigger LANGUAGE plpgsql"
                    f" AS $$ BEGIN RAISE integrity_constraint_violation"
                    f" USING MESSAGE = '{MESSAGE}'; END $$"
                )
            cursor.execute(statement.format(name=name))


def drop() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"DROP FUNCTION IF EXISTS {PREFIX}refuse CASCADE")
        else:
            for name in _working():
                cursor.execute(f"DROP TRIGGER {name}")


def missing() -> list[str]:
    """The names of triggers that are absent or switched off."""
    return list(_absent())


def before_migrating(plan: Sequence[Any] = (), **kwargs: Any) -> None:
    if plan:
        drop()


def after_migrating(**kwargs: Any) -> None:
    statistics.switch_off()
    install()


def check(databases: Sequence[str] | None = None, **kwargs: Any) -> list[checks.CheckMessage]:
    # A warning, since an error would stop the `migrate` that mends it.
    if databases and (names := missing()):
        return [
            checks.Warning(
                f"History is not protected. These triggers are missing: {', '.join(names)}.",
                hint="Run `dnwm migrate` as the owner of the tables.",
                id="records.W001",
            )
        ]
    return []


def _absent() -> dict[str, str]:
    tables, working = connection.introspection.table_names(), _working()
    return {
        name: statement
        for model in apps.get_app_config("records").get_models()
        if issubclass(model, History) and model._meta.db_table in tables
        for name, statement in _definitions(model)
        if name not in working
    }


def _working() -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'"
            if connection.vendor == "postgresql"
            else "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        )
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def _definitions(model: type[History]) -> Iterator[tuple[str, str]]:
    table = model._meta.db_table
    when = f"WHEN (NOT ({_is_redaction(model)}))" if issubclass(model, Redactable) else ""
    if connection.vendor == "postgresql":
        create, refuse = "CREATE OR REPLACE", f"EXECUTE FUNCTION {PREFIX}refuse()"
        events = {"UPDATE": f"FOR EACH ROW {when}", "DELETE": "FOR EACH ROW", "TRUNCATE": ""}
    else:
        create, refuse = "CREATE", f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
        events = {"UPDATE": when, "DELETE": ""}
    for event, scope in events.items():
        yield (
            f"{PREFIX}{table}_{event.lower()}",
            f"{create} TRIGGER {{name}} BEFORE {event} ON {table} {scope} {refuse}",
        )


def _is_redaction(model: type[Redactable]) -> str:
    same = "IS NOT DISTINCT FROM" if connection.vendor == "postgresql" else "IS"
    tests = ["COALESCE(NEW.last_redaction_id, 0) > COALESCE(OLD.last_redaction_id, 0)"]
    tests += [
        f'NEW."{field.column}" {same} OLD."{field.column}"'
        for field in model._meta.fields
        if field.name not in (*model.text_fields, "last_redaction")
    ]
    if model is Export:
        tests.append("NEW.body IS NULL")
    return " AND ".join(tests)
