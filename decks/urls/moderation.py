from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [
    path("report/", RedirectView.as_view(url="/"), name="report"),
    path("moderate/", RedirectView.as_view(url="/"), name="queue"),
]
