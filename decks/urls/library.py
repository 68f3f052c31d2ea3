"""The routes for browsing decks."""

from django.urls import path

from decks.views.library import deck, draw, lists

urlpatterns = [
    path("", lists.home, name="home"),
    path("robots.txt", lists.robots, name="robots"),
    path("people/<str:name>/", lists.author, name="author"),
    path("decks/", lists.library, name="library"),
    path("decks/favourites/", lists.favourite_decks, name="favourites"),
    path("decks/<slug:deck_id>/", deck.deck_page, name="deck"),
    path("decks/<slug:deck_id>/draw/", draw.draw_page, name="draw"),
    path("decks/<slug:deck_id>/favourite/", deck.favourite, name="favourite"),
    path("decks/<slug:deck_id>/feature/", deck.feature, name="feature"),
]
