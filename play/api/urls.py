"""The routes of rooms, games and groups under /api/v1/."""

from django.urls import path

from play.api import games, groups, rooms

app_name = "play_api"
urlpatterns = [
    path("rooms/", rooms.RoomListView.as_view(), name="rooms"),
    path("rooms/<slug:code>/", rooms.RoomDetailView.as_view(), name="room"),
    path("games/", games.GameListView.as_view(), name="games"),
    path("games/<slug:key>/", games.GameDetailView.as_view(), name="game"),
    path("groups/", groups.GroupListView.as_view(), name="groups"),
    path("groups/<slug:slug>/", groups.GroupDetailView.as_view(), name="group"),
]
