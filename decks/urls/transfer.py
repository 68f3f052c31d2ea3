"""The routes for importing and downloading decks."""

from django.urls import URLPattern, path

from decks.views.transfer import download, importing

urlpatterns: list[URLPattern] = [
    path("decks/<slug:deck_id>/download/", download.download, name="download"),
    path("decks/import/", importing.upload_page, name="import"),
    path("decks/import/<slug:token>/", importing.preview_page, name="preview"),
]
