"""The Django admin, for operators. It has no sign-in of its own, which would bypass two-factor and the rate limits."""

from importlib import import_module

from allauth.account.decorators import secure_admin_login
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import Model
from django.http import HttpRequest
from django.utils.functional import lazy

from accounts.branding import reading
from accounts.models import Invitation, Token, User

admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = lazy(lambda: reading.current().name, str)()

# Second factors are secrets, providers come from the settings, and roles take the place of groups.
for app in ("allauth.mfa", "allauth.socialaccount", "django.contrib.auth"):
    import_module(f"{app}.admin")
admin.site.unregister([Authenticator, SocialApp, SocialToken, Group])


class NoAddAdmin(admin.ModelAdmin[Model]):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(User)
class UserAdmin(NoAddAdmin):
    """Roles, suspension and deletion do more than change a row, so they are left to the product's own pages."""

    list_display = ["username", "display_name", "role", "is_active", "date_joined", "last_login"]
    list_filter = ["is_active", "is_moderator", "is_superuser"]
    search_fields = ["username", "display_name", "email"]
    readonly_fields = ["username", "email", "role", "is_active", "date_joined", "last_login"]
    fields = ["display_name", "is_adult", "mail_notices", *readonly_fields]

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


@admin.register(Token)
class TokenAdmin(NoAddAdmin):
    list_display = ["name", "user", "writes", "scopes", "created_at", "last_used_at"]
    readonly_fields = ["name", "user", "writes", "scopes", "last_used_at"]
    search_fields = ["name", "user__username"]


@admin.register(Invitation)
class InvitationAdmin(NoAddAdmin):
    list_display = ["__str__", "made_by", "places", "expires_at"]
    readonly_fields = ["made_by"]
