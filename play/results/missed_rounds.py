"""The finished rounds of a running game by turns, for a player who has not seen their reveals."""

from collections.abc import Sequence

from accounts.models import User
from play.models import Game, Seat
from play.results import recaps
from play.rules.room.state import Party, Table


def build(party: Party, table: Table, numbers: range, *, adult: bool, languages: Sequence[str]) -> list[recaps.Round]:
    """These rounds as a recap has them, for a member who may see the table."""
    game = Game.objects.filter(pk=table.key).first()
    if game is None or not numbers:
        return []
    results = list(game.rounds.filter(number__gte=numbers.start, number__lt=numbers.stop).order_by("number"))
    cards = recaps.CardFilter(game, results, played=True, adult=adult, languages=languages)
    players = recaps.PlayersBySeat(named_seats(party, table))
    return [recaps.build_round(result, players, cards) for result in results]


def named_seats(party: Party, table: Table) -> list[Seat]:
    """Unsaved seats for the members, but for those who have withdrawn their name, or whose account has gone."""
    left = [member.user for member in party.members if member.gone and member.user]
    users = {0, *User.objects.filter(pk__in=left, is_active=True).values_list("pk", flat=True)}
    named = [m for m in party.members if m.seat not in table.withdrawn and (not m.gone or m.user in users)]
    return [Seat(number=member.seat, name=member.name, bot=member.bot, character=member.character) for member in named]
