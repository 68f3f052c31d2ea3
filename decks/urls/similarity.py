"""The routes of Tidy up and More like this."""

from django.urls import URLPattern, path

from decks.views.similarity import more_like_this, tidy_up

urlpatterns: list[URLPattern] = [
    path("decks/mine/tidy/", tidy_up.tidy_up, name="tidy_all"),
    path("decks/<slug:deck_id>/tidy/", tidy_up.tidy_up, name="tidy"),
    path("decks/<slug:deck_id>/more-like-this/", more_like_this.more_like_this, name="more_like_this"),
]
