from django.urls import path

from decks.views import download

urlpatterns = [path("decks/<slug:deck_id>/download/", download.download, name="download")]
