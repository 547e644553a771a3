from django.urls import include, path

from dnwm.http import errors, health
from records.api.reference import reference

urlpatterns = [
    path("api/v1/", include("records.api.urls")),
    path("api", reference, name="api_reference"),
    path("healthz", health.healthz, name="healthz"),
    path("", include("records.web.urls")),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
