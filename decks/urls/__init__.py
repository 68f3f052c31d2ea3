"""The routes of the deck pages and the API."""

from django.urls import include, path

from decks.urls import editor, library, moderation, transfer

# The library comes last, since `decks/<id>/` would also match `decks/new/`.
pages = [
    *editor.urlpatterns,
    *transfer.urlpatterns,
    *moderation.urlpatterns,
    *library.urlpatterns,
]

urlpatterns = [
    path("", include((pages, "decks"))),
    path("api/v1/", include(("decks.api.urls", "api"))),
]
