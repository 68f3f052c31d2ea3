"""A player's avatar: their initial, on their seat's colour."""

from html import escape

from play.rules.parts import Person

TINTS = 8


def avatar_html(person: Person) -> str:
    letter = next((letter for letter in person.name if letter.isalnum()), person.name[:1])
    initial, tint = "⚙" if person.bot else letter.upper()[:1], person.seat % TINTS if person.seat else "none"
    return f'<span class="face tint-{tint}" aria-hidden="true">{escape(initial)}</span>'
