from django.urls import path

from records.web.tallies import views

urlpatterns = [
    path("desk/tallies", views.new, name="new_tally"),
    path("desk/tallies/<slug:tally_id>", views.resume, name="tally"),
    path("desk/tallies/<slug:tally_id>/columns", views.columns, name="tally_columns"),
    path("desk/tallies/<slug:tally_id>/meanings", views.meanings, name="tally_meanings"),
    path("desk/tallies/<slug:tally_id>/threshold", views.threshold, name="tally_threshold"),
    path("desk/tallies/<slug:tally_id>/rows", views.rows, name="tally_rows"),
    path("desk/tallies/<slug:tally_id>/counts", views.preview, name="tally_preview"),
    path("desk/tallies/<slug:tally_id>/mapping.json", views.mapping, name="tally_mapping"),
    path("desk/tallies/<slug:tally_id>/delete", views.abandon, name="abandon_tally"),
]
