from django.urls import URLPattern, path

from decks.views import card_edits, copies, editor, history, inbox, publish, sharing, shelf

urlpatterns: list[URLPattern] = [
    path("decks/new/", shelf.new_deck, name="new"),
    path("decks/mine/", shelf.my_decks, name="mine"),
    path("decks/mine/bin/", shelf.empty_or_restore, name="unbin"),
    path("decks/mine/invitations/", sharing.answer_invitation, name="answer_invitation"),
    path("decks/<slug:deck_id>/delete/", shelf.delete_deck, name="delete"),
    path("decks/<slug:deck_id>/details/", shelf.details, name="details"),
    path("decks/<slug:deck_id>/edit/", editor.edit, name="edit"),
    path("decks/<slug:deck_id>/edit/health/", editor.health_panel, name="health"),
    path("decks/<slug:deck_id>/edit/selected/", editor.act_on_selected, name="selected"),
    path("decks/<slug:deck_id>/edit/save/", card_edits.save, name="save"),
    path("decks/<slug:deck_id>/edit/add/", card_edits.add_list, name="add"),
    path("decks/<slug:deck_id>/edit/card/", card_edits.edit_card, name="edit_card"),
    path("decks/<slug:deck_id>/publish/", publish.publish, name="publish"),
    path("decks/<slug:deck_id>/history/", history.history, name="history"),
    path("decks/<slug:deck_id>/history/restore/", history.restore, name="restore"),
    path("decks/<slug:deck_id>/sharing/", sharing.sharing, name="sharing"),
    path("decks/<slug:deck_id>/inbox/", inbox.inbox, name="inbox"),
    path("decks/<slug:deck_id>/suggest/", inbox.suggest, name="suggest"),
    path("decks/<slug:deck_id>/fork/", copies.fork, name="fork"),
    path("decks/<slug:deck_id>/gather/", copies.gather, name="gather"),
    path("invitations/<slug:token>/", sharing.invitation, name="invitation"),
    path("collect/<slug:token>/", inbox.collect, name="collect"),
]
