"""Laughs and side bets. The table keeps them apart from its game, so making one rebuilds none of the game's views."""

from dataclasses import replace

from play.rules.base import STRUCK, Move, MoveRefused, gettext_noop, stale_move_error
from play.rules.room.state import Member, Party, Table
from play.rules.side_play import SidePlay

VERBS = frozenset({"bet", "laugh"})


def act(party: Party, table: Table, held: tuple[Member, ...], named_seat: str, move: Move) -> Table:
    """Apply a bet or a laugh, from a player or a watcher. A shared device names the seat."""
    member = next((m for m in held if len(held) == 1 or str(m.seat) == named_seat), None)
    if table.over or member is None or (party.black and not member.consent):
        raise stale_move_error()
    offer = party.setup.rules.side_play(table.game)
    return bet(table, offer, member.seat, move) if move.verb == "bet" else laugh(table, offer, member.seat, move)


def bet(table: Table, offer: SidePlay, seat: int, move: Move) -> Table:
    """Place a bet, in place of any that this seat has made."""
    move.expect(table.match.prompt())
    if not (betting := offer.betting) or seat in betting.barred:
        raise stale_move_error()
    if not betting.open:
        raise MoveRefused(gettext_noop("It is too late to bet on this round."))
    pick = betting.picks[move.choice_index(len(betting.picks))]
    if pick in betting.ruled_out:
        raise MoveRefused(gettext_noop("That name has been tried already."))
    if (seat, pick) in table.bets:
        return table
    return replace(table, bets=tuple((dict(table.bets) | {seat: pick}).items()))


def answer_key(question: int, answerer: int) -> str:
    """Names one answer within a round."""
    return f"{question}.{answerer}"


def answerers_in(offer: SidePlay) -> dict[str, int]:
    """Who gave each answer that can get a laugh, by its key. A struck one cannot."""
    return {
        answer_key(at, seat): seat
        for at, asked in enumerate(offer.asked)
        for seat, given in asked.answers
        if given != STRUCK
    }


def laugh(table: Table, offer: SidePlay, seat: int, move: Move) -> Table:
    """Give an answer a laugh, or take it back. The move says which, so that repeating it changes nothing."""
    answerers = answerers_in(offer)
    round_prompt, _, key = move.prompt.partition("-")
    if round_prompt != table.match.prompt() or key not in answerers or move.choice not in ("on", "off"):
        raise stale_move_error()
    if answerers[key] == seat:
        raise MoveRefused(gettext_noop("That is your own answer."))
    laughs = dict(table.laughs)
    before = laughs.get(key, ())
    if (seat in before) == (move.choice == "on"):
        return table
    laughs[key] = (*before, seat) if move.choice == "on" else tuple(other for other in before if other != seat)
    return replace(table, laughs=tuple((answer, seats) for answer, seats in laughs.items() if seats))


def is_all_that_changed(old: Table, new: Table) -> bool:
    """Whether two states of a table differ in laughs or bets, and in nothing else."""
    if old.game is not new.game or (old.bets is new.bets and old.laughs is new.laughs):
        return False
    return replace(old, bets=new.bets, laughs=new.laughs) == new


def changed_by(old: Table, new: Table) -> set[int]:
    """The seats that have bet, laughed or taken a laugh back between these two states."""
    seats = {seat for seat, _ in set(old.bets).symmetric_difference(new.bets)} if old.bets is not new.bets else set()
    before, after = dict(old.laughs), dict(new.laughs)
    for key in before.keys() | after.keys():
        if before.get(key) is not after.get(key):
            seats |= set(before.get(key, ())).symmetric_difference(after.get(key, ()))
    return seats
