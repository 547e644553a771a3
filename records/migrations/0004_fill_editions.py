"""Fill the new columns and citations of each edition from its latest signed export."""

import json
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Max, OuterRef, Subquery

from records.domain.ledger.digests import figures_sha256


def fill_editions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    Edition, Export, Condition, Citation = (
        apps.get_model("records", name) for name in ("Edition", "Export", "Condition", "Citation")
    )
    latest = Export.objects.exclude(body=None).values("edition").annotate(index=Max("pk"))
    for index in list(latest.values_list("index", flat=True)):
        edition, body = Export.objects.values_list("edition", "body").get(pk=index)
        export = json.loads(bytes(body))
        Edition.objects.filter(pk=edition).update(
            version=export["version"],
            method=export["method"],
            cautions=[each for each in export["cautions"] if each["code"] != "source_changed"],
            figures_sha256=figures_sha256(export),
        )
        Citation.objects.bulk_create(
            Citation(edition_id=edition, source_id=source["slug"]) for source in export["sources"]
        )
        for condition in export["document"]["conditions"]:
            row = Condition.objects.filter(edition=edition, key=condition["key"])
            row.update(**description(condition), **pairing(condition))


def description(condition: dict[str, Any]) -> dict[str, Any]:
    transformed = condition["controls_transformed"]
    return {
        **{name: condition[name] for name in ("name", "kind", "operation", "texts")},
        "software": condition.get("software", ""),
        "controls_transformed": transformed if isinstance(transformed, bool) else None,
    }


def pairing(condition: dict[str, Any]) -> dict[str, Any]:
    if "paired" not in condition:
        return {}
    paired, counts = condition["paired"], condition["counts"]
    return {
        "baseline": paired.get("baseline", ""),
        "paired_size": paired.get("size", counts["tp"] + counts["fn"]),
        "detected_before": paired["detected_before"],
        "detected_after": paired.get("detected_after", counts["tp"]),
        "detected_both": paired.get("detected_both"),
        "now_unresolved": paired.get("now_unresolved", 0),
    }


def fill_jobs(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An unfinished job starts again, which at worst exports a record twice."""
    Job, Review, Entry = (
        apps.get_model("records", name) for name in ("Job", "SourceReview", "LedgerEntry")
    )
    jobs = Job.objects.filter(review__isnull=False)
    jobs.update(source=Subquery(Review.objects.filter(pk=OuterRef("review")).values("source")))
    jobs.exclude(state="done").update(ledger_size=Entry.objects.count(), done=0)
    schema_editor.connection.check_constraints()  # Pending checks would block later migrations.


class Migration(migrations.Migration):
    dependencies = [("records", "0003_frozen_editions_and_citations")]

    operations = [
        migrations.RunPython(fill_editions, migrations.RunPython.noop),
        migrations.RunPython(fill_jobs, migrations.RunPython.noop),
    ]
