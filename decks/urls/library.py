"""The routes for browsing decks."""

from django.urls import path

from decks.views.library import cover_picture, deck, draw, embed, lists

urlpatterns = [
    path("", lists.home, name="home"),
    path("robots.txt", lists.robots, name="robots"),
    path("oembed/", embed.oembed, name="oembed"),
    path("people/<str:name>/", lists.author, name="author"),
    path("decks/", lists.library, name="library"),
    path("decks/favourites/", lists.favourite_decks, name="favourites"),
    path("decks/<slug:deck_id>/", deck.deck_page, name="deck"),
    path("decks/<slug:deck_id>/cover.png", cover_picture.cover_picture, name="cover"),
    path("decks/<slug:deck_id>/draw/", draw.draw_page, name="draw"),
    path("decks/<slug:deck_id>/embed/", embed.embed_page, name="embed"),
    path("decks/<slug:deck_id>/favourite/", deck.favourite, name="favourite"),
    path("decks/<slug:deck_id>/feature/", deck.feature, name="feature"),
]
