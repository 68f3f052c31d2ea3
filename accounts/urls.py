from django.urls import include, path

from accounts.views import adult

ours = [
    path("adult/", adult.confirm, name="adult"),
]

urlpatterns = [
    path("accounts/", include((ours, "accounts"))),
    path("accounts/", include("allauth.urls")),
]
