"""The API's routes."""

from django.urls import path, re_path

from decks.api import cards, changes, collections, decks, draft_cards, duplicates, library_cards, me, meta, suggestions
from decks.formats.writers import FORMATS

urlpatterns = [
    path("", meta.IndexView.as_view(), name="index"),
    path("decks/", decks.DeckListView.as_view(), name="decks"),
    path("decks/<slug:id>/", decks.DeckDetailView.as_view(), name="deck"),
    path("decks/<slug:id>/draft/", decks.DraftView.as_view(), name="draft"),
    path("decks/<slug:id>/draft/cards/", draft_cards.DraftCardListView.as_view(), name="draft_cards"),
    path("decks/<slug:id>/draft/cards/<slug:card>/", draft_cards.DraftCardView.as_view(), name="draft_card"),
    path("decks/<slug:id>/draft/duplicates/", duplicates.DuplicatesView.as_view(), name="duplicates"),
    path("decks/<slug:id>/versions/", decks.VersionListView.as_view(), name="versions"),
    path("decks/<slug:id>/suggestions/", suggestions.SuggestionListView.as_view(), name="suggestions"),
    path("decks/<slug:id>/draw/", cards.DrawView.as_view(), name="draw"),
    *(path(f"decks/<slug:id>/export.{to}", cards.export_view_for(to).as_view(), name=f"export.{to}") for to in FORMATS),
    path("cards/", library_cards.CardListView.as_view(), name="cards"),
    path("collections/", collections.CollectionListView.as_view(), name="collections"),
    path("collections/<slug:collection_id>/", collections.CollectionDetailView.as_view(), name="collection"),
    path("me/", me.MeView.as_view(), name="me"),
    path("changes/", changes.ChangeListView.as_view(), name="changes"),
    path("pack.schema.json", meta.PackSchemaView.as_view(), name="pack_schema"),
    path("schema/", meta.SchemaView.as_view(), name="schema"),
    path("docs/", meta.docs, name="docs"),
    re_path(r"^.*$", meta.NotFoundView.as_view()),
]
