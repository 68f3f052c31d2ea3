"""A template tag for the `curl` command that exports a deck."""

import shlex

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts.site_urls import public_url
from decks.models import Deck

register = template.Library()


@register.simple_tag
def curl_command(request: HttpRequest, deck: Deck, *, open_to_all: bool) -> str:
    address = shlex.quote(public_url(request, reverse("api:export.json", args=[deck.slug])))
    needs_token = settings.PARLOUR_MEMBERS_ONLY or not open_to_all
    return f'curl -H "Authorization: Bearer $TOKEN" {address}' if needs_token else f"curl {address}"
