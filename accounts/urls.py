from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from accounts import languages
from accounts.views import adult, confirmation, entrance, own, people, tokens

ours = [
    path("", own.profile, name="profile"),
    path("adult/", adult.confirm, name="adult"),
    path("security/", own.security, name="security"),
    path("security/sign-out-elsewhere/", own.sign_out_elsewhere, name="sign_out_elsewhere"),
    path("notices/", own.notices, name="notices"),
    path("data/", own.data, name="data"),
    path("data/download/", own.download, name="download"),
    path("tokens/", tokens.page, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_token"),
    path("people/", people.everyone, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("invitations/", people.invite, name="invitations"),
    path("invitations/<int:pk>/withdraw/", people.withdraw, name="withdraw_invitation"),
    path("invitation/", entrance.held_invitation, name="held_invitation"),
    path("invitation/<slug:secret>/", entrance.invitation, name="invitation"),
]
in_front_of_allauth: list[URLPattern | URLResolver] = [
    path("password/reset/", entrance.reset_password),
    path("email/", entrance.email),
    path("confirm-email/", confirmation.waiting),
    path("confirm-email/<str:key>/", confirmation.confirm),
    path("2fa/totp/activate/", entrance.activate_totp),
    path("oidc/sso/", include("accounts.views.provider" if settings.PARLOUR_OIDC_URL else [])),
]

urlpatterns = [
    path("language/", languages.switch, name="set_language"),
    path("accounts/", include((ours, "accounts"))),
    path("accounts/", include(in_front_of_allauth)),
    path("accounts/", include("allauth.urls")),
]
