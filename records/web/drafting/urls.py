from django.urls import path

from records.web.drafting import calculator, drafts, starts

urlpatterns = [
    path("calculator", calculator.calculator, name="calculator"),
    path("desk/evaluations/new", drafts.new, name="new_evaluation"),
    path("desk/evaluations/import", starts.import_document, name="import_evaluation"),
    path("desk/evaluations/<slug:evaluation_id>/edit", drafts.edit, name="edit_evaluation"),
    path("desk/evaluations/<slug:evaluation_id>/copy", starts.copy, name="copy_evaluation"),
    path(
        "desk/evaluations/<slug:evaluation_id>/counted", starts.start_counted, name="start_counted"
    ),
    path("desk/examples/<slug:name>", starts.add_example, name="add_example"),
]
