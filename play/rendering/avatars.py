"""A player's avatar: the markup that `static/css/characters.css` draws their character in."""

from typing import Protocol

from play.rules import characters


class Somebody(Protocol):
    """A person at a table, or a player in a recap."""

    @property
    def seat(self) -> int: ...

    @property
    def bot(self) -> bool: ...

    @property
    def character(self) -> str: ...


def drawing_of(person: Somebody) -> str:
    """The name of the person's drawing. A computer player, an absent Target and an erased name each have their own."""
    if person.bot:
        return characters.COMPUTER
    if person.character in characters.CHARACTERS:
        return person.character
    return characters.ANONYMOUS if person.seat else characters.ABSENT


def avatar_html(person: Somebody) -> str:
    """An empty element, which a screen reader skips: the person's name is always beside it."""
    return f'<i class="face is-{drawing_of(person)}"></i>'
