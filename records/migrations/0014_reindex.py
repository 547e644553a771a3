"""Index each record again, for word forms, parts of names and the new filters."""

import json

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from records.domain.text import search


def reindex(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    Evaluation, Export, SearchTerm, FilterValue = (
        apps.get_model("records", name)
        for name in ("Evaluation", "Export", "SearchTerm", "FilterValue")
    )
    SearchTerm.objects.all().delete()
    FilterValue.objects.all().delete()
    published = Evaluation.objects.exclude(position=None).order_by("position")
    for position, index in list(published.values_list("position", "export")):
        export = json.loads(bytes(Export.objects.values_list("body", flat=True).get(pk=index)))
        document, cited = export["document"], [source["slug"] for source in export["sources"]]
        terms = search.word_terms(export["id"], document)
        terms |= search.filter_terms(
            document, status=export["status"], kinds=search.kinds_in(document), sources=cited
        )
        SearchTerm.objects.bulk_create(SearchTerm(term=term, record_id=position) for term in terms)
        FilterValue.objects.bulk_create(
            [
                FilterValue(term=search.term(field, label), field=field, label=label)
                for field, label in search.filter_labels(document).items()
            ],
            ignore_conflicts=True,
        )


class Migration(migrations.Migration):
    dependencies = [("records", "0013_stories")]

    operations = [migrations.RunPython(reindex, migrations.RunPython.noop)]
