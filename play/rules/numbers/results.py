"""What a finished round of By the Numbers adds to pair scores and deck statistics."""

from collections.abc import Iterator

from play.rules.results import PairAttempt, RoundData, SideCounter


def pair_attempts(data: RoundData) -> Iterator[PairAttempt]:
    """The Answerer knows the table by picking its question. A writer knows the Answerer who picks their dummy."""
    if data["outcome"] == "found":
        yield PairAttempt(data["chair"], None, True)
    for dummy in data["dummies"]:
        if dummy["picked"]:
            yield PairAttempt(data["chair"], None, False)
        if dummy["owner"]:
            yield PairAttempt(dummy["owner"], data["chair"], dummy["picked"])


def count_sides(data: RoundData, counter: SideCounter) -> None:
    """Count replaced sides, answers and picked dummies. Computer players and black cards' numbers are left out."""
    bots = data["bots"]
    for side in data["refused"]:
        counter.add(side, "replaced", True)
    for asked in data["asked"]:
        numbers = [number for seat, number in asked["answers"] if seat not in bots and number is not None]
        if numbers:
            counter.add(asked["side"], "replaced", False)
        if not asked["side"]["black"]:
            for number in numbers:
                counter.add_answer(asked["side"], number)
    picked = sum(dummy["picked"] for dummy in data["dummies"])
    # An Answerer whose time ran out before any pick was neither fooled nor right.
    if data["chair"] not in bots and (picked or data["outcome"] == "found"):
        for dummy in data["dummies"]:
            if dummy["owner"] not in bots:
                counter.add(dummy["side"], "fools", dummy["picked"], picked / len(data["dummies"]))
