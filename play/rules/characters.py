"""The characters that stand for players. Each is drawn in `static/img/characters/KEY.svg`.

Keys are stored. So is their order, in effect: a member with no stored character has the one at their seat's number.
"""

from play.rules.base import gettext_noop

# Neighbours differ most in shape and colour, since a small table is given the first few.
CHARACTERS = {
    "fox": gettext_noop("Fox"),
    "frog": gettext_noop("Frog"),
    "owl": gettext_noop("Owl"),
    "rabbit": gettext_noop("Rabbit"),
    "chick": gettext_noop("Chick"),
    "octopus": gettext_noop("Octopus"),
    "bear": gettext_noop("Bear"),
    "crab": gettext_noop("Crab"),
    "elephant": gettext_noop("Elephant"),
    "cactus": gettext_noop("Cactus"),
    "lion": gettext_noop("Lion"),
    "ghost": gettext_noop("Ghost"),
    "mushroom": gettext_noop("Mushroom"),
    "whale": gettext_noop("Whale"),
    "bee": gettext_noop("Bee"),
    "cat": gettext_noop("Cat"),
    "dinosaur": gettext_noop("Dinosaur"),
    "snail": gettext_noop("Snail"),
    "moose": gettext_noop("Moose"),
    "butterfly": gettext_noop("Butterfly"),
    "fish": gettext_noop("Fish"),
    "bat": gettext_noop("Bat"),
    "hedgehog": gettext_noop("Hedgehog"),
    "star": gettext_noop("Star"),
}
KEYS = tuple(CHARACTERS)
# Nobody can pick these.
COMPUTER, ABSENT, ANONYMOUS = "robot", "absent", "anonymous"


def of_seat(seat: int, stored: str = "") -> str:
    """The stored character, or else the one that goes with the seat's number."""
    return stored or KEYS[(seat - 1) % len(KEYS)]
