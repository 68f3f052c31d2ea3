"""The moves of In Your Head played live, from the draw of the Target to its reveal."""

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
from play.rules.head import cards, duel, verdict
from play.rules.head.state import (
    MAX_ANSWER,
    MAX_NAMES,
    WINNING_SCORE,
    Answering,
    Asking,
    Duel,
    Game,
    LastChance,
    Options,
    Reveal,
    Round,
    Target,
    cards_needed,
)
from play.rules.match import AskedQuestion, Guess, Match, RoundRecord
from play.rules.side_play import VERDICT_VERBS

NAMING_MS = 10_000


def start(options: Options, match: Match, pool: PoolShape, seed: str, absent: tuple[str, ...]) -> Game:
    capacity = min(MAX_NAMES - len(absent), pool.size // cards_needed(options, 1))
    match = replace(match, capacity=capacity).first_round(match.chair)
    return new_round(Game(options, match, pool, seed, absent, Round(match.chair, LastChance())))


def new_round(game: Game) -> Game:
    dice = Dice(game.seed, game.rolls)
    fresh = Round(dice.pick(game.pad), LastChance())
    return next_asker(cards.refill(replace(game, round=fresh, rolls=dice.count)), 0)


def with_round(game: Game, **changes: Any) -> Game:
    return replace(game, round=replace(game.round, **changes))


def next_asker(game: Game, step: int) -> Game:
    """Go on round the table from `step`, to the next player who is still in."""
    askers, still_in = game.match.left_of(game.match.chair), game.still_in
    for place in range(step, len(askers) * game.options.questions):
        if (asker := askers[place % len(askers)]) in still_in:
            game = with_round(game, step=place, phase=Asking(asker))
            game = game if game.hand(asker) else cards.deal(game, asker, 1)
            if game.hand(asker):  # unless so many cards were taken down that there is none to draw
                return game
    return end_if_no_guessers(with_round(game, phase=LastChance()))


def end_if_no_guessers(game: Game) -> Game:
    """End the round if nobody is left to guess. It is void if nobody had a chance to."""
    if game.round.holder is not None:
        return game
    if game.still_in and (game.round.asked or not isinstance(game.round.phase, LastChance)):
        return game
    return end_unfound(game)


def end_unfound(game: Game) -> Game:
    tried = game.round.guesses or any(map(game.match.is_active, game.match.left_of(game.match.chair)))
    return fail_round(game) if game.round.asked and tried else reveal(game, "void", {})


def reveal(game: Game, outcome: str, points: dict[int, int]) -> Game:
    if isinstance(game.round.phase, Answering):
        game = cards.discard(game, game.round.phase.face.card)
    match = game.match.scored(points)
    if any(player.score >= WINNING_SCORE for player in match.players):
        match = match.last_round()
    return with_round(replace(game, match=match), phase=Reveal(outcome, tuple(points.items())), holder=None)


def fail_round(game: Game) -> Game:
    return reveal(game, "failed", {game.match.chair: -1})


def apply(game: Game, seat: int, move: Move) -> Game:
    round = game.round
    match round.phase, move.verb:
        case Duel() as running, _:
            return duel.apply(game, running, seat, move)
        case Reveal(), verb if verb in VERDICT_VERBS and seat == game.judge:
            move.expect(game.match.prompt())
            return with_round(game, asked=verdict.judged(round.asked, move))
        case Reveal(), _:
            raise stale_move_error()
        case Asking(asker=asker), "ask" if seat == asker:
            move.expect(game.question_prompt)
            faces = game.faces(seat)
            chosen = faces[move.choice_index(len(faces))]
            offered = tuple((face, face == chosen) for face in faces)
            return ask(with_round(game, offered=round.offered + offered), seat, chosen)
        case Answering() as question, "answer" | "aloud" if seat == game.match.chair:
            move.expect(game.question_prompt)
            return answer(game, question, require_text(move.text, MAX_ANSWER) if move.verb == "answer" else None)
        case Answering() as question, "refuse" if seat == game.match.chair and not round.refused:
            move.expect(game.question_prompt)
            return refuse(game, question)
        case _, "grab" if seat in game.still_in and round.asked:
            if round.holder == seat:
                raise stale_move_error()
            if round.holder is not None:
                raise MoveRefused(gettext_noop("Someone was quicker to the pawn. You have lost nothing."))
            move.expect(game.pawn_prompt)
            return with_round(game, holder=seat, grabs=round.grabs + 1)
        case _, "name" if seat == round.holder:
            move.expect(game.pawn_prompt)
            target = game.pad[move.choice_index(len(game.pad))]
            if any(guess.name == target for guess in round.guesses):
                raise MoveRefused(gettext_noop("That name has been tried already."))
            return guess_target(game, seat, target)
        case LastChance(given_up=given_up), "pass" if seat in game.still_in and seat != round.holder:
            move.expect(game.match.prompt())
            return end_if_no_guessers(with_round(game, phase=LastChance((*given_up, seat))))
    raise stale_move_error()


def ask(game: Game, seat: int, face: CardFace) -> Game:
    game = cards.with_hand(game, seat, tuple(card for card in game.hand(seat) if card != face.card))
    return with_round(game, phase=Answering(seat, face, len(game.round.guesses)))


def answer(game: Game, question: Answering, text: str | None) -> Game:
    asked = AskedQuestion(question.face, question.asker, ((game.match.chair, text),))
    game = with_round(cards.discard(game, question.face.card), asked=(*game.round.asked, asked))
    return next_asker(game, game.round.step + 1)


def refuse(game: Game, question: Answering) -> Game:
    # The new card is drawn before the refused one is discarded, or a rebuilt pile could hand it straight back.
    game = cards.discard(cards.deal(game, question.asker, 1, aside=(question.face.card,)), question.face.card)
    game = next_asker(with_round(game, refused=(question.face,), phase=Asking(question.asker)), game.round.step)
    return with_round(game, phase=Asking(question.asker, again=True)) if game.round.asks(question.asker) else game


def guess_target(game: Game, seat: int, target: Target | None) -> Game:
    round = game.round
    guess = Guess(seat, target, target == round.target, len(round.asked))
    game = with_round(game, holder=None, guesses=(*round.guesses, guess))
    if guess.right:
        return reveal(game, "found", {seat: 1, game.match.chair: 1})
    return next_asker(game, round.step + 1) if round.asks(seat) else end_if_no_guessers(game)


def take_down(game: Game, down: tuple[int, ...]) -> Game:
    """Never deal these cards again. If one is being answered, its asker draws another and asks again."""
    if not (new := set(down).difference(game.taken_down)):
        return game
    phase = game.round.phase
    on_table = (phase.face.card,) if isinstance(phase, Answering) and phase.face.card not in new else ()
    game = without_cards(game, new, aside=on_table)
    if on_table or not isinstance(phase, Asking | Answering):
        return game
    # The prompt changes whether or not the asker held one, since that is a secret.
    game = with_round(game, redeals=game.round.redeals + 1)
    if isinstance(phase, Answering):
        game = cards.deal(game, phase.asker, 1)
    return next_asker(game, game.round.step)


def without_cards(game: Game, down: set[int], *, aside: tuple[int, ...]) -> Game:
    """Take cards out of the game, which may leave it fewer seats, or make this round its last."""
    game = cards.take_down(game, down, aside=aside)
    seats = max(len(game.match.players), game.card_count // cards_needed(game.options, 1))
    match = replace(game.match, capacity=min(game.match.capacity, seats))
    return replace(game, match=match.last_round() if game.too_few_cards else match)


def waiting(game: Game) -> Wait:
    match, round = game.match, game.round
    if round.holder is not None:
        return Wait(game.pawn_prompt, (round.holder,), Pace.FIXED, NAMING_MS, interrupts=True)
    match round.phase:
        case Asking(asker=asker):
            return Wait(f"{game.question_prompt}.ask", (asker,), secret=True)
        case Answering():
            return Wait(f"{game.question_prompt}.answer", (match.chair,), secret=True)
        case LastChance():
            return Wait(match.prompt("last"), game.still_in, Pace.BRIEF, optional=True)
        case Reveal():
            final, judged = match.round >= match.rounds, game.judge is not None
            return Wait(match.prompt("reveal"), pace=Pace.REVEAL, optional=True, final=final, long=judged)
        case Duel() as running:
            return duel.waiting(game, running)
    raise AssertionError("A live game has no laps")


def default(game: Game, seat: int, present: bool) -> Game:
    round = game.round
    match round.phase:
        case Duel() as running:
            return duel.eliminate(game, running, seat)
        case Reveal():
            return game
        case _ if seat == game.match.chair:
            return fail_round(game) if present else reveal(game, "void", {})
        case _ if seat == round.holder:
            return guess_target(game, seat, None)
        case Asking(asker=asker) if seat == asker and game.match.is_active(seat):
            dice = Dice(game.seed, game.rolls)
            face = dice.pick(game.faces(seat))
            return ask(replace(game, rolls=dice.count), seat, face)
        case Asking(asker=asker) if seat == asker:
            return next_asker(game, round.step + 1)
        case LastChance(given_up=given_up):
            return end_if_no_guessers(with_round(game, phase=LastChance((*given_up, seat))))
    return end_if_no_guessers(game)


def expire(game: Game) -> Game:
    match game.round.phase:
        case Duel() as running:
            return duel.expire(game, running)
        case Reveal() if game.too_few_cards and not any(p.won or p.lost for p in game.match.players):
            return replace(game, match=game.match.ended(()))
        case Reveal() if game.match.round >= game.match.rounds:
            return duel.begin(game)
        case Reveal():
            return new_round(replace(game, match=game.match.next_round()))
    return fail_round(game)


def record(game: Game) -> RoundRecord | None:
    round = game.round
    if not isinstance(round.phase, Reveal):
        return None
    return RoundRecord(
        game.match.round,
        game.match.chair,
        round.phase.outcome,
        round.phase.points,
        round.asked,
        round.refused,
        offered=round.offered,
        target=round.target,
        guesses=round.guesses,
        laps=(round.step + 1) * game.match.by_turns,
    )
