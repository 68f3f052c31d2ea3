"""The routes for translating decks."""

from django.urls import URLPattern, path

from decks.views.translations import choosing, writing

urlpatterns: list[URLPattern] = [
    path("decks/<slug:deck_id>/translate/", choosing.start, name="translate"),
    path("decks/<slug:deck_id>/translations/", choosing.offers, name="translations"),
    path("decks/<slug:deck_id>/translation/", writing.translation, name="translation"),
    path("decks/<slug:deck_id>/translation/save/", writing.save, name="save_translation"),
    path("decks/<slug:deck_id>/translation/sheet/", writing.sheet, name="translation_sheet"),
]
