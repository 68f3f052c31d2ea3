"""The lobby's forms for changing one's character."""

from functools import lru_cache
from typing import NamedTuple

from play.rules.characters import CHARACTERS
from play.rules.parts import Person, Slot


class CharacterOption(NamedTuple):
    key: str
    name: str
    move: Slot[str]  # empty if another player has it
    own: bool


class CharacterPicker(NamedTuple):
    person: Person
    name: str  # their character's
    options: Slot[tuple[CharacterOption, ...]]
    shared: bool  # the device holds several seats


class CharacterPickers(NamedTuple):
    pickers: Slot[tuple[CharacterPicker, ...]]


@lru_cache(512)  # a join leaves most of a crowd's tables as they were
def picker_for(person: Person, at_table: frozenset[str], *, shared: bool) -> CharacterPicker:
    """The picker for somebody at a table whose players have these characters."""
    taken = at_table - {person.character}
    options = tuple(
        CharacterOption(key, name, "" if key in taken else f"character:{person.seat}:{key}", key == person.character)
        for key, name in CHARACTERS.items()
    )
    return CharacterPicker(person, CHARACTERS[person.character], options, shared)
