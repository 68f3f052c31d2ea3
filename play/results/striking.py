"""Lists and strikes the texts in stored results, which recaps, awards, history and standings are all built from."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import QuerySet

from play.models import Game, Group, RoundResult, Seat
from play.results import card_sets, recaps
from play.rules.base import STRUCK
from play.rules.results import RoundData
from play.rules.typed import ANSWER, CARD, NAME, TypedText


def names_in(rounds: Sequence[RoundData], seats: Sequence[Seat] = ()) -> dict[str, int]:
    """Each name with its seat, which for an absent Target is 0."""
    named = [data["target"] for data in rounds]
    named += [guess["name"] for data in rounds for guess in data["guesses"]]
    named += [bet["on"] for data in rounds for bet in data.get("bets", ())]
    absent = dict.fromkeys((name for name in named if isinstance(name, str)), 0)
    return {seat.name: seat.number for seat in seats if seat.name} | absent


def texts_in(rounds: Sequence[RoundData], card_filter: recaps.CardFilter) -> Iterator[TypedText]:
    """The answers and the cards that this reader's recap shows, newest first."""
    for data in reversed(rounds):
        played = [asked for asked in data["asked"] if asked["answers"] and not card_filter.over(asked["side"]).hidden]
        for asked in reversed(played):
            answers = (*asked["answers"], (data["target"], asked.get("instead")))
            yield from (TypedText(ANSWER, text, seat) for seat, text in answers if isinstance(text, str))
        for side in (part["side"] for part in (*played, *data["dummies"])):
            if text := card_filter.over(side).text:
                yield TypedText(CARD, text, key=side["key"])


@transaction.atomic
def strike(*, games: QuerySet[Game], struck: TypedText) -> None:
    """Replace a text in these games' results. Doing it again changes nothing."""
    if struck.kind not in (NAME, ANSWER, CARD):
        return
    keys = list(games.values_list("pk", flat=True))
    rounds = RoundResult.objects.filter(game__in=keys).order_by("pk").select_for_update()
    changed = [result for result in rounds if result.data and strike_in_round(result.data, struck)]
    RoundResult.objects.bulk_update(changed, ["data"])
    if struck.kind == NAME:
        Seat.objects.filter(game__in=keys, name=struck.text).update(name=struck.instead)
        # A group's next room would bring an absent Target back.
        for group in Group.objects.filter(circle__in=games.values("circle")).select_for_update():
            if group.setup and struck.text in group.setup.get("absent", ()):
                group.setup["absent"] = list(map(struck.name, group.setup["absent"]))
                group.save(update_fields=["setup"])
    for game in keys if struck.kind == CARD else ():
        card_sets.strike(game=game, key=struck.key)


def strike_in_round(data: RoundData, struck: TypedText) -> bool:
    """Replace the text in a round's data, and return whether it was there."""
    before = repr(data)
    for asked in data["asked"]:
        asked["answers"] = [[seat, struck.answer(seat, given)] for seat, given in asked["answers"]]
        if "laughs" in asked:
            asked["laughs"] = [laugh for laugh in asked["laughs"] if [laugh[0], STRUCK] not in asked["answers"]]
        if "instead" in asked:
            asked["instead"] = struck.answer(data["target"], asked["instead"])
    for holder, field in (
        (data, "target"),
        *((guess, "name") for guess in data["guesses"]),
        *((bet, "on") for bet in data.get("bets", ())),
    ):
        holder[field] = struck.name(holder[field])
    for side in recaps.sides_in(data):
        if struck.kind == CARD and side["key"] == struck.key:
            side["text"] = STRUCK
            side.pop("translations", None)
    return repr(data) != before
