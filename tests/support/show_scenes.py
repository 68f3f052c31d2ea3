"""Every moment of the show, at the smallest and the fullest table, with every text at its limit in three languages."""

import re
from dataclasses import replace
from itertools import cycle

from play.rules.head.moves import with_round
from play.rules.room.events import Join
from play.rules.room.state import Identity
from tests.support.table_scenes import EXTREME_TEXTS, SampleTexts, SceneBuilder

SEATS = {"personal": 18, "number": 6}


def at_their_limits(names, question, answer):
    questions, answers = ((question * 30)[:300],), ((answer * 30)[:80], "W" * 80)
    return SampleTexts(names, questions, EXTREME_TEXTS.choices, answers, EXTREME_TEXTS.numbers, full=True)


LONGEST_TEXTS = {
    "en": at_their_limits(
        ("Wolfeschlegelsteinhausen", "Maximiliana Wilhelmina W"),
        "What would you say to somebody who had been waiting outside in the rain since Wednesday? ",
        "Whatever everybody else is having ",
    ),
    "fr": at_their_limits(
        ("Marie-Hélène Beauregarde", "Jean-Barthélemy Quesnoye"),
        "Que diriez-vous à quelqu’un qui attendrait dehors sous la pluie depuis mercredi après-midi ? ",
        "Exactement la même chose que les autres ",
    ),
    "ja": at_their_limits(
        ("勅使河原" * 6, "武者小路さくらこ" * 3),
        "水曜日から雨の中でずっと待っていた人に、あなたは何と声をかけますか？",
        "みんなと同じものをお願いします。",
    ),
}


def tap(stage, seat, verb, which=0):
    """Presses one of the buttons of a form that has many."""
    page = "".join(stage.scene("").regions(seat).values())
    stage.act(seat, re.findall(f'value="({verb}:[^"]*)"', page)[which])


def add_watchers(stage):
    seats = range(stage.room.party.seats_given + 1, stage.room.party.seats_given + 7)
    for seat in seats:
        stage.send(Join(Identity(f"d{seat}"), next(stage.names), watching=True))
    return seats


def in_your_head_moments(cast, players):
    stage, answers = SceneBuilder("personal", cast, options={"turns": 1}), cycle(cast.answers)
    stage.join(players)
    yield stage.scene("lobby", 1, 2)
    stage.start()
    stage.room = stage.room.with_table(1, replace(stage.room.tables[0], game=with_round(stage.game, target=2)))
    watchers = add_watchers(stage)
    yield stage.scene("round", 1, 2, 3)
    for asked in range(5):
        stage.press(stage.game.round.phase.asker, "ask")
        if asked in (0, 3):
            yield stage.scene(f"question-{asked}", 1, 2)
        stage.act(1, f"answer:{stage.game.question_prompt}", next(answers))
        if asked in (1, 2, 3):
            tap(stage, 2, "laugh")
        if asked in (0, 1, 3):
            yield stage.scene(f"answer-{asked}", 1, 2, 3)
    stage.press(stage.game.round.phase.asker, "ask")
    stage.press(2, "grab")
    yield stage.scene("pawn", 1, 2, 3)
    right = stage.game.pad.index(stage.game.round.target)
    stage.press(2, "name", which=right - 1)
    yield stage.scene("wrong", 1, 2, 3)
    stage.act(1, f"aloud:{stage.game.question_prompt}")
    yield stage.scene("aloud", 2)
    for which, seat in enumerate((2, *watchers)):
        tap(stage, seat, "bet", which=which % min(players - 1, 5))
    stage.press(3, "grab")
    stage.act(3, f"name:{stage.game.pawn_prompt}:{right}")
    yield stage.scene("found", 1, 2, 3)
    tap(stage, 2, "so-me", which=4)
    tap(stage, 2, "never", which=3)
    stage.press(2, "instead", next(answers))
    yield stage.scene("verdict", 1, 2, 3)
    stage.time_out()
    stage.act(1, "last:1")
    for seat in range(1, players + 1):
        stage.set_player(seat, won=9, lost=1 if seat == 2 else 2)
    stage.time_out()
    stage.time_out()
    yield stage.scene("failed", 2)
    stage.time_out()
    yield stage.scene("duel", 1)
    for _ in range(3):
        stage.time_out()
    yield stage.scene("three", 1)
    stage.press(1, "grab")
    stage.give_awards()
    yield stage.scene("podium", 1, 2)


def by_the_numbers_moments(cast, players):
    stage, numbers = SceneBuilder("number", cast), cycle(cast.numbers)
    stage.join(players)
    yield stage.scene("lobby", 1)
    stage.start()
    answerer, writers = stage.game.match.chair, stage.game.round.writers
    yield stage.scene("writing", answerer, writers[0])
    for seat in writers:
        stage.press(seat, "write", next(numbers))
    for seat in writers:
        stage.press(seat, "dummy")
    for which, seat in enumerate(add_watchers(stage)):
        tap(stage, seat, "bet", which=which % 4)
    yield stage.scene("line-up", answerer, writers[0])
    lineup, correct = stage.game.round.lineup, stage.game.round.correct
    picks = {
        "dummy-paid": [at for at, card in enumerate(lineup) if card.owner],
        "dummy": [at for at, card in enumerate(lineup) if not card.owner and card.face != correct],
        "found": [at for at, card in enumerate(lineup) if card.face == correct],
    }
    for name, places in picks.items():
        if places:
            stage.act(answerer, f"pick:{stage.game.pick_prompt}:{places[0]}")
            yield stage.scene(name, answerer, writers[0])
    tap(stage, answerer, "laugh")
    yield stage.scene("laugh", answerer)


def by_turns_moments(cast, players):
    stage, answers = SceneBuilder("personal", cast, pace="1d"), cycle(cast.answers)
    stage.join(players)
    stage.start()
    yield stage.scene("lap", 1, 2)
    for seat in range(2, players + 1):
        stage.press(seat, "ask")
    stage.press(1, "answer", next(answers), which=-1)
    yield stage.scene("lap-answers", 1, 2)


def all_moments(cast):
    scripts = (("personal", in_your_head_moments), ("personal", by_turns_moments), ("number", by_the_numbers_moments))
    for kind, script in scripts:
        for players in (3, SEATS[kind]):
            for scene in script(cast, players):
                yield scene._replace(name=f"{kind}-{players}-{scene.name}")
