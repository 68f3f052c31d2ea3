"""The URLs of rooms, groups and finished games."""

from django.urls import path

from play.views import table
from play.views.results import game_list, recap
from play.views.rooms import address, create, groups, joining, reports, seat_links, setup

app_name = "play"
urlpatterns = [
    path("how-to-play/", create.how_to_play, name="how"),
    path("practise/", create.practise, name="practise"),
    path("games/", game_list.my_games, name="history"),
    path("games/<slug:key>/", recap.recap, name="recap"),
    path("games/<slug:key>/share/", recap.share, name="share_recap"),
    path("games/<slug:key>/withdraw/", recap.withdraw, name="withdraw"),
    path("g/<slug:slug>/", groups.detail, name="group"),
    path("g/<slug:slug>/meet/", groups.meet, name="meet"),
    path("g/<slug:slug>/settings/", groups.group_settings, name="group_settings"),
    path("r/", joining.find, name="join"),
    path("r/new/", create.new_room, name="new"),
    path("r/<str:code>/", table.table, name="table"),
    path("r/<str:code>/screen/", table.screen, name="screen"),
    path("r/<str:code>/qr.svg", table.qr_code, name="qr"),
    path("r/<str:code>/setup/", setup.setup, name="setup"),
    path("r/<str:code>/cards/", setup.cards, name="cards"),
    path("r/<str:code>/top-up/", setup.top_up, name="top_up"),
    path("r/<str:code>/address/", address.choose, name="address"),
    path("r/<str:code>/close/", setup.close, name="close"),
    path("r/<str:code>/group/", groups.save_as_group, name="room_group"),
    path("r/<str:code>/report/", reports.choose, name="report"),
    path("r/<str:code>/seat/", seat_links.create_link, name="seat_link"),
    path("r/<str:code>/seat/<str:token>/", seat_links.claim, name="claim"),
]
