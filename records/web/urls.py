from django.urls import include, path

urlpatterns = [
    path("", include("records.web.desk.urls")),
    path("", include("records.web.people.urls")),
]
