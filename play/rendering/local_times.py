"""Words the times in a whole page's regions for the reader's zone. In an update, the page's script does it."""

import re
from datetime import UTC, datetime

from django.template.loader import render_to_string

# Regions are rendered once for all readers, so they hold only the instant. Escaped text can never match this.
EMPTY_TIME = re.compile(r'<time data-instant="([0-9]+)"></time>')


def fill_in(html: str) -> str:
    def worded(found: re.Match[str]) -> str:
        return render_to_string("parts/instant.html", {"at": datetime.fromtimestamp(int(found[1]) / 1000, UTC)}).strip()

    return EMPTY_TIME.sub(worded, html)
