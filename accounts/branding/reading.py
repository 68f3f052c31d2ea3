"""Reading the site's settings, as the value that pages and mail show.

They are read afresh for each page that is made, so a change shows in every process at once. A cached page reads
nothing, and a change ends it as any write does.
"""

from dataclasses import dataclass

from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString

from accounts.branding import colours, markdown
from accounts.models import SitePage, SiteSettings

DEFAULT_NAME = "Parlour"


@dataclass(frozen=True, slots=True)
class Branding:
    own_name: str = ""
    colour: str = ""
    announcement: str = ""
    contact: str = ""
    logo_digest: str = ""
    page_kinds: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return self.own_name or DEFAULT_NAME

    @property
    def is_own(self) -> bool:
        return bool(self.own_name or self.logo_digest)

    @property
    def theme_colour(self) -> str:
        return colours.palette(self.colour)["felt"] if self.colour else colours.DEFAULTS["felt"]

    @property
    def announcement_html(self) -> SafeString:
        return markdown.render_line(self.announcement)

    @property
    def contact_url(self) -> str:
        return self.contact if self.contact.startswith(("https://", "http://")) else f"mailto:{self.contact}"

    @property
    def pages(self) -> list[SitePage]:
        """The pages that exist, without their text."""
        return [SitePage(kind=kind) for kind in SitePage.Kind.values if kind in self.page_kinds]

    def picture_url(self, slug: str) -> str:
        """The address of the logo or of one of `logo.ICONS`. Without a logo, the icons are Parlour's own."""
        if not self.logo_digest:
            return static(f"img/{slug}.png")
        return f"{reverse('site:picture', args=[slug])}?v={self.logo_digest}"


latest = Branding()


def current() -> Branding:
    global latest
    rows = SiteSettings.objects.values_list("name", "colour", "announcement", "contact", "logo_digest", "pages__kind")
    kinds = frozenset(row[-1] for row in rows if row[-1])
    latest = found = Branding(*rows[0][:-1], kinds) if rows else Branding()
    return found


def of_request(request: HttpRequest | None) -> Branding:
    """Read the settings once for a request.

    A page without a request is an error's, and must not need the database. It gets what this process last read.
    """
    if request is None:
        return latest
    if "branding" not in vars(request):
        vars(request)["branding"] = current()
    found: Branding = vars(request)["branding"]
    return found
