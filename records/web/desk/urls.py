from django.urls import include, path

from records.web.desk import (
    changelog,
    evaluations,
    home,
    notices,
    publisher,
    redaction,
    reports,
    review,
    sources,
    status,
)

evaluation = [
    path("check", review.check, name="check_evaluation"),
    path("review", review.read, name="review_evaluation"),
    path("release", review.release, name="release_evaluation"),
    path("discard", review.discard, name="discard_evaluation"),
    path("note", notices.add_note, name="add_note"),
    path("withdraw", notices.withdraw, name="withdraw_record"),
    path("confirm", notices.confirm, name="confirm_record"),
    path("redact", redaction.redact_evaluation, name="redact_evaluation"),
    path("log", changelog.change_log, name="evaluation_log"),
    path("log.csv", changelog.download, name="evaluation_log_csv"),
]

urlpatterns = [
    path("desk", home.desk, name="desk"),
    path("desk/status", status.site_status, name="site_status"),
    path("desk/jobs/<int:job_id>/retry", home.retry_job, name="retry_job"),
    path("desk/evaluations", evaluations.evaluation_list, name="evaluations"),
    path("desk/evaluations/<slug:evaluation_id>", evaluations.evaluation_detail, name="evaluation"),
    path("desk/evaluations/<slug:evaluation_id>/", include(evaluation)),
    path("desk/changed-sources", notices.confirm_many, name="confirm_records"),
    path("desk/log", changelog.change_log, name="change_log"),
    path("desk/log.csv", changelog.download, name="change_log_csv"),
    path("desk/publisher", publisher.publisher_details, name="publisher"),
    path("desk/publisher/regenerate", publisher.regenerate_exports, name="regenerate_exports"),
    path("desk/publisher/keep", publisher.keep_exports, name="keep_exports"),
    path("desk/sources", sources.source_list, name="sources"),
    path("desk/new-source", sources.add_source, name="add_source"),
    path("desk/sources/<slug:slug>", sources.source_detail, name="source"),
    path("desk/sources/<slug:slug>/progress", sources.progress, name="source_progress"),
    path("desk/sources/<slug:slug>/correct", sources.correct_source, name="correct_source"),
    path("desk/sources/<slug:slug>/redact", redaction.redact_source, name="redact_source"),
    path("desk/reports", reports.queue, name="reports"),
    path("desk/reports/new", reports.enter, name="enter_report"),
    path("desk/reports/<slug:reference>", reports.report_detail, name="report"),
    path("desk/reports/<slug:reference>/erase", reports.erase_contact, name="erase_contact"),
]
