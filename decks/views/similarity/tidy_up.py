"""Tidy up: the groups of cards that mean the same, in one deck or in all of an author's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import adult as adults
from accounts.request_limits import Limits, Work
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.drafts import tidying, undo
from decks.drafts.tidying import Member
from decks.drafts.undoable_edits import Undoable
from decks.errors import Refused
from decks.models import Deck
from decks.models.similarity import DistinctPair
from decks.similarity import embedding, repeats
from decks.stats import card_stats
from decks.stats.measures import SideStats
from decks.views.editor.bulk_actions import UNDO_TOKEN, request_token, undone_message
from decks.views.editor.tabs import tabs_context
from decks.views.form_errors import errors_as_messages
from decks.views.similarity.notices import spelling_notice

GROUPS_SHOWN = 5
MAX_CARDS_SHOWN = 20  # of one group; the rest come once those are settled


@dataclass(frozen=True, slots=True)
class Choice:
    value: str  # the deck's id, the card's id and the side's key
    deck: Deck
    card: pack.Card
    side: pack.Side
    figures: SideStats | None
    down: bool

    @property
    def other_side(self) -> pack.Side | None:
        return next((side for side in self.card.sides if side.key != self.side.key), None)

    @property
    def plays(self) -> int:
        return max((rate.plays for rate in self.figures.rates.values()), default=0) if self.figures else 0


def choices(group: repeats.Group, decks: Mapping[int, Deck], adult: bool) -> list[Choice]:
    """A group's cards, the most played first."""
    found, shown = [], group.questions[:MAX_CARDS_SHOWN]
    for deck in dict.fromkeys(decks[each.deck] for each in shown):
        keys = {each.uid: each.key for each in shown if each.deck == deck.pk}
        rows: list[Any] = list(access.working_cards(deck, adult=adult).filter(uid__in=keys))
        reports = card_stats.for_cards(deck, rows, few=True)
        for row, card in zip(rows, access.as_cards(rows), strict=True):
            side = next((side for side in card.sides if side.key == keys[card.id]), card.standard)
            report = reports.get(row.uid, {}).get("standard" if side is card.standard else "extended")
            value = f"{deck.slug} {card.id} {side.key}"
            found.append(Choice(value, deck, card, side, report.figures if report else None, row.down))
    return sorted(found, key=lambda choice: (choice.down, -choice.plays))


def place(request: SignedInRequest) -> int:
    """How many groups have been skipped."""
    text = request.GET.get("at", "")[:9]
    return int(text) if text.isdecimal() else 0


@Limits(work=Work.HEAVY)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def tidy_up(request: SignedInRequest, deck_id: str = "") -> HttpResponse:
    deck, mine = access.editable_deck(request.user, deck_id) if deck_id else None, access.authored_decks(request.user)
    decks = [deck] if deck else repeats.recent_decks(mine)
    if request.method == "POST":
        after: dict[str, Any] = {"at": place(request)}
        with errors_as_messages(request):
            after["undo"] = act(request, decks)
        return redirect(f"{request.path}?{urlencode({name: value for name, value in after.items() if value})}")
    adult, by_id = adults.sees_black(request), {each.pk: each for each in decks}
    found = repeats.find(decks, adult=adult)
    at = max(0, min(place(request), len(found.groups) - 1))
    shown = enumerate(found.groups[at : at + GROUPS_SHOWN], at)
    context = {
        "groups": [(skipped, choices(group, by_id, adult)) for skipped, group in shown],
        "total": len(found.groups),
        "at": at,
        "earlier": max(0, at - GROUPS_SHOWN),
        "later": at + GROUPS_SHOWN,
        "job": found.waiting and embedding.start(embedding.embed_deck, deck=min(found.waiting)),
        "by_spelling": spelling_notice(decks),
        "decks_left_out": not deck and mine.filter(draft_cards__gt=0).count() - len(decks),
        "has_verdicts": DistinctPair.objects.filter(deck__in=decks).exists(),
        "undo": request.GET.get("undo", "")[:32],
        "once": pack.new_id(),
    }
    return render(request, "decks/similarity/tidy_up.html", context | (tabs_context(request, deck) if deck else {}))


def posted_members(request: SignedInRequest, decks: Sequence[Deck]) -> dict[str, Member]:
    by_slug, members = {deck.slug: deck for deck in decks}, {}
    for value in request.POST.getlist("member")[:MAX_CARDS_SHOWN]:
        match value.split(" "):
            case [slug, uid, key] if pack.CARD_ID.fullmatch(uid) and key.isalnum() and len(key) == 24:
                if slug not in by_slug:
                    raise Refused(_("One of those cards has changed meanwhile. Look at the group once more."))
                members[value] = Member(by_slug[slug], uid, key)
            case _:
                raise BadRequest
    if len({(member.deck, member.uid) for member in members.values()}) < max(2, len(members)):
        raise BadRequest
    return members


def act(request: SignedInRequest, decks: Sequence[Deck]) -> str:
    """Apply the posted action and report it. Return the token that undoes it, if one does."""
    posted, user, adult, token = request.POST, request.user, adults.sees_black(request), request_token(request)
    if UNDO_TOKEN.fullmatch(undone := posted.get("undo", "")):
        unmarked = tidying.unmark_distinct(user=user, token=undone)
        said = _("Undone.") if unmarked else undone_message(undo.undo(user=user, token=undone, adult=adult))
        messages.success(request, said)
        return ""
    if "forget" in posted:
        tidying.forget_distinct(decks=decks)
        messages.success(request, _("The cards that were marked as different are compared again."))
        return ""
    members = posted_members(request, decks)
    if "different" in posted:
        pairs = list(combinations(members.values(), 2))
        if posted["different"] == "one" and (odd := members.get(posted.get("keep", ""))):
            pairs = [(odd, other) for other in members.values() if other is not odd]
        tidying.mark_distinct(different=pairs, token=token)
        messages.success(request, _("Marked as different. They will not be grouped again."))
    elif undo.records(user, token).exists():
        messages.success(request, _("That is done."))
    elif kept := members.pop(posted.get("keep", ""), None):
        result = tidying.keep_one(kept=kept, others=list(members.values()), adult=adult, undoable=Undoable(user, token))
        messages.success(request, kept_message(result))
    else:
        raise Refused(_("Choose the card to keep first."))
    return token


def kept_message(result: tidying.Tidied) -> str:
    removed = ngettext("%(n)d repeat removed.", "%(n)d repeats removed.", result.removed) % {"n": result.removed}
    left = ngettext("%(n)d other side stays, as a card.", "%(n)d other sides stay, as cards.", result.sides_left)
    return f"{removed} {left % {'n': result.sides_left}}" if result.sides_left else removed
