"""The routes of the pages of webhooks."""

from django.urls import path

from webhooks import views

app_name = "webhooks"
urlpatterns = [
    path("", views.webhook_list, name="list"),
    path("<slug:webhook_id>/", views.webhook_detail, name="detail"),
    path("<slug:webhook_id>/test/", views.send_test, name="test"),
    path("<slug:webhook_id>/remove/", views.remove, name="remove"),
]
