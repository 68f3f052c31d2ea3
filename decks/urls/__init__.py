from django.urls import include, path

from decks.urls import authoring, exporting, importing, library, moderation

# The library comes last, since `decks/<id>/` would swallow `decks/new/`.
pages = [
    *authoring.urlpatterns,
    *exporting.urlpatterns,
    *importing.urlpatterns,
    *moderation.urlpatterns,
    *library.urlpatterns,
]

urlpatterns = [
    path("", include((pages, "decks"))),
    path("api/v1/", include(("decks.api.urls", "api"))),
]
