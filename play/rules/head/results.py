"""What a finished round of In Your Head adds to pair scores and deck statistics."""

from collections.abc import Iterator

from play.rules.results import PairAttempt, RoundData, SideCounter


def pair_attempts(data: RoundData) -> Iterator[PairAttempt]:
    """A player knows a Target by naming them, or by answering as them so well that somebody else does."""
    yield PairAttempt(data["chair"], data["target"], data["outcome"] == "found")
    for guess in data["guesses"]:
        yield PairAttempt(guess["seat"], data["target"], guess["right"])


def count_sides(data: RoundData, counter: SideCounter) -> None:
    """Count which sides were chosen, refused and followed by a right guess. The typed answers are never read."""
    chosen = sum(side["chosen"] for side in data["offered"])
    for side in data["offered"]:
        counter.add(side, "chosen", side["chosen"], chosen / len(data["offered"]))
    for side in data["refused"]:
        counter.add(side, "refused", True)
    found_after = {guess["after"] for guess in data["guesses"] if guess["right"]}
    for count, asked in enumerate(data["asked"], 1):
        counter.add(asked["side"], "refused", False)
        if "laps" not in data:  # a guess after a lap follows no one question
            counter.add(asked["side"], "guessed", count in found_after)
