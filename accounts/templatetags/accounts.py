"""Template tags for the account menu and the sign-in pages."""

from django import template
from django.conf import settings

from accounts import adult, invitations, notices

register = template.Library()
register.simple_tag(adult.is_enabled, name="black_cards_offered")
register.simple_tag(adult.sees_black, name="sees_black")
register.simple_tag(invitations.from_session, name="held_invitation")
register.simple_tag(notices.unread_count, name="unread_notices")


@register.simple_tag
def ways_in() -> dict[str, object]:
    return {
        "signup": settings.PARLOUR_SIGNUP_OPEN,
        "mail": settings.PARLOUR_MAIL,
        "provider": settings.PARLOUR_OIDC_URL and settings.PARLOUR_OIDC_NAME,
    }
