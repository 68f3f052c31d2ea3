"""The moves of By the Numbers, from the draw of the correct card to its reveal."""

from dataclasses import replace
from typing import Any

from play.rules.base import (
    CardFace,
    Move,
    MoveRefused,
    Pace,
    PoolShape,
    Wait,
    gettext_noop,
    require_text,
    stale_move_error,
)
from play.rules.chance import Dice
from play.rules.match import AskedQuestion, Dummy, Match, RoundRecord
from play.rules.numbers.parsing import parse_hundredths
from play.rules.numbers.state import (
    DUMMY_POINTS,
    MAX_NOTE,
    MAX_NOTES,
    ChoosingDummies,
    ChoosingSide,
    Game,
    Guessing,
    Options,
    Reveal,
    Round,
    Writing,
    cards_for_round,
    deck_dummies,
    max_players,
)


def start(options: Options, match: Match, pool: PoolShape, seed: str, absent: tuple[str, ...]) -> Game:
    dice = Dice(seed)
    match = replace(match, capacity=max_players(pool.size)).first_round(dice.pick(match.players).seat)
    return new_round(Game(options, match, pool, seed, Round((), CardFace(0), Writing()), dice.count))


def new_round(game: Game) -> Game:
    writers = tuple(filter(game.match.is_active, game.match.left_of(game.match.chair)))
    return draw_correct(replace(game, round=Round(writers, CardFace(0), Writing())))


def with_round(game: Game, **changes: Any) -> Game:
    return replace(game, round=replace(game.round, **changes))


def refill_pool(game: Game) -> Game:
    """Return the oldest correct cards to the pool, and then replaced ones, until it has enough for this round."""
    played, spurned = (tuple(c for c in cards if c not in game.taken_down) for cards in (game.played, game.spurned))
    left = game.pool.size - len(played) - len(spurned) - len(game.taken_down)
    lacking = max(0, cards_for_round(len(game.round.writers) + 1) - left)
    pool = replace(game.pool, asked=tuple(sorted({*game.pool.asked, *(played + spurned)[:lacking]})))
    return replace(game, pool=pool, played=played[lacking:], spurned=spurned[max(0, lacking - len(played)) :])


def draw_correct(game: Game) -> Game:
    game, dice = refill_pool(game), Dice(game.seed, game.rolls)
    # A card replaced this round is never drawn again, even if `refill_pool` has returned it.
    taken = {*game.out_of_play, *(face.card for _, face in game.round.replaced)}
    card, not_fresh = dice.draw(game.pool.size, taken), taken.union(game.pool.asked)
    if card in not_fresh and len(not_fresh) < game.pool.size:
        card = dice.draw(game.pool.size, not_fresh)
    phase = ChoosingSide(game.round.writers[0]) if card < game.pool.double else Writing()
    return with_round(replace(game, rolls=dice.count), correct=CardFace(card), phase=phase, numbers=(), notes=())


def take_down(game: Game, cards: tuple[int, ...]) -> Game:
    """Never deal these cards again. A line-up that is already shown is played to its end."""
    if not (new := set(cards).difference(game.taken_down)):
        return game
    game, round = replace(game, taken_down=(*game.taken_down, *sorted(new))), game.round
    shown = isinstance(round.phase, Guessing | Reveal)
    if game.too_few_cards:
        game = replace(game, match=game.match.last_round())
        return game if shown else with_round(game, phase=Reveal("void"))
    game = replace(game, match=replace(game.match, capacity=max_players(game.pool.size - len(game.taken_down))))
    if shown:
        return game
    redealt = with_round(game, redeals=round.redeals + 1)
    if round.correct.card in new:
        return draw_correct(redealt)
    if isinstance(round.phase, ChoosingDummies) and any(new.intersection(pair) for _, pair in round.phase.options):
        return deal_options(refill_pool(redealt), [writer for writer, _ in round.phase.options])
    return refill_pool(game)


def ran_out_of_cards(game: Game) -> bool:
    return game.too_few_cards


def apply(game: Game, seat: int, move: Move) -> Game:
    round = game.round
    match round.phase, move.verb:
        case ChoosingSide(chooser=chooser), "side" if seat == chooser:
            move.expect(game.card_prompt)
            return choose_side(game, move.choice_index(2))
        case Writing(), "write" if seat in round.unwritten:
            move.expect(game.prompt_for(seat))
            return write(game, seat, parse_hundredths(move.text))
        case Writing(), "replace" if seat in round.writers:
            move.expect(game.card_prompt)
            if seat in dict(round.replaced):
                raise MoveRefused(gettext_noop("You have had a card replaced this round already."))
            game = with_round(game, replaced=(*round.replaced, (seat, round.correct)))
            return draw_correct(replace(game, spurned=(*game.spurned, round.correct.card)))
        case ChoosingDummies() as choosing, "dummy" if seat in choosing.awaited:
            move.expect(game.prompt_for(seat))
            faces = game.options_of(choosing, seat)
            return choose_dummy(game, choosing, Dummy(faces[move.choice_index(len(faces))], seat))
        case Guessing(), "pick" if seat == game.match.chair:
            move.expect(game.pick_prompt)
            if (place := move.choice_index(len(round.lineup))) not in round.picks:
                return pick(game, place)
        case ChoosingSide() | Writing() | ChoosingDummies() | Guessing(), "note" if seat in round.writers:
            move.expect(game.match.prompt())
            return with_round(game, notes=(*round.notes, (seat, require_text(move.text, MAX_NOTE)))[-MAX_NOTES:])
    raise stale_move_error()


