from django.urls import path, re_path

from decks.api import about, cards, decks, feed
from decks.formats.writers import FORMATS

urlpatterns = [
    path("", about.Index.as_view(), name="index"),
    path("decks/", decks.Decks.as_view(), name="decks"),
    path("decks/<slug:id>/", decks.OneDeck.as_view(), name="deck"),
    path("decks/<slug:id>/draft/", decks.Draft.as_view(), name="draft"),
    path("decks/<slug:id>/versions/", decks.Versions.as_view(), name="versions"),
    path("decks/<slug:id>/draw/", cards.Draw.as_view(), name="draw"),
    *(path(f"decks/<slug:id>/export.{to}", cards.export_as(to).as_view(), name=f"export.{to}") for to in FORMATS),
    path("changes/", feed.Changes.as_view(), name="changes"),
    path("pack.schema.json", about.PackSchema.as_view(), name="pack_schema"),
    path("schema/", about.Schema.as_view(), name="schema"),
    path("docs/", about.docs, name="docs"),
    re_path(r"^.*$", about.Nowhere.as_view()),
]
