"""The routes of the deck pages and the API."""

from django.urls import include, path

from decks.urls import collections, editor, library, moderation, similarity, transfer, translations

# The library comes last, since `decks/<id>/` would also match `decks/new/`.
pages = [
    *editor.urlpatterns,
    *similarity.urlpatterns,
    *transfer.urlpatterns,
    *translations.urlpatterns,
    *moderation.urlpatterns,
    *collections.urlpatterns,
    *library.urlpatterns,
]

urlpatterns = [
    path("", include((pages, "decks"))),
    path("api/v1/", include(("decks.api.urls", "api"))),
]
