"""The pages for keeping the cards that players wrote, and for looking after those that a group has kept."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import adult
from accounts.models import User
from accounts.request_types import SignedInRequest
from decks import pack
from decks.errors import Refused, explain
from decks.models.columns import kind_choices
from play import devices, written_cards
from play.live.db_threads import DatabaseUnavailable
from play.live.live_room import RoomClosed
from play.models import Game
from play.results import seats
from play.rooms import card_keeping, gateway, groups
from play.views.results.recap import room_link_context


def may_keep(request: HttpRequest, game: Game) -> bool:
    """Whether the visitor hosted the game when it ended, or hosts its room at the podium."""
    who = devices.identify(request)
    if seats.hosted_by(who).filter(pk=game.pk).exists():
        return True
    with suppress(RoomClosed, DatabaseUnavailable):
        room = gateway.get_state(game.room.code) if game.room else None
        if room and any(table.key == game.pk for table in room.tables):
            return room.party.is_hosted_by(who)
    return False


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def keep(request: HttpRequest, key: str) -> HttpResponse:
    game = get_object_or_404(Game.objects.select_related("room", "card_set"), pk=key, ended_at__isnull=False)
    if not may_keep(request, game):
        raise PermissionDenied(_("Only the host can keep the players’ cards."))
    user = request.user if request.user.is_authenticated else None
    if request.method == "POST":
        try:
            if user:
                messages.success(request, keep_as_asked(game, user, request.POST.get("to", "")))
        except (Refused, pack.PackError) as refused:
            messages.error(request, explain(refused))
        return redirect("play:keep_cards", key)
    context = {
        "game": game,
        "count": len(card_keeping.keepable(game)),
        "still_played": card_keeping.is_still_played(game),
    } | room_link_context(request, game)
    if user and game.card_set:
        decks = list(card_keeping.decks_for(user, game))
        made = next((deck for deck in decks if deck.pk == game.card_set.deck_id), None)
        others = [deck for deck in decks if deck is not made]
        context |= {"made": made, "decks": others, "group": card_keeping.group_for(user, game)}
    return render(request, "play/results/keep_cards.html", context)


def keep_as_asked(game: Game, user: User, to: str) -> str:
    """Keep the cards in a `new` deck, for the `group` or in `deck:ID`, and return what to tell the host."""
    if to == "new":
        day = formats.date_format(timezone.localdate(game.ended_at))
        deck = card_keeping.keep_in_new_deck(game=game, owner=user, title=_("Our own cards, %(day)s") % {"day": day})
        return _("The cards are kept in “%(title)s”.") % {"title": deck.title}
    if to == "group":
        if (group := card_keeping.group_for(user, game)) is None:
            raise Refused(_("Only a group’s own hosts can keep cards for it."))
        if not (count := card_keeping.keep_for_group(game=game, group=group)):
            return _("The group has these cards already.")
        message = ngettext("%(count)d card is kept for the group.", "%(count)d cards are kept for the group.", count)
        return message % {"count": count}
    chosen = card_keeping.decks_for(user, game).filter(slug=pack.tidy(to.removeprefix("deck:"))).first()
    if chosen is None:
        raise Refused(_("Choose a deck for this game that you can edit."))
    if not (count := card_keeping.keep_in_deck(game=game, deck=chosen)):
        return _("“%(title)s” has these cards already.") % {"title": chosen.title}
    message = ngettext(
        "%(count)d card is added to “%(title)s”. Publish the deck to play with it.",
        "%(count)d cards are added to “%(title)s”. Publish the deck to play with them.",
        count,
    )
    return message % {"count": count, "title": chosen.title}


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def group_cards(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_object_or_404(groups.hosted_by(request.user), slug=slug)
    if request.method == "POST":
        kind, _colon, key = request.POST.get("remove", "").partition(":")
        card_keeping.remove_from_group(group=group, kind=kind, key=key)
        return redirect("play:group_cards", slug)
    games, black = [], 0
    for kind, title in kind_choices().items():
        cards = written_cards.of_group(group.circle, kind, adult=True)
        black += sum(card.black for card in cards)
        if shown := [card for card in cards if adult.sees_black(request) or not card.black]:
            games.append((kind, title, shown))
    return render(request, "play/results/group_cards.html", {"group": group, "games": games, "black": black})
