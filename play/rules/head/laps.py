"""The moves of In Your Head by turns. In each lap everybody asks, all is answered, and everybody guesses or waits.

Dealing, scoring and the reveal are those of the live game. `Round.step` counts the laps from 0.
"""

from dataclasses import replace

from play.rules.base import CardFace, Move, MoveRefused, PoolShape, Wait, gettext_noop, require_text, stale_move_error
from play.rules.chance import Dice
from play.rules.head import cards, moves, verdict
from play.rules.head.moves import with_round
from play.rules.head.state import (
    MAX_ANSWER,
    Answering,
    Game,
    LapAnswering,
    LapAsking,
    LapGuessing,
    Options,
    PreviousRound,
    Reveal,
    Target,
)
from play.rules.match import AskedQuestion, Guess, Match
from play.rules.side_play import VERDICT_VERBS


def start(options: Options, match: Match, pool: PoolShape, seed: str, absent: tuple[str, ...]) -> Game:
    return begin_lap(moves.start(options, match, pool, seed, absent), 0)


def expire(game: Game) -> Game:
    """Go on from a reveal. Nobody waits for the Target's verdict, so they may give it during the next round."""
    match, after = game.match, moves.expire(game)
    if after.match.winners is not None:
        return after
    previous = PreviousRound(match.round, match.chair, game.judge, game.round.asked) if game.judge else None
    return begin_lap(replace(after, previous=previous), 0)


def lap_prompt(game: Game) -> str:
    return game.match.prompt("lap", game.round.step, game.round.redeals)


def ask_prompt(game: Game, seat: int) -> str:
    """It changes with any takedown, since one may have changed the hand that the move chooses from."""
    return f"{lap_prompt(game)}.{seat}.{len(game.taken_down)}"


def seat_prompt(game: Game, seat: int) -> str:
    """The prompt for answering this seat's question, or for its guess."""
    return f"{lap_prompt(game)}.{seat}"


def is_last_lap(game: Game) -> bool:
    return game.round.step + 1 >= game.options.questions


def open_questions(game: Game) -> tuple[Answering, ...]:
    phase = game.round.phase
    return phase.questions if isinstance(phase, LapAsking | LapAnswering) else ()


def cards_of(questions: tuple[Answering, ...]) -> tuple[int, ...]:
    return tuple([question.face.card for question in questions])


