from django.urls import path, register_converter
from django.urls.converters import IntConverter

from records.api.views import (
    calculator,
    changelog,
    datasets,
    editorial,
    evaluations,
    jobs,
    ledger,
    records,
    reports,
    schemas,
    sources,
    tallies,
)


class Number(IntConverter):
    """Small enough for any database to be asked about."""

    regex = "[0-9]{1,15}"


register_converter(Number, "number")

app_name = "api"

# The busiest come first, because Django tries them in order.
urlpatterns = [
    path("records", records.Records.as_view(), name="records"),
    path("records/<str:id>.csv", datasets.RecordCsv.as_view(), name="record_csv"),
    path("records/<str:id>", records.Record.as_view(), name="record"),
    path("records/<str:id>/editions/<number:n>", records.Edition.as_view(), name="edition"),
    path("records/<str:id>/reports", reports.Send.as_view(), name="record_reports"),
    path("dataset.jsonl", datasets.JsonLines.as_view(), name="dataset_jsonl"),
    path("dataset.csv", datasets.Csv.as_view(), name="dataset_csv"),
    path("calculate", calculator.Calculate.as_view(), name="calculate"),
    path("changes", ledger.Changes.as_view(), name="changes"),
    path("changes/<number:index>/export", ledger.ChangeExport.as_view(), name="change_export"),
    path("ledger/checkpoint", ledger.Checkpoint.as_view(), name="checkpoint"),
    path("ledger/key", ledger.Key.as_view(), name="key"),
    path("ledger/inclusion", ledger.Inclusion.as_view(), name="inclusion"),
    path("ledger/consistency", ledger.Consistency.as_view(), name="consistency"),
    path("sources", sources.Sources.as_view(), name="sources"),
    path("sources/<str:slug>", sources.Source.as_view(), name="source"),
    path("sources/<str:slug>/reviews", sources.Reviews.as_view(), name="source_reviews"),
    path("sources/<str:slug>/redact", sources.Redact.as_view(), name="source_redact"),
    path("schema", schemas.OpenApi.as_view(), name="schema"),
    path("document.schema.json", schemas.Document.as_view(), name="document_schema"),
    path("export.schema.json", schemas.Export.as_view(), name="export_schema"),
    path("evaluations", evaluations.Evaluations.as_view(), name="evaluations"),
    path("evaluations/<str:id>", evaluations.OneEvaluation.as_view(), name="evaluation"),
    path(
        "evaluations/<str:id>/revisions/<number:n>", evaluations.Revision.as_view(), name="revision"
    ),
    path("evaluations/<str:id>/log", changelog.EvaluationLog.as_view(), name="evaluation_log"),
    path("evaluations/<str:id>/submit", editorial.Submit.as_view(), name="submit"),
    path("evaluations/<str:id>/approve", editorial.Approve.as_view(), name="approve"),
    path("evaluations/<str:id>/return", editorial.Return.as_view(), name="return"),
    path("evaluations/<str:id>/discard", editorial.Discard.as_view(), name="discard"),
    path("evaluations/<str:id>/notes", editorial.Notes.as_view(), name="notes"),
    path("evaluations/<str:id>/withdraw", editorial.Withdraw.as_view(), name="withdraw"),
    path("evaluations/<str:id>/redact/preview", editorial.Preview.as_view(), name="redact_preview"),
    path("evaluations/<str:id>/redact", editorial.Redact.as_view(), name="redact"),
    path("evaluations/<str:id>/confirm", editorial.Confirm.as_view(), name="confirm"),
    path("evaluations/<str:id>/reports", reports.Enter.as_view(), name="enter_report"),
    path("unconfirmed", editorial.Unconfirmed.as_view(), name="unconfirmed"),
    path("unconfirmed/confirm", editorial.ConfirmMany.as_view(), name="confirm_many"),
    path("reports", reports.Reports.as_view(), name="reports"),
    path("reports/<str:reference>", reports.Report.as_view(), name="report"),
    path("reports/<str:reference>/close", reports.Close.as_view(), name="close_report"),
    path("reports/<str:reference>/contact", reports.Contact.as_view(), name="report_contact"),
    path("tallies", tallies.Tallies.as_view(), name="tallies"),
    path("tallies/<str:id>", tallies.OneTally.as_view(), name="tally"),
    path("jobs", jobs.Jobs.as_view(), name="jobs"),
    path("jobs/<number:job>", jobs.Job.as_view(), name="job"),
    path("jobs/<number:job>/retry", jobs.Retry.as_view(), name="retry_job"),
    path("log", changelog.SiteLog.as_view(), name="log"),
]
