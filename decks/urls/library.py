from django.urls import path

from decks.views import deck, draw, library

urlpatterns = [
    path("", library.home, name="home"),
    path("robots.txt", library.robots, name="robots"),
    path("people/<str:name>/", library.author, name="author"),
    path("decks/", library.library, name="library"),
    path("decks/favourites/", library.favourite_decks, name="favourites"),
    path("decks/<slug:deck_id>/", deck.deck_page, name="deck"),
    path("decks/<slug:deck_id>/draw/", draw.draw_page, name="draw"),
    path("decks/<slug:deck_id>/favourite/", deck.favourite, name="favourite"),
    path("decks/<slug:deck_id>/feature/", deck.feature, name="feature"),
]
