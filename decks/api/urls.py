"""The API's routes."""

from django.urls import path, re_path

from decks.api import cards, changes, decks, meta
from decks.formats.writers import FORMATS

urlpatterns = [
    path("", meta.IndexView.as_view(), name="index"),
    path("decks/", decks.DeckListView.as_view(), name="decks"),
    path("decks/<slug:id>/", decks.DeckDetailView.as_view(), name="deck"),
    path("decks/<slug:id>/draft/", decks.DraftView.as_view(), name="draft"),
    path("decks/<slug:id>/versions/", decks.VersionListView.as_view(), name="versions"),
    path("decks/<slug:id>/draw/", cards.DrawView.as_view(), name="draw"),
    *(path(f"decks/<slug:id>/export.{to}", cards.export_view_for(to).as_view(), name=f"export.{to}") for to in FORMATS),
    path("changes/", changes.ChangeListView.as_view(), name="changes"),
    path("pack.schema.json", meta.PackSchemaView.as_view(), name="pack_schema"),
    path("schema/", meta.SchemaView.as_view(), name="schema"),
    path("docs/", meta.docs, name="docs"),
    re_path(r"^.*$", meta.NotFoundView.as_view()),
]
