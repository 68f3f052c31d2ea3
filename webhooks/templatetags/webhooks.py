"""Whether an account's pages have a tab for webhooks."""

from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag(takes_context=True)
def webhooks_offered(context: template.Context) -> bool:
    """While webhooks are off, only somebody who still has one needs the page."""
    user = context["user"]
    return bool(settings.PARLOUR_WEBHOOK_HOSTS) or (user.is_authenticated and user.webhooks.exists())
