"""Shows dates and times in the reader's zone, which `static/js/time-zone.js` puts in a cookie."""

import zoneinfo
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

COOKIE = "parlour_zone"
known_zones = cache(zoneinfo.available_timezones)


class TimeZoneMiddleware(MiddlewareMixin):
    """Activates the cookie's time zone. Without the cookie, and always in the API, times are in UTC."""

    def process_request(self, request: HttpRequest) -> None:
        zone = request.COOKIES.get(COOKIE)
        if zone and zone in known_zones() and not request.path.startswith("/api/"):
            timezone.activate(zone)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        timezone.deactivate()
        return response
