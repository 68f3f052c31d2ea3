"""The routes of collections."""

from django.urls import path

from decks.views.collections import editing, reading, reviewing

urlpatterns = [
    path("collections/", reading.collection_list, name="collections"),
    path("collections/new/", editing.new_collection, name="new_collection"),
    path("collections/<slug:collection_id>/", reading.collection_page, name="collection"),
    path("collections/<slug:collection_id>/edit/", editing.edit_collection, name="edit_collection"),
    path("collections/<slug:collection_id>/download.zip", reading.download, name="download_collection"),
    path("moderate/collections/<int:number>/", reviewing.review_page, name="review_collection"),
]
