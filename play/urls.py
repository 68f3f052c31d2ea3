"""The URLs of rooms, groups and finished games."""

from django.urls import path

from play.views import by_turns, striking, table
from play.views.results import character, game_list, kept_cards, recap, together
from play.views.rooms import address, create, groups, joining, reports, seat_links, setup
from play.views.social import evenings, group_page, invitations, members, rematch, series

app_name = "play"
urlpatterns = [
    path("how-to-play/", create.how_to_play, name="how"),
    path("practise/", create.practise, name="practise"),
    path("character/", character.pick, name="pick_character"),
    path("games/", game_list.my_games, name="history"),
    path("games/<slug:key>/", recap.recap, name="recap"),
    path("games/<slug:key>/share/", recap.share, name="share_recap"),
    path("games/<slug:key>/withdraw/", recap.withdraw, name="withdraw"),
    path("games/<slug:key>/cards/", kept_cards.keep, name="keep_cards"),
    path("g/<slug:slug>/cards/", kept_cards.group_cards, name="group_cards"),
    path("games/<slug:key>/rematch/", rematch.rematch, name="rematch"),
    path("games/<slug:key>/with/<int:number>/", together.record, name="together"),
    path("invitations/", invitations.own, name="invitations"),
    path("groups/", group_page.my_groups, name="groups"),
    path("groups/new/", group_page.new_group, name="new_group"),
    path("groups/<int:group_id>/", group_page.own_group, name="own_group"),
    path("g/<slug:slug>/", group_page.detail, name="group"),
    path("games/<slug:key>/strike/", striking.in_recap, name="strike_recap"),
    path("g/<slug:slug>/meet/", groups.meet, name="meet"),
    path("g/<slug:slug>/settings/", groups.group_settings, name="group_settings"),
    path("g/<slug:slug>/join/", members.join, name="join_group"),
    path("g/<slug:slug>/leave/", members.leave, name="leave_group"),
    path("g/<slug:slug>/members/", members.manage, name="members"),
    path("g/<slug:slug>/claim/", members.claim, name="claim_row"),
    path("g/<slug:slug>/invite/", invitations.to_group, name="invite_to_group"),
    path("g/<slug:slug>/evening/", evenings.plan, name="evening"),
    path("g/<slug:slug>/evening.ics", evenings.calendar, name="calendar"),
    path("g/<slug:slug>/reply/", evenings.reply, name="reply"),
    path("g/<slug:slug>/turns/", series.run, name="series"),
    path("g/<slug:slug>/take-part/", series.take_part, name="take_part"),
    path("r/", joining.find, name="join"),
    path("r/new/", create.new_room, name="new"),
    path("r/<str:code>/", table.table, name="table"),
    path("r/<str:code>/screen/", table.screen, name="screen"),
    path("r/<str:code>/missed/", by_turns.missed, name="missed"),
    path("r/<str:code>/qr.svg", table.qr_code, name="qr"),
    path("r/<str:code>/setup/", setup.setup, name="setup"),
    path("r/<str:code>/cards/", setup.cards, name="cards"),
    path("r/<str:code>/top-up/", setup.top_up, name="top_up"),
    path("r/<str:code>/address/", address.choose, name="address"),
    path("r/<str:code>/close/", setup.close, name="close"),
    path("r/<str:code>/group/", groups.save_as_group, name="room_group"),
    path("r/<str:code>/invite/", invitations.to_room, name="invite_to_room"),
    path("r/<str:code>/strike/", striking.in_room, name="strike"),
    path("r/<str:code>/report/", reports.choose, name="report"),
    path("r/<str:code>/seat/", seat_links.create_link, name="seat_link"),
    path("r/<str:code>/seat/<str:token>/", seat_links.claim, name="claim"),
]
