"""The routes for editing, publishing, sharing and copying decks."""

from django.urls import URLPattern, path

from decks.views.collaboration import copying, following, inbox, sharing
from decks.views.editor import bulk_actions, card_edits, history, my_decks, publish, sheet

urlpatterns: list[URLPattern] = [
    path("decks/new/", my_decks.new_deck, name="new"),
    path("decks/mine/", my_decks.my_decks, name="mine"),
    path("decks/mine/bin/", my_decks.destroy_or_unbin, name="unbin"),
    path("decks/mine/invitations/", sharing.answer_invitation, name="answer_invitation"),
    path("decks/<slug:deck_id>/delete/", my_decks.delete_deck, name="delete"),
    path("decks/<slug:deck_id>/details/", my_decks.details, name="details"),
    path("decks/<slug:deck_id>/edit/", sheet.edit, name="edit"),
    path("decks/<slug:deck_id>/edit/health/", sheet.health_panel, name="health"),
    path("decks/<slug:deck_id>/edit/tags/", sheet.tag_row, name="tag_row"),
    path("decks/<slug:deck_id>/edit/selected/", bulk_actions.bulk_action, name="selected"),
    path("decks/<slug:deck_id>/edit/save/", card_edits.save, name="save"),
    path("decks/<slug:deck_id>/edit/add/", card_edits.add_list, name="add"),
    path("decks/<slug:deck_id>/edit/card/", card_edits.edit_card, name="edit_card"),
    path("decks/<slug:deck_id>/publish/", publish.publish, name="publish"),
    path("decks/<slug:deck_id>/history/", history.history, name="history"),
    path("decks/<slug:deck_id>/history/restore/", history.restore, name="restore"),
    path("decks/<slug:deck_id>/sharing/", sharing.sharing, name="sharing"),
    path("decks/<slug:deck_id>/inbox/", inbox.inbox, name="inbox"),
    path("decks/<slug:deck_id>/source/", following.source, name="source"),
    path("decks/<slug:deck_id>/suggest/", inbox.suggest, name="suggest"),
    path("decks/<slug:deck_id>/fork/", copying.fork, name="fork"),
    path("decks/<slug:deck_id>/gather/", copying.copy_cards, name="gather"),
    path("decks/<slug:deck_id>/add-to-deck/", copying.add_to_deck, name="add_to_deck"),
    path("invitations/<slug:token>/", sharing.invitation, name="invitation"),
    path("collect/<slug:token>/", inbox.collect, name="collect"),
]
