"""The root URL configuration."""

from django.contrib import admin
from django.urls import include, path

from config.server import health, metrics

urlpatterns = [
    path("healthz", health.healthz),
    path("metrics", metrics.metrics_view),
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("play.urls")),
    path("", include("decks.urls")),
]

handler400 = "config.error_views.bad_request"
handler500 = "config.error_views.server_error"
