from django.urls import path

from play.views import opening, seats, setup, table

app_name = "play"
urlpatterns = [
    path("how-to-play/", opening.how, name="how"),
    path("practise/", opening.practise, name="practise"),
    path("r/", table.find, name="join"),
    path("r/new/", opening.new, name="new"),
    path("r/<str:code>/", table.table, name="table"),
    path("r/<str:code>/screen/", table.screen, name="screen"),
    path("r/<str:code>/qr.svg", table.qr_code, name="qr"),
    path("r/<str:code>/setup/", setup.setup, name="setup"),
    path("r/<str:code>/cards/", setup.cards, name="cards"),
    path("r/<str:code>/top-up/", setup.top_up, name="top_up"),
    path("r/<str:code>/close/", setup.close, name="close"),
    path("r/<str:code>/seat/", seats.link, name="seat_link"),
    path("r/<str:code>/seat/<str:token>/", seats.claim, name="claim"),
]
