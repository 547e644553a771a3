from django.urls import path, register_converter
from django.urls.converters import IntConverter
from rest_framework.routers import SimpleRouter

from records.api.views import (
    calculator,
    changelog,
    corrections,
    datasets,
    editorial,
    evaluations,
    jobs,
    ledger,
    publisher,
    records,
    reports,
    schemas,
    sources,
    stories,
    tallies,
    threads,
)


class Number(IntConverter):
    """Small enough for any database to be asked about."""

    regex = "[0-9]{1,15}"


register_converter(Number, "number")

router = SimpleRouter(trailing_slash=False, use_regex_path=False)
router.register("calculate", calculator.CalculatorViewSet, "calculator")
router.register("sources", sources.SourceViewSet, "source")
router.register("records", reports.PublicReportViewSet, "record")
router.register("evaluations", evaluations.EvaluationViewSet, "evaluation")
router.register("evaluations", editorial.EditorialViewSet, "editorial")
router.register("evaluations", threads.ThreadViewSet, "thread")
router.register("evaluations", changelog.EvaluationLogViewSet, "changelog")
router.register("evaluations", reports.StaffReportViewSet, "staff")
router.register("unconfirmed", editorial.UnconfirmedViewSet, "unconfirmed")
router.register("evaluations", stories.StoriesViewSet, "used")
router.register("unchecked", stories.UncheckedViewSet, "unchecked")
router.register("reports", reports.ReportViewSet, "report")
router.register("tallies", tallies.TallyViewSet, "tally")
router.register("jobs", jobs.JobViewSet, "job")
router.register("log", changelog.LogViewSet, "log")

app_name = "api"

# The busiest come first, because Django tries them in order.
urlpatterns = [
    path("records", records.RecordList.as_view(), name="records"),
    path("records/<str:id>.csv", datasets.RecordCsv.as_view(), name="record_csv"),
    path("records/<str:id>", records.RecordDetail.as_view(), name="record"),
    path("records/<str:id>/editions/<number:n>", records.EditionDetail.as_view(), name="edition"),
    path("records/<str:id>/findings", records.Findings.as_view(), name="findings"),
    path("dataset.jsonl", datasets.JsonLines.as_view(), name="dataset_jsonl"),
    path("dataset.csv", datasets.Csv.as_view(), name="dataset_csv"),
    path("corrections", corrections.NoticeList.as_view(), name="corrections"),
    path("corrections.csv", corrections.NoticeCsv.as_view(), name="corrections_csv"),
    path("changes", ledger.Changes.as_view(), name="changes"),
    path("changes/<number:index>/export", ledger.ChangeExport.as_view(), name="change_export"),
    path("ledger/checkpoint", ledger.Checkpoint.as_view(), name="checkpoint"),
    path("ledger/key", ledger.Key.as_view(), name="key"),
    path("ledger/inclusion", ledger.Inclusion.as_view(), name="inclusion"),
    path("ledger/consistency", ledger.Consistency.as_view(), name="consistency"),
    path("schema", schemas.OpenApi.as_view(), name="schema"),
    path("document.schema.json", schemas.DocumentSchema.as_view(), name="document_schema"),
    path("export.schema.json", schemas.ExportSchema.as_view(), name="export_schema"),
    path(
        "publisher",
        publisher.PublisherViewSet.as_view({"get": "retrieve", "put": "update"}),
        name="publisher",
    ),
    path(
        "publisher/redact",
        publisher.PublisherViewSet.as_view({"post": "redact"}),
        name="publisher_redact",
    ),
    path(
        "publisher/redact/preview",
        publisher.PublisherViewSet.as_view({"post": "redact_preview"}),
        name="publisher_redact_preview",
    ),
    *router.urls,
]
