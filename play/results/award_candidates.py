"""Every award that a game's stored rounds bear out. A round has only its own game's parts, so no other's fits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from play.rules.awards import Award
from play.rules.results import RoundData, SideData

QUICK_ANSWERS = 2  # a Target who is named after no more answers than this was named quickly
COMEBACK_POINTS = 2


class Quote(NamedTuple):
    """An award that quotes an answer, with the side that was asked."""

    award: Award
    side: SideData


def most(key: str, seats: Iterable[Any], *, tries: Iterable[Any] = ()) -> Iterator[Award]:
    """The award for the seats that are listed most often. Absent Targets and watchers, who have no seat, get none."""
    counts, attempts = Counter(seat for seat in seats if seat), Counter(tries)
    if not counts:
        return
    best = max(counts.values())
    leaders = [seat for seat, count in counts.items() if count == best]
    fewest = min(attempts[seat] for seat in leaders)
    holders = sorted(seat for seat in leaders if attempts[seat] == fewest and isinstance(seat, int))
    yield Award(key, tuple(holders), best, fewest)


def least(key: str, results: Sequence[tuple[int, int]]) -> Iterator[Award]:
    """The award for the seats with the lowest of these (seat, result)."""
    if results:
        best = min(result for _, result in results)
        yield Award(key, tuple(sorted({seat for seat, result in results if result == best})), best)


def for_guessing(rounds: Sequence[RoundData]) -> Iterator[Award]:
    guesses = [(guess, data["target"]) for data in rounds for guess in data["guesses"] if guess["name"] is not None]
    guessers, right = [guess["seat"] for guess, _ in guesses], [guess for guess, _ in guesses if guess["right"]]
    yield from most("mind-reader", [guess["seat"] for guess in right], tries=guessers)
    yield from least("quick", [(g["seat"], g["after"]) for g in right if 0 < g["after"] <= QUICK_ANSWERS])
    yield from most("bold", guessers)
    pairs = [
        (g["seat"], target, g["right"]) for g, target in guesses if isinstance(target, int) and target != g["seat"]
    ]
    hits = Counter((seat, target) for seat, target, hit in pairs if hit)
    for (seat, target), count in hits.items():
        if count > 1:
            yield Award("kindred", (seat,), count, sum(pair[:2] == (seat, target) for pair in pairs), target)


def for_targets(rounds: Sequence[RoundData]) -> Iterator[Award]:
    # A round in which nothing was answered says nothing about its Target.
    played = [data for data in rounds if data["target"] and any(asked["answers"] for asked in data["asked"])]
    found = [data for data in played if data["outcome"] == "found"]
    targets, recognised = [data["target"] for data in played], [data["target"] for data in found]
    yield from most("mystery", [target for target in targets if target not in recognised])
    yield from most("unmistakable", recognised, tries=targets)
    verdicts = [(data, asked.get("verdict")) for data in played for asked in data["asked"]]
    yield from most("impressionist", [data["chair"] for data, verdict in verdicts if verdict == "so-me"])
    yield from most("surprising", [data["target"] for data, verdict in verdicts if verdict == "never"])


def for_line_ups(rounds: Sequence[RoundData]) -> Iterator[Award]:
    dummies = [dummy for data in rounds for dummy in data["dummies"]]
    yield from most("bluffer", [dummy["owner"] for dummy in dummies if dummy["picked"]])
    found = [data for data in rounds if data["dummies"] and data["outcome"] == "found"]
    tries = [(data, 1 + sum(dummy["picked"] for dummy in data["dummies"])) for data in found]
    # The last card turns over by itself.
    yield from least("detective", [(data["chair"], count) for data, count in tries if count <= len(data["dummies"])])


def for_numbers(questions: Iterable[dict[str, Any]]) -> Iterator[Award]:
    highest, lowest, alike = list[int](), list[int](), Counter[tuple[int, int]]()
    for asked in questions:
        numbers = {seat: number for seat, number in asked["answers"] if isinstance(number, int)}
        # A missing number may have been erased, and may have been the highest.
        if len(numbers) < max(2, len(asked["answers"])):
            continue
        for extreme, holders in ((max(numbers.values()), highest), (min(numbers.values()), lowest)):
            if len(seats := [seat for seat, number in numbers.items() if number == extreme]) == 1:
                holders += seats
        alike.update((one, other) for one, other in combinations(sorted(numbers), 2) if numbers[one] == numbers[other])
    yield from most("big", highest)
    yield from most("small", lowest)
    best = max(alike.values(), default=0)
    if len(pairs := [pair for pair, count in alike.items() if count == best]) == 1:
        yield Award("alike", pairs[0], best)


def for_scores(rounds: Sequence[RoundData], winners: Sequence[int]) -> Iterator[Award]:
    yield from most("oracle", [bet["seat"] for data in rounds for bet in data.get("bets", ()) if bet["right"]])
    scores = [dict(data["scores"]) for data in rounds]
    for seat in winners:
        behind = max((max(after.values()) - after[seat] for after in scores if seat in after), default=0)
        if behind >= COMEBACK_POINTS:
            yield Award("comeback", (seat,), behind)


def quotes(rounds: Sequence[RoundData]) -> list[Quote]:
    """The answers worth quoting, best first: by laughs, then the Target's verdict, then giving the Target away."""
    laughs = [count for data in rounds for asked in data["asked"] for _, count in asked.get("laughs", ())]
    found: list[tuple[tuple[int, bool, bool, int], Quote]] = []
    for data in rounds:
        answered = [asked for asked in data["asked"] if asked["answers"]]
        # By turns a whole lap is answered at once, so no one answer gives the Target away.
        decisive = {guess["after"] for guess in data["guesses"] if guess["right"] and not data.get("laps")}
        target = data["target"] if isinstance(data["target"], int) else 0
        for number, asked in enumerate(answered, 1):
            for seat, answer in asked["answers"]:
                count, approved = dict(asked.get("laughs", ())).get(seat, 0), asked.get("verdict") == "so-me"
                if count:
                    outright = count == max(laughs) and laughs.count(count) == 1
                    award = Award("funniest" if outright else "funny", (seat,), count)
                elif approved:
                    award = Award("spot-on", (seat,), other=target)
                elif number in decisive:
                    award = Award("giveaway", (seat,))
                elif isinstance(answer, str):
                    award = Award("quotable", (seat,))
                else:
                    continue
                quote = Quote(award._replace(answer=answer, side=asked["side"]["key"]), asked["side"])
                found.append(((count, approved, number in decisive, len(str(answer))), quote))
    return [quote for _, quote in sorted(found, key=lambda entry: entry[0], reverse=True)]
