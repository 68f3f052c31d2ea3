"""Shows dates and times in the reader's zone, which `static/js/time-zone.js` puts in a cookie."""

import zoneinfo
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from accounts import preferences
from accounts.storage_faults import skipped_if_disk_is_full

COOKIE = "parlour_zone"
SESSION_KEY = "saved_zone"
known_zones = cache(zoneinfo.available_timezones)


class TimeZoneMiddleware(MiddlewareMixin):
    """Activates the cookie's time zone. Without the cookie, and always in the API, times are in UTC."""

    def process_request(self, request: HttpRequest) -> None:
        zone = request.COOKIES.get(COOKIE)
        if zone and zone in known_zones() and not request.path.startswith("/api/"):
            timezone.activate(zone)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        zone = timezone.get_current_timezone_name()
        if request.COOKIES.get(COOKIE) == zone and response.status_code < 400:
            save_to_account(request, zone)
        timezone.deactivate()
        return response


def save_to_account(request: HttpRequest, zone: str) -> None:
    """Save the zone for mail, push and quiet hours, when it is new for this session."""
    user = getattr(request, "_cached_user", None)  # set only if the view has loaded the account
    if user and user.is_authenticated and request.user == user and request.session.get(SESSION_KEY) != zone:
        with skipped_if_disk_is_full():
            preferences.remember_browser(request, user, time_zone=zone)
            request.session[SESSION_KEY] = zone
