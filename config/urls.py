"""The root URL configuration."""

from django.contrib import admin
from django.urls import include, path

from config.server import health, metrics
from jobs import views as jobs

urlpatterns = [
    path("healthz", health.healthz),
    path("metrics", metrics.metrics_view),
    path("jobs/<uuid:job_id>/", jobs.progress, name="job_progress"),
    path("admin/", admin.site.urls),
    path("accounts/", include("config.administration.urls")),
    path("accounts/webhooks/", include("webhooks.urls")),
    path("api/v1/", include(("webhooks.api", "webhooks_api"))),
    path("", include("accounts.urls")),
    path("", include("play.urls")),
    path("api/v1/", include("play.api.urls")),
    path("", include("decks.urls")),
]

handler400 = "config.error_views.bad_request"
handler500 = "config.error_views.server_error"
