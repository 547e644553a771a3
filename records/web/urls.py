from django.urls import include, path

urlpatterns = [
    # Before the desk, which would take "new" for an evaluation's id.
    path("", include("records.web.drafting.urls")),
    path("", include("records.web.public.urls")),
    path("", include("records.web.desk.urls")),
    path("", include("records.web.people.urls")),
    path("", include("records.web.tallies.urls")),
]
