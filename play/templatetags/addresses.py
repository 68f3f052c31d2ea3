"""A template tag that lists this computer's addresses on the local network."""

from django import template

from accounts import site_urls

register = template.Library()
register.simple_tag(site_urls.lan_choices)
