from django.urls import include, path

urlpatterns = [
    path("", include("accounts.urls")),
    path("", include("play.urls")),
    path("", include("decks.urls")),
]
