"""Template tags for the account menu, the sign-in pages and the site's own name and look."""

from django import template
from django.conf import settings

from accounts import adult, invitations, menu
from accounts.branding import reading

register = template.Library()
register.simple_tag(adult.is_enabled, name="black_cards_offered")
register.simple_tag(adult.sees_black, name="sees_black")
register.simple_tag(invitations.from_session, name="held_invitation")
register.simple_tag(menu.counts, name="menu_counts")
register.filter("picture", reading.Branding.picture_url)


@register.simple_tag(takes_context=True)
def site_branding(context: template.Context) -> reading.Branding:
    return reading.of_request(context.get("request"))


@register.simple_tag
def ways_in() -> dict[str, object]:
    return {
        "signup": settings.PARLOUR_SIGNUP_OPEN,
        "members_only": settings.PARLOUR_MEMBERS_ONLY,
        "mail": settings.PARLOUR_MAIL,
        "push": settings.PARLOUR_PUSH,
        "provider": settings.PARLOUR_OIDC_URL and settings.PARLOUR_OIDC_NAME,
    }
