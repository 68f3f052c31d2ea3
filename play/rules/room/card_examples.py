"""Model-written examples that start a player off on a card of their own, for each game and audience."""

from play.rules.base import gettext_noop

EXAMPLES: dict[str, dict[str, tuple[str, ...]]] = {
    "personal": {
        "": (
            gettext_noop("What would you be famous for in a very small village?"),
            gettext_noop("Which of us would you call to help move a piano?"),
            gettext_noop("What do you always pack and never use?"),
        ),
        "family": (
            gettext_noop("Which job at home would you hand to a robot?"),
            gettext_noop("What would you cook if you ran the kitchen for a day?"),
            gettext_noop("Where is your best hiding place?"),
        ),
        "class": (
            gettext_noop("Which new subject would you add to the timetable?"),
            gettext_noop("Which animal would you choose as the class pet?"),
            gettext_noop("Where would you take us on a school trip?"),
        ),
        "work": (
            gettext_noop("What would you do with a meeting that ends early?"),
            gettext_noop("What would your job title be if it were honest?"),
            gettext_noop("Which snack would get you to any meeting?"),
        ),
    },
    "number": {
        "": (
            gettext_noop("How many days could you last without your phone?"),
            gettext_noop("Out of 100, how good is your sense of direction?"),
            gettext_noop("How many mugs do you own?"),
        ),
        "family": (
            gettext_noop("How many pancakes could you eat in one go?"),
            gettext_noop("How many minutes do you take to get out of bed?"),
            gettext_noop("Out of 10, how tidy is your room?"),
        ),
        "class": (
            gettext_noop("How many pens have you lost this year?"),
            gettext_noop("How many minutes should break last?"),
            gettext_noop("For how many seconds can you stand on one leg?"),
        ),
        "work": (
            gettext_noop("How many tabs do you have open on a normal day?"),
            gettext_noop("How many minutes does the perfect meeting last?"),
            gettext_noop("How many hot drinks get you through a Monday?"),
        ),
    },
}


def example(kind: str, audience: str, turn: int) -> str:
    """An example for this game and audience, or "" for a game that has none. Each `turn` gives the next."""
    by_audience = EXAMPLES.get(kind, {})
    examples = by_audience.get(audience) or by_audience.get("") or ("",)
    return examples[turn % len(examples)]