def without(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple([other for other in seats if other != seat])


def clockwise_in(game: Game) -> tuple[int, ...]:
    """Those who are still in, from the questioned player's left."""
    return tuple(filter(game.still_in.__contains__, game.match.left_of(game.match.chair)))


# The steps of a lap. Each goes on to the next once nobody owes a move.


def begin_lap(game: Game, lap: int) -> Game:
    return go_on_asking(with_round(game, step=lap), LapAsking(clockwise_in(game)))


def go_on_asking(game: Game, phase: LapAsking) -> Game:
    for seat in phase.owing:
        game = game if game.hand(seat) else cards.deal(game, seat, 1, aside=cards_of(phase.questions))
    # So many cards may have been taken down that there is none to draw.
    if owing := tuple(filter(game.hand, phase.owing)):
        return with_round(game, phase=replace(phase, owing=owing))
    order = game.match.left_of(game.match.chair)
    questions = tuple(sorted(phase.questions, key=lambda question: order.index(question.asker)))
    return go_on_answering(game, LapAnswering(questions, phase.asking_again))


def go_on_answering(game: Game, phase: LapAnswering) -> Game:
    game = with_round(game, phase=phase)
    if not game.still_in or not (phase.questions or phase.asking_again or game.round.asked):
        return moves.end_unfound(clear_table(game))
    if phase.questions:
        return game
    if again := tuple(filter(game.still_in.__contains__, phase.asking_again)):
        return go_on_asking(with_round(game, redeals=game.round.redeals + 1), LapAsking(again, again=True))
    return go_on_guessing(game, LapGuessing(clockwise_in(game))) if game.round.asked else moves.end_unfound(game)


def go_on_guessing(game: Game, phase: LapGuessing) -> Game:
    if phase.owing:
        return with_round(game, phase=phase)
    round, chair, named = game.round, game.match.chair, dict(phase.named)
    # Seat order, so that nothing shows who guessed first.
    guesses = [
        Guess(seat, named[seat], named[seat] == round.target, len(round.asked))
        for seat in game.match.left_of(chair)
        if named.get(seat) is not None
    ]
    game = with_round(game, guesses=(*round.guesses, *guesses))
    if right := [guess.seat for guess in guesses if guess.right]:
        return moves.reveal(game, "found", dict.fromkeys((*right, chair), 1))
    return begin_lap(game, round.step + 1) if game.still_in and not is_last_lap(game) else moves.end_unfound(game)


def clear_table(game: Game) -> Game:
    """Discard the questions that have not been answered, as the round ends."""
    return cards.discard(game, *cards_of(open_questions(game)))


# Moves


def apply(game: Game, seat: int, move: Move) -> Game:
    round = game.round
    match round.phase, move.verb:
        case Reveal(), _:
            return moves.apply(game, seat, move)
        case _, verb if verb in VERDICT_VERBS and game.previous and seat == game.previous.target:
            move.expect(verdict.previous_prompt(game, game.previous))
            return replace(game, previous=replace(game.previous, asked=verdict.judged(game.previous.asked, move)))
        case LapAsking() as asking, "ask" if seat in asking.owing:
            move.expect(ask_prompt(game, seat))
            faces = game.faces(seat)
            chosen = faces[move.choice_index(len(faces))]
            offered = tuple((face, face == chosen) for face in faces)
            return ask(with_round(game, offered=round.offered + offered), asking, seat, chosen)
        case LapAnswering() as answering, "answer" if seat == game.match.chair:
            return answer(game, answering, named_question(game, move), require_text(move.text, MAX_ANSWER))
        case LapAnswering() as answering, "refuse" if seat == game.match.chair and not round.refused:
            return refuse(game, answering, named_question(game, move))
        case LapGuessing() as guessing, "name" if seat in guessing.owing:
            move.expect(seat_prompt(game, seat))
            target = game.pad[move.choice_index(len(game.pad))]
            if any(guess.name == target for guess in round.guesses):
                raise MoveRefused(gettext_noop("That name has been tried already."))
            return name(game, guessing, seat, target)
        case LapGuessing() as guessing, "pass" if seat in guessing.owing:
            move.expect(seat_prompt(game, seat))
            return name(game, guessing, seat, None)
    raise stale_move_error()


def named_question(game: Game, move: Move) -> Answering:
    """The open question that a move's prompt names. They may be answered in any order."""
    for question in open_questions(game):
        if move.prompt == seat_prompt(game, question.asker):
            return question
    raise stale_move_error()


def ask(game: Game, phase: LapAsking, seat: int, face: CardFace) -> Game:
    game = cards.with_hand(game, seat, tuple(card for card in game.hand(seat) if card != face.card))
    questions = (*phase.questions, Answering(seat, face))
    return go_on_asking(game, replace(phase, owing=without(phase.owing, seat), questions=questions))


def answer(game: Game, phase: LapAnswering, question: Answering, text: str) -> Game:
    asked = AskedQuestion(question.face, question.asker, ((game.match.chair, text),))
    game = with_round(cards.discard(game, question.face.card), asked=(*game.round.asked, asked))
    return go_on_answering(game, replace(phase, questions=tuple(q for q in phase.questions if q != question)))


def refuse(game: Game, phase: LapAnswering, question: Answering) -> Game:
    """The asker draws another card, and asks again once the other questions have been answered."""
    # The new card is drawn before the refused one is discarded, or a rebuilt pile could hand it straight back.
    game = cards.discard(cards.deal(game, question.asker, 1, aside=cards_of(phase.questions)), question.face.card)
    phase = LapAnswering(tuple(q for q in phase.questions if q != question), (*phase.asking_again, question.asker))
    return go_on_answering(with_round(game, refused=(question.face,)), phase)


def name(game: Game, phase: LapGuessing, seat: int, target: Target | None) -> Game:
    return go_on_guessing(game, LapGuessing(without(phase.owing, seat), (*phase.named, (seat, target))))


def take_down(game: Game, down: tuple[int, ...]) -> Game:
    """Never deal these cards again. Whoever has asked one that is not yet answered draws another and asks again."""
    if not (new := set(down).difference(game.taken_down)):
        return game
    phase, questions = game.round.phase, open_questions(game)
    kept = tuple(question for question in questions if question.face.card not in new)
    game = moves.without_cards(game, new, aside=cards_of(kept))
    if not isinstance(phase, LapAsking | LapAnswering):
        return game
    askers = tuple(question.asker for question in questions if question not in kept)
    for asker in askers:
        game = cards.deal(game, asker, 1, aside=cards_of(kept))
    phase = replace(phase, questions=kept, asking_again=(*phase.asking_again, *askers))
    return go_on_asking(game, phase) if isinstance(phase, LapAsking) else go_on_answering(game, phase)


def waiting(game: Game) -> Wait:
    match game.round.phase:
        case LapAsking(owing=owing):
            return Wait(f"{lap_prompt(game)}.ask", owing, secret=True)
        case LapAnswering():
            return Wait(f"{lap_prompt(game)}.answer", (game.match.chair,), secret=True)
        case LapGuessing(owing=owing):
            return Wait(f"{lap_prompt(game)}.guess", owing, secret=True)
    return moves.waiting(game)


def default(game: Game, seat: int, present: bool) -> Game:
    """An asker plays a random card, and a guesser waits. Without the questioned player the round ends."""
    match game.round.phase:
        case Reveal():
            return game
        case _ if seat == game.match.chair:
            return moves.fail_round(clear_table(game)) if present else moves.reveal(clear_table(game), "void", {})
        case LapAsking() as asking if seat in asking.owing and game.match.is_active(seat):
            dice = Dice(game.seed, game.rolls)
            face = dice.pick(game.faces(seat))
            return ask(replace(game, rolls=dice.count), asking, seat, face)
        case LapAsking() as asking:
            return go_on_asking(game, replace(asking, owing=without(asking.owing, seat)))
        case LapAnswering() as answering:
            return go_on_answering(game, answering)
        case LapGuessing() as guessing if seat in guessing.owing:
            return name(game, guessing, seat, None)
    return game
