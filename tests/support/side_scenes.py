"""The scenes of verdicts, laughs and side bets, and of In Your Head by turns."""

from dataclasses import replace
from itertools import cycle

from tests.support.table_scenes import SceneBuilder


def set_target(stage, seat):
    game = replace(stage.game, round=replace(stage.game.round, target=seat))
    stage.room = stage.room.with_table(1, replace(stage.room.tables[0], game=game))


def verdict_scenes(cast):
    stage, answers = SceneBuilder("personal", cast), cycle(cast.answers)
    players = stage.join(18 if cast.full else 5)
    stage.start()
    watchers = [stage.join(1) for _ in range(8 if cast.full else 2)]
    set_target(stage, 3)
    for asker in (2, 3, 4):
        stage.press(asker, "ask")
        stage.act(1, f"answer:{stage.game.question_prompt}", next(answers))
    stage.press(2, "grab")
    stage.press(2, "name", which=0)
    for seat in (2, players, *watchers):
        stage.act(seat, f"laugh:1.1-{seat % 3}.1:on")
    for place, seat in enumerate((2, *watchers)):
        stage.act(seat, f"bet:1.1:{2 + place * (place > 3 or place == 1)}")
    yield stage.scene("betting", 2, 4)
    stage.press(4, "grab")
    stage.act(4, f"name:{stage.game.pawn_prompt}:2")
    stage.act(3, "so-me:1.1:0")
    stage.act(3, "instead:1.1:1", next(answers))
    yield stage.scene("verdict", 3, 2)


def number_bet_scenes(cast):
    stage, numbers = SceneBuilder("number", cast), cycle(cast.numbers)
    stage.join(6 if cast.full else 4)
    stage.start()
    answerer, writers = stage.game.match.chair, stage.game.round.writers
    for verb in ("write", "dummy"):
        for seat in writers:
            stage.press(seat, verb, next(numbers))
    for place, seat in enumerate(writers):
        stage.act(seat, f"bet:1.1:{place}")
    yield stage.scene("try-bet", writers[0])
    lineup = stage.game.round.lineup
    stage.press(answerer, "pick", which=next(at for at, card in enumerate(lineup) if card.owner))
    yield stage.scene("try-bet-closed", writers[0])
    right = next(at for at, card in enumerate(lineup) if card.face == stage.game.round.correct)
    stage.act(answerer, f"pick:{stage.game.pick_prompt}:{right}")
    for seat in (answerer, writers[0]):
        stage.act(seat, f"laugh:1.1-0.{writers[1]}:on")
    yield stage.scene("try-bet-shown", writers[0])


def lap_scenes(cast):
    stage, answers = SceneBuilder("personal", cast, pace="1d"), cycle(cast.answers)
    askers = range(2, stage.join(18 if cast.full else 4) + 1)
    stage.start()
    set_target(stage, 3)
    stage.press(2, "ask")
    yield stage.scene("lap-asking", 2, 3)
    for seat in askers[1:]:
        stage.press(seat, "ask")
    stage.press(1, "answer", next(answers))
    yield stage.scene("lap-answering", 1, 2)
    for _ in askers[1:]:
        stage.press(1, "answer", next(answers))
    stage.press(2, "name", which=2)
    yield stage.scene("lap-guessing", 2, 3)
    for seat in askers[1:]:
        stage.press(seat, "pass")
    stage.act(3, "instead:1.1:1", next(answers))
    yield stage.scene("lap-verdict", 3, 4)


def side_scenes(cast):
    for script in (verdict_scenes, number_bet_scenes, lap_scenes):
        yield from script(cast)
