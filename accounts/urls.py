"""The routes of accounts: ours first, then allauth's."""

from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path, re_path

from accounts import languages
from accounts.models import SitePage
from accounts.views import (
    account,
    admin,
    adult,
    email_confirmation,
    invitations,
    notifications,
    push,
    signup,
    site,
    tokens,
)

own_patterns = [
    path("", account.profile, name="profile"),
    path("adult/", adult.confirm, name="adult"),
    path("security/", account.security, name="security"),
    path("security/sign-out-elsewhere/", account.sign_out_elsewhere, name="sign_out_elsewhere"),
    path("notices/", account.notices, name="notices"),
    path("notifications/", notifications.choices, name="notifications"),
    path("push/", push.subscription, name="push"),
    path("push/stop/", push.stop_here, name="stop_push"),
    path("push/stop-elsewhere/", push.stop_elsewhere, name="stop_push_elsewhere"),
    path("unsubscribe/<str:token>/", notifications.unsubscribe, name="unsubscribe"),
    path("data/", account.data, name="data"),
    path("data/download/", account.download, name="download"),
    path("data/deleting/", account.leaving, name="leaving"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_token"),
    path("people/", admin.user_list, name="people"),
    path("people/<int:pk>/", admin.user_detail, name="person"),
    path("invitations/", invitations.invite, name="invitations"),
    path("invitations/<int:pk>/withdraw/", invitations.withdraw, name="withdraw_invitation"),
    path("invitation/", signup.held_invitation, name="held_invitation"),
    path("invitation/<slug:secret>/", signup.invitation, name="invitation"),
]
site_patterns = [
    *(path(f"{kind}/", site.page, {"kind": kind}, name=kind) for kind in SitePage.Kind.values),
    path("site/manifest.webmanifest", site.manifest, name="manifest"),
    path("site/<slug:picture>.png", site.picture, name="picture"),
    re_path(r"^site/(?P<colour>[0-9a-f]{6})\.css\Z", site.stylesheet, name="stylesheet"),
]
in_front_of_allauth: list[URLPattern | URLResolver] = [
    path("password/reset/", signup.reset_password),
    path("email/", signup.email),
    path("confirm-email/", email_confirmation.waiting),
    path("confirm-email/<str:key>/", email_confirmation.confirm),
    path("2fa/totp/activate/", signup.activate_totp),
    path("oidc/sso/", include("accounts.views.oidc" if settings.PARLOUR_OIDC_URL else [])),
]

urlpatterns = [
    path("language/", languages.switch, name="set_language"),
    path("", include((site_patterns, "site"))),
    path("accounts/", include((own_patterns, "accounts"))),
    path("accounts/", include(in_front_of_allauth)),
    path("accounts/", include("allauth.urls")),
]
