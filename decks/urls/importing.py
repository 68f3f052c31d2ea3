from django.urls import URLPattern, path

from decks.views.importing import pages

urlpatterns: list[URLPattern] = [
    path("decks/import/", pages.start, name="import"),
    path("decks/import/<slug:token>/", pages.preview, name="preview"),
]
