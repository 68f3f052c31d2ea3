"""What anybody may read of the site's settings: its pages, logo, colours and web app manifest."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts.branding import colours, markdown, reading
from accounts.models import SitePage, SitePicture
from accounts.request_limits import Limits, Work

DAY_SECONDS = 24 * 3600
MANIFEST_ICONS = (("icon-192", 192, "any"), ("icon-512", 512, "any"), ("icon-full", 512, "maskable"))


@require_safe
def page(request: HttpRequest, kind: str) -> HttpResponse:
    found = get_object_or_404(SitePage, kind=kind)
    html = markdown.render_page(found.text, title=found.get_kind_display())
    return render(request, "accounts/site_page.html", {"page": found, "html": html})


@require_safe
def picture(request: HttpRequest, picture: str) -> HttpResponse:
    is_current = request.GET.get("v") == reading.of_request(request).logo_digest
    found = get_object_or_404(SitePicture, slug=picture)
    kept = f"public, max-age={365 * DAY_SECONDS}, immutable" if is_current else "no-cache"
    return HttpResponse(bytes(found.data), content_type="image/png", headers={"Cache-Control": kept})


@Limits(work=Work.STATIC)
@require_safe
@cache_control(public=True, max_age=7 * DAY_SECONDS)
def stylesheet(request: HttpRequest, colour: str) -> HttpResponse:
    """The colour is in the address, so this needs no database and a new colour is never stale."""
    return HttpResponse(colours.stylesheet(colour), content_type="text/css")


@require_safe
@cache_control(no_cache=True)
def manifest(request: HttpRequest) -> HttpResponse:
    branding = reading.of_request(request)
    icons = [
        {"src": branding.picture_url(slug), "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
        for slug, side, purpose in MANIFEST_ICONS
    ]
    fields = {
        "id": "/",
        "name": branding.name,
        "short_name": branding.name,
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": branding.theme_colour,
        "theme_color": branding.theme_colour,
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")
