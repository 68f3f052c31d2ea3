"""Verdicts, laughs and side bets in a stored round: writing them, erasing a person's, and reading them for a recap.

Watchers have no seat in a finished game, so their bets are stored without a name, and laughs only as counts.
"""

from collections.abc import Collection
from typing import Any

from play.models import RoundResult
from play.rules.match import AskedQuestion, RoundRecord
from play.rules.results import RoundData
from play.rules.room.side_play import answer_key
from play.rules.room.state import Party, Table
from play.rules.side_play import Judging


def verdict_data(asked: AskedQuestion) -> dict[str, str]:
    return {key: value for key, value in (("verdict", asked.verdict), ("instead", asked.instead)) if value}


def add_to(data: RoundData, party: Party, table: Table, record: RoundRecord) -> RoundData:
    """Add the round's verdicts, laughs and bets to its data. A key is left out if it would be empty."""
    laughs = dict(table.laughs)
    for at, (stored, asked) in enumerate(zip(data["asked"], record.asked, strict=True)):
        stored |= verdict_data(asked)
        if counts := [(seat, len(laughs[key])) for seat, _ in asked.answers if (key := answer_key(at, seat)) in laughs]:
            stored["laughs"] = counts
    betting = party.setup.rules.side_play(table.game).betting if table.bets else None
    if betting and betting.result is not None:
        data["bets"] = [
            {"seat": seat if table.match.player(seat) else None, "on": pick, "right": pick == betting.result}
            for seat, pick in sorted(table.bets)
            if party.member(seat)
        ]
    return data


def late_verdict(party: Party, before: Table, after: Table) -> Judging | None:
    """The verdict on a round that is stored already, if it has changed between these two states."""
    if not after.match.by_turns:
        return None
    old, new = (party.setup.rules.side_play(table.game).judging for table in (before, after))
    return new if old and new and old.round == new.round < after.match.round and old != new else None


def save_verdict(game: str, judging: Judging) -> None:
    for result in RoundResult.objects.filter(game=game, number=judging.round).select_for_update():
        # A closed room's rounds may have lost their data.
        for stored, asked in zip(result.data.get("asked", ()), judging.asked, strict=False):
            stored.pop("instead", None)
            stored |= verdict_data(asked)
        result.save(update_fields=["data"])


def erase(data: RoundData, seats: Collection[int]) -> None:
    """Erase these seats' verdicts and bets, and the laughs and verdicts that their answers got."""
    for asked in data["asked"]:
        if data["target"] in seats or any(seat in seats for seat, _ in asked["answers"]):
            asked.pop("verdict", None)
            asked.pop("instead", None)
        if "laughs" in asked:
            asked["laughs"] = [(seat, count) for seat, count in asked["laughs"] if seat not in seats]
    if "bets" in data:
        data["bets"] = [bet for bet in data["bets"] if bet["seat"] not in seats]


def own_bets(data: RoundData, seat: int) -> list[dict[str, Any]]:
    """This seat's bet, if it made one. A bet on a player names their seat's number."""
    return [{"on": bet["on"], "right": bet["right"]} for bet in data.get("bets", ()) if bet["seat"] == seat]


def bets_by_pick(data: RoundData) -> list[list[dict[str, Any]]]:
    """The round's bets, grouped by what they were on: the right ones first, and then the most popular."""
    groups: dict[int | str, list[dict[str, Any]]] = {}
    for bet in data.get("bets", ()):
        groups.setdefault(bet["on"], []).append(bet)
    return sorted(groups.values(), key=lambda bets: (not bets[0]["right"], -len(bets)))