def choose_side(game: Game, side: int) -> Game:
    return with_round(game, correct=CardFace(game.round.correct.card, side), phase=Writing())


def write(game: Game, seat: int, number: int | None) -> Game:
    game = with_round(game, numbers=(*game.round.numbers, (seat, number)))
    round = game.round
    if round.unwritten:
        return game
    # Seat order, so that nothing shows who wrote first.
    numbers = tuple((writer, dict(round.numbers)[writer]) for writer in round.writers)
    answered = [writer for writer, written in numbers if written is not None]
    if len(answered) < 2:
        return with_round(game, numbers=numbers, phase=Reveal("void"))
    return deal_options(with_round(game, numbers=numbers), answered)


def deal_options(game: Game, writers: list[int]) -> Game:
    dice, taken = Dice(game.seed, game.rolls), [*game.out_of_play, game.round.correct.card]
    options = []
    for writer in writers:
        for _ in range(2):
            taken.append(dice.draw(game.pool.size, taken))
        options.append((writer, tuple(taken[-2:])))
    return with_round(replace(game, rolls=dice.count), phase=ChoosingDummies(tuple(options)))


def choose_dummy(game: Game, choosing: ChoosingDummies, dummy: Dummy) -> Game:
    choosing = replace(choosing, chosen=(*choosing.chosen, dummy))
    if choosing.awaited:
        return with_round(game, phase=choosing)
    round, dice = game.round, Dice(game.seed, game.rolls)
    taken = [*game.out_of_play, round.correct.card, *(c for _, pair in choosing.options for c in pair)]
    lineup = [Dummy(round.correct, None), *choosing.chosen]
    for _ in range(deck_dummies(len(round.writers) + 1) + len(round.writers) - len(choosing.chosen)):
        taken.append(dice.draw(game.pool.size, taken))
        lineup.append(Dummy(dice.pick(game.pool.faces(taken[-1])), None))
    shuffled = dice.shuffled(lineup)
    return with_round(replace(game, rolls=dice.count), lineup=shuffled, phase=Guessing())


def pick(game: Game, place: int) -> Game:
    round = game.round
    card, picks = round.lineup[place], (*round.picks, place)
    game = with_round(game, picks=picks)
    if card.face == round.correct:
        return with_round(award_points(game, game.match.chair, game.options.worth(len(picks))), phase=Reveal("found"))
    if card.owner is not None:
        game = award_points(game, card.owner, DUMMY_POINTS)
    return with_round(game, phase=Reveal("failed")) if len(picks) == len(round.lineup) - 1 else game


def award_points(game: Game, seat: int, points: int) -> Game:
    return with_round(
        replace(game, match=game.match.scored({seat: points})), points=(*game.round.points, (seat, points))
    )


def waiting(game: Game) -> Wait:
    match, round = game.match, game.round
    match round.phase:
        case ChoosingSide(chooser=chooser):
            return Wait(f"{game.card_prompt}.side", (chooser,), secret=True, privy=round.writers)
        case Writing():
            return Wait(f"{game.card_prompt}.write", round.unwritten, secret=True, privy=round.writers)
        case ChoosingDummies() as choosing:
            return Wait(f"{game.card_prompt}.dummy", choosing.awaited, secret=True, privy=round.writers)
        case Guessing():
            return Wait(game.pick_prompt, (match.chair,))
        case Reveal():
            return Wait(match.prompt("reveal"), pace=Pace.REVEAL, optional=True, final=match.round >= match.rounds)


def default(game: Game, seat: int, present: bool) -> Game:
    round, dice = game.round, Dice(game.seed, game.rolls)
    match round.phase:
        case Reveal():
            return game
        case phase if seat == game.match.chair:
            return with_round(game, phase=Reveal("failed" if isinstance(phase, Guessing) else "void"))
        case ChoosingSide(chooser=chooser) if seat == chooser:
            side = dice.roll(2)
            return choose_side(replace(game, rolls=dice.count), side)
        case Writing() if seat in round.unwritten:
            return write(game, seat, None)
        case ChoosingDummies() as choosing if seat in choosing.awaited:
            dummy = Dummy(dice.pick(game.options_of(choosing, seat)), seat)
            return choose_dummy(replace(game, rolls=dice.count), choosing, dummy)
    return game


def expire(game: Game) -> Game:
    if game.too_few_cards and not any(player.won for player in game.match.players):
        return replace(game, match=game.match.ended(()))
    if game.match.round >= game.match.rounds:
        return replace(game, match=game.match.ended())
    return new_round(replace(game, match=game.match.next_round(), played=(*game.played, game.round.correct.card)))


def silent(game: Game) -> bool:
    return not isinstance(game.round.phase, Reveal)


def record(game: Game) -> RoundRecord | None:
    round = game.round
    if not isinstance(round.phase, Reveal):
        return None
    return RoundRecord(
        game.match.round,
        game.match.chair,
        round.phase.outcome,
        round.points,
        # A void round's numbers were never shown, so they are not recorded.
        (AskedQuestion(round.correct, None, round.numbers if round.lineup else ()),),
        tuple(face for _, face in round.replaced),
        dummies=tuple(
            replace(card, picked=place in round.picks)
            for place, card in enumerate(round.lineup)
            if card.face != round.correct
        ),
    )
