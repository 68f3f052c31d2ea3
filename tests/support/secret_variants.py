"""Copies of a table's state that each differ in one secret, with the seats that may know that secret."""

from dataclasses import replace
from typing import NamedTuple

from play.rules.base import CardFace
from play.rules.games import GAMES
from play.rules.head import cards
from play.rules.head import state as head
from play.rules.numbers import state as numbers
from play.rules.room.clock import QUORUM_WAIT
from play.rules.room.state import Clock, Table


class SecretVariant(NamedTuple):
    secret: str
    table: Table
    entitled: tuple[int, ...] = ()
    covered: bool = True  # a shared device hides it until one of those seats uncovers it


def with_game(table, **changes):
    return replace(table, game=replace(table.game, **changes))


def with_round(table, **changes):
    return with_game(table, round=replace(table.game.round, **changes))


def secret_variants(table):
    if table.over:
        return
    yield SecretVariant("seed", with_game(table, seed="another", rolls=table.game.rolls + 5))
    yield from bet_variants(table)
    for answer in table.held[:1]:
        other = answer._replace(move=answer.move._replace(text="Something else"))
        yield SecretVariant("held answer", replace(table, held=(other, *table.held[1:])), (answer.seat,), covered=False)
    yield from (in_your_head_variants if isinstance(table.game, head.Game) else by_the_numbers_variants)(table)


def bet_variants(table):
    """Until the reveal, each bet may as well have been on something else, or not have been made."""
    rules = GAMES["personal" if isinstance(table.game, head.Game) else "number"]
    betting = rules.side_play(table.game).betting
    if not betting or betting.result is not None:
        return
    for seat, pick in table.bets[:2]:
        others = tuple(bet for bet in table.bets if bet[0] != seat)
        yield SecretVariant("bet made", replace(table, bets=others), (seat,), covered=False)
        another = betting.picks[betting.picks.index(pick) - 1]
        yield SecretVariant("bet", replace(table, bets=(*others, (seat, another))), (seat,))


def lap_variants(table):
    game, phase = table.game, table.game.round.phase
    if isinstance(phase, head.LapAsking) and phase.questions:
        *others, last = phase.questions
        changed = replace(last, face=CardFace((last.face.card + 1) % game.pool.size))
        yield SecretVariant(
            "question", with_round(table, phase=replace(phase, questions=(*others, changed))), (last.asker,)
        )
    if isinstance(phase, head.LapGuessing) and phase.named:
        *others, (seat, named) = phase.named
        for another in {None, game.round.target, game.pad[0]} - {named}:
            yield SecretVariant(
                "guess", with_round(table, phase=replace(phase, named=(*others, (seat, another)))), (seat,)
            )


def in_your_head_variants(table):
    game, phase = table.game, table.game.round.phase
    if isinstance(phase, head.Duel):
        later = with_round(table, phase=replace(phase, delay=phase.delay + 77))
        if phase.count == 2:
            clock = replace(table.clock, total=table.clock.total + 77, due=table.clock.due + 77)
            later = replace(later, clock=clock, alarm=table.alarm and table.alarm + 77)
        yield SecretVariant("three", later)
    elif not isinstance(phase, head.Reveal):
        target = game.pad[game.pad.index(game.round.target) - 1]
        yield SecretVariant("target", with_round(table, target=target), (game.match.chair,))
    yield from lap_variants(table)
    yield SecretVariant("pile", with_game(table, discards=()))
    holders = [(seat, hand) for seat, hand in game.hands if hand]
    for seat, hand in holders[:1] + holders[-1:]:
        other = (*((card + 1) % game.pool.size for card in hand), hand[0])
        yield SecretVariant("hand", replace(table, game=cards.with_hand(game, seat, other)), (seat,))


def by_the_numbers_variants(table):
    game, round, phase = table.game, table.game.round, table.game.round.phase
    writers = round.writers

    def other(card):
        return (card + 1) % game.pool.size

    if isinstance(phase, numbers.Reveal):
        return
    yield SecretVariant("notes", with_round(table, notes=(*round.notes, (writers[0], "Psst"))), writers, covered=False)
    if isinstance(phase, numbers.Guessing):
        hidden = [place for place in range(len(round.lineup)) if place not in round.picks]
        for place in hidden:
            yield SecretVariant("which card is correct", with_round(table, correct=round.lineup[place].face))
        owners = dict(zip(hidden, [round.lineup[place].owner for place in hidden[1:] + hidden[:1]], strict=True))
        lineup = tuple(replace(card, owner=owners.get(at, card.owner)) for at, card in enumerate(round.lineup))
        yield SecretVariant("owners", with_round(table, lineup=lineup))
        return
    yield SecretVariant("correct card", with_round(table, correct=CardFace(other(round.correct.card))), writers)
    afresh = with_round(table, phase=numbers.Writing(), numbers=(), replaced=((writers[0], CardFace(0)),) * 7)
    # Everybody may see that the game is waiting for a third player.
    if table.clock.key != QUORUM_WAIT.key:
        afresh = replace(afresh, clock=Clock("another", 5, 6, 1), alarm=6)
    yield SecretVariant("progress", afresh, writers, covered=False)
    for seat, number in round.numbers[:2]:
        changed = tuple((dict(round.numbers) | {seat: (number or 0) + 100}).items())
        entitled = writers if isinstance(phase, numbers.ChoosingDummies) else (seat,)
        yield SecretVariant("number", with_round(table, numbers=changed), entitled)
    if isinstance(phase, numbers.ChoosingDummies):
        seat, pair = phase.options[-1]
        options = (*phase.options[:-1], (seat, tuple(map(other, pair))))
        yield SecretVariant("options", with_round(table, phase=replace(phase, options=options)), (seat,))
        chosen = tuple(replace(dummy, face=CardFace(other(dummy.face.card))) for dummy in phase.chosen)
        yield SecretVariant("dummy", with_round(table, phase=replace(phase, chosen=chosen)))
