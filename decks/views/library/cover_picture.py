"""The picture of a deck's cover, which chat apps show with its link."""

import hashlib

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from accounts.branding import reading
from accounts.request_limits import Limits, Work
from decks import access
from decks.cards import tokenizer
from decks.core import connections, subprocesses
from decks.formats.writers.pdf import cover
from decks.library import card_counts
from decks.library.deck_covers import cover_of
from decks.models import Deck, Version
from decks.transfer.file_cache import ExportFile, export_cache


def picture_address(deck: Deck, version: Version) -> str:
    """The picture's path. Chat apps keep a picture by its address, so each version has its own."""
    return f"{reverse('decks:cover', args=[deck.slug])}?v={version.number}"


def describe(deck: Deck, version: Version) -> cover.CoverPicture:
    look, count = cover_of(deck, version), sum(card_counts.for_version(version))
    size = ngettext("%(number)s card", "%(number)s cards", count) % {"number": intcomma(count)}
    return cover.CoverPicture(
        cover=look,
        emblem_svg=(settings.ASSETS / f"static/img/emblems/{look.emblem}.svg").read_text(encoding="utf-8"),
        title=version.title,
        facts=f"{version.get_kind_display()} · {size}",
        language=tokenizer.base_language(version.language),
        site=reading.current().name,
    )


def typeset(picture: cover.CoverPicture) -> ExportFile:
    connections.release()
    return ExportFile(subprocesses.run(cover.draw, picture))


@Limits(work=Work.HEAVY)
@require_safe
def cover_picture(request: HttpRequest, deck_id: str) -> HttpResponseBase:
    deck = access.readable_deck(request.user, deck_id)
    picture = describe(deck, access.readable_version(request.user, deck))
    etag = f'"cover-{hashlib.blake2b(repr(picture).encode(), digest_size=16).hexdigest()}"'
    response = get_conditional_response(request, etag=etag)
    if response is None:
        response = HttpResponse(export_cache.get(etag, lambda: typeset(picture)).data, content_type="image/png")
    response["ETag"], response["Cache-Control"], response["X-Robots-Tag"] = etag, "private, no-cache", "noindex"
    return response
