"""Template tags for recaps: the podium, the score chart, and players' names inside sentences."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from decks.templatetags.library import join_names
from play.rendering.avatars import drawing_of
from play.results.recaps import Player, Recap
from play.rules.room.podium import fill_steps

register = template.Library()

# x is in percent and y is in pixels, so the chart fills any width and its text keeps its size.
TOP_PX, PLOT_HEIGHT_PX, FOOT_PX = 14, 220, 34
LABEL_HEIGHT_PX = 20  # the height of a name
LINE_GAP_PX = 3  # between lines that would otherwise hide each other
DASH_STYLES = 3
# Characters whose lines are of much the same colour, and so are dashed differently.
ALIKE_IN_COLOUR = (
    ("fox", "fish", "bear", "moose", "hedgehog"),
    ("chick", "bee", "lion", "star"),
    ("frog", "cactus", "dinosaur", "ghost"),
    ("owl", "whale", "butterfly", "elephant", "robot", "anonymous"),
    ("octopus", "cat", "bat"),
    ("rabbit", "snail", "crab", "mushroom"),
)


@register.filter
def bold_name(player: Player) -> SafeString:
    return format_html("<b><bdi>{}</bdi></b>", player.name)


@register.filter
def player_names(players: Sequence[Player]) -> SafeString:
    return join_names(player.name for player in players)


@register.inclusion_tag("play/results/podium.html")
def podium(recap: Recap) -> dict[str, Any]:
    steps = fill_steps([place for place in recap.places if place.rank] if recap.winners else [])
    return {"steps": steps, "others": [place for place in recap.places if not any(place in tied for tied in steps)]}


def axis_step(span: int, most: int) -> int:
    """The smallest round step that covers `span` in at most `most` steps."""
    return next((step for step in (1, 2, 5, 10, 20, 50, 100, 200) if span <= most * step), 500)


def space_labels(wanted: Sequence[float], floor: float) -> list[float]:
    """Move the labels' y positions, given top first, so that none overlap or go below `floor`."""
    placed: list[float] = []
    for y in wanted:
        placed.append(max(y, placed[-1] + LABEL_HEIGHT_PX) if placed else y)
    return [
        min(y, floor - LABEL_HEIGHT_PX * below) for below, y in zip(reversed(range(len(placed))), placed, strict=True)
    ]


def line_look(player: Player, players: Sequence[Player]) -> str:
    """The classes for a player's line: their character's colour, dashed if a better placed player has one like it."""
    drawing = drawing_of(player)
    alike = next((group for group in ALIKE_IN_COLOUR if drawing in group), (drawing,))
    earlier = sum(drawing_of(other) in alike for other in players[: players.index(player)])
    return f"is-{drawing} dash-{earlier % DASH_STYLES}"


@register.inclusion_tag("play/results/chart.html")
def score_chart(scores: Sequence[tuple[Player, dict[int, int]]]) -> dict[str, Any]:
    values = [score for _, after in scores for score in after.values()]
    last = max(number for _, after in scores for number in after)
    step, plot = axis_step(max(values) - min(values), 6), max(PLOT_HEIGHT_PX, LABEL_HEIGHT_PX * len(scores))
    low = step * math.floor(min(values) / step)
    high = max(low + step, step * math.ceil(max(values) / step))

    def x_of(number: int) -> str:
        return f"{100 * number / last:.2f}%"

    def y_of(score: int) -> float:
        return TOP_PX + plot * (high - score) / (high - low)

    def point(player: Player, number: int, score: int) -> tuple[str, int]:
        level = [other for other, after in scores if after.get(number) == score]
        nudge = (level.index(player) - (len(level) - 1) / 2) * min(LINE_GAP_PX, 12 / len(level))
        return x_of(number), round(y_of(score) + nudge)

    lines = []
    by_end = sorted(scores, key=lambda line: -line[1][max(line[1])])
    heights = space_labels([y_of(after[max(after)]) for _, after in by_end], TOP_PX + plot)
    for (player, after), height in zip(by_end, heights, strict=True):
        points = [point(player, number, after[number]) for number in sorted(after)]
        look = line_look(player, [other for other, _ in scores])
        lines.append(
            {
                "player": player,
                "look": look,
                "drawing": f"img/characters/{drawing_of(player)}.svg",
                "steps": list(pairwise(points)),
                "end": points[-1],
                "y": round(height),
            }
        )
    numbers = range(1, last + 1)
    return {
        "height": TOP_PX + plot + FOOT_PX,
        "foot": TOP_PX + plot + FOOT_PX - 8,
        "levels": [(score, round(y_of(score))) for score in range(low, high + 1, step)],
        "ticks": [(number, x_of(number)) for number in numbers if number % axis_step(last, 10) == 0],
        "lines": lines[::-1],  # the leader is drawn over the rest
        "numbers": numbers,
        "rows": [(player, [after.get(number) for number in numbers]) for player, after in scores],
    }
