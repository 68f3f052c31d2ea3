from django.urls import path

from play.views import address, finding, games, groups, opening, reports, seats, setup, table

app_name = "play"
urlpatterns = [
    path("how-to-play/", opening.how, name="how"),
    path("practise/", opening.practise, name="practise"),
    path("games/", games.history, name="history"),
    path("games/<slug:key>/", games.recap, name="recap"),
    path("games/<slug:key>/share/", games.share, name="share_recap"),
    path("games/<slug:key>/withdraw/", games.withdraw, name="withdraw"),
    path("g/<slug:slug>/", groups.page, name="group"),
    path("g/<slug:slug>/meet/", groups.meet, name="meet"),
    path("g/<slug:slug>/settings/", groups.settings, name="group_settings"),
    path("r/", finding.find, name="join"),
    path("r/new/", opening.new, name="new"),
    path("r/<str:code>/", table.table, name="table"),
    path("r/<str:code>/screen/", table.screen, name="screen"),
    path("r/<str:code>/qr.svg", table.qr_code, name="qr"),
    path("r/<str:code>/setup/", setup.setup, name="setup"),
    path("r/<str:code>/cards/", setup.cards, name="cards"),
    path("r/<str:code>/top-up/", setup.top_up, name="top_up"),
    path("r/<str:code>/address/", address.choose, name="address"),
    path("r/<str:code>/close/", setup.close, name="close"),
    path("r/<str:code>/group/", groups.save, name="room_group"),
    path("r/<str:code>/report/", reports.choose, name="report"),
    path("r/<str:code>/seat/", seats.link, name="seat_link"),
    path("r/<str:code>/seat/<str:token>/", seats.claim, name="claim"),
]
