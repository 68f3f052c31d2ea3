"""What a host may strike, in an open room or from a recap, and which of those texts a tap or a form means."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from play.models import Game, RoundResult
from play.pools import Pool
from play.results import recaps, striking
from play.rules import typed
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room import strikable
from play.rules.room.view import RoomViews, Viewer
from play.rules.typed import CARD, NAME, TypedText


class Choice(NamedTuple):
    typed: TypedText
    writer: str = ""


def in_room(views: RoomViews, host: Viewer, pool: Pool, languages: Sequence[str]) -> list[Choice]:
    """What is on the room's screens, and then what its present games' earlier rounds have stored."""
    room, sees_games = views.room, strikable.sees_games(views, host)
    texts = list(strikable.texts(views, host))
    for face in strikable.cards(views, host):
        texts.append(TypedText(CARD, pool[face].wording(pool.read_in(languages).language).text, key=pool[face].key))
    games = Game.objects.filter(pk__in=[table.key for table in room.tables if sees_games])
    if game := games.first():
        rounds = list(RoundResult.objects.filter(game__in=games).order_by("number", "game"))
        card_filter = recaps.CardFilter(game, rounds, played=True, adult=False, languages=languages)
        texts += striking.texts_in([result.data for result in rounds], card_filter)
    return choices(strikable.names_in(room.party), texts)


def in_recap(game: Game, *, played: bool, adult: bool, languages: Sequence[str]) -> list[Choice]:
    rounds = list(game.rounds.order_by("number"))
    card_filter = recaps.CardFilter(game, rounds, played=played, adult=adult, languages=languages)
    data = [result.data for result in rounds]
    return choices(striking.names_in(data, list(game.seats.order_by("number"))), striking.texts_in(data, card_filter))


def choices(names: dict[str, int], texts: Iterable[TypedText]) -> list[Choice]:
    writers = {seat: name for name, seat in names.items() if seat}
    found = dict.fromkeys([*texts, *(typed.typed_name(name, seat, names) for name, seat in names.items())])
    return [
        Choice(it, "" if it.kind == NAME else writers.get(it.seat, ""))
        for it in sorted(found, key=lambda it: it.kind == CARD)
        if not typed.is_replacement(it.text, it.seat)
    ]


def meant_by(offered: Iterable[Choice], kind: str, text: str) -> tuple[TypedText, ...]:
    """The texts that read like this one, preferring those of this kind. Raises `MoveRefused` if there are none."""
    alike = [choice.typed for choice in offered if without_spaces(choice.typed.text) == without_spaces(text)]
    if not alike:
        raise MoveRefused(gettext_noop("That text has gone already, or is not one that can be struck."))
    # A tap tells a name from the rest, but not an answer from a line of chat.
    exact = [it for it in alike if it.kind == kind] or [it for it in alike if it.kind != NAME]
    return tuple(dict.fromkeys(exact or alike))


def without_spaces(text: str) -> str:
    """A page may show a card with other spaces than it was written with."""
    return "".join(text.split())
