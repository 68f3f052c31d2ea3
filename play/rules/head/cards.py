"""Dealing, discarding and refilling hands."""

from dataclasses import replace

from play.rules.chance import Dice
from play.rules.head.state import Game


def with_hand(game: Game, seat: int, hand: tuple[int, ...]) -> Game:
    return replace(game, hands=tuple((dict(game.hands) | {seat: hand}).items()))


def discard(game: Game, *cards: int) -> Game:
    return replace(game, discards=game.discards + cards)


def deal(game: Game, seat: int, count: int, *, aside: tuple[int, ...] = ()) -> Game:
    """Draw into a hand, as far as there are cards. Those `aside` are on the table, in neither a hand nor the pile."""
    dice, hand, discards = Dice(game.seed, game.rolls), game.hand(seat), game.discards
    held = [*aside, *game.taken_down, *(card for _, cards in game.hands for card in cards)]
    for _ in range(min(count, game.pool.size - len(held))):
        if len(held) + len(discards) == game.pool.size:
            discards = ()
        held.append(dice.draw(game.pool.size, (*held, *discards)))
        hand += (held[-1],)
    return replace(with_hand(game, seat, hand), discards=discards, rolls=dice.count)


def ran_out_of_cards(game: Game) -> bool:
    return game.too_few_cards


def take_down(game: Game, cards: set[int], *, aside: tuple[int, ...]) -> Game:
    """Take these out of the pile, the discards and the hands. Whoever held one draws another."""
    discards = tuple(card for card in game.discards if card not in cards)
    hands = tuple((seat, tuple(card for card in hand if card not in cards)) for seat, hand in game.hands)
    after = replace(game, taken_down=(*game.taken_down, *sorted(cards)), discards=discards, hands=hands)
    for seat, hand in hands:
        after = deal(after, seat, len(game.hand(seat)) - len(hand), aside=aside)
    return after


def refill(game: Game) -> Game:
    """Take back the cards of those who have left, and fill every hand but the questioned player's."""
    seats = {player.seat for player in game.match.players}
    game = discard(game, *(card for seat, hand in game.hands if seat not in seats for card in hand))
    game = replace(game, hands=tuple((seat, hand) for seat, hand in game.hands if seat in seats))
    for seat in game.match.left_of(game.match.chair):
        game = deal(game, seat, game.options.hand - len(game.hand(seat)))
    return game
