from django.contrib import admin
from django.urls import include, path

from config import health, metrics

urlpatterns = [
    path("healthz", health.page),
    path("metrics", metrics.page),
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("play.urls")),
    path("", include("decks.urls")),
]

handler400 = "config.errors.bad_request"
handler500 = "config.errors.server_error"
