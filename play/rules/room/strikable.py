"""Lists the texts in a room that its host may strike. None is a secret, so neither the list nor a refusal tells one."""

from collections.abc import Iterator
from typing import TypeVar

from play.rules.base import CardFace
from play.rules.parts import Note
from play.rules.room.state import Party
from play.rules.room.view import RoomViews, Viewer
from play.rules.typed import CHAT, NOTE, TypedText

T = TypeVar("T")


def names_in(party: Party) -> dict[str, int]:
    """Each name on show, with its seat. Somebody who has left may still be in the chat or the news."""
    found = dict.fromkeys((party.news.name, party.news.other) if party.news else (), 0)
    found |= {line.name: line.seat for line in party.chat} | dict.fromkeys(party.setup.absent, 0)
    found |= {member.name: member.seat for member in party.members}
    return {name: seat for name, seat in found.items() if name}


def sees_games(views: RoomViews, host: Viewer) -> bool:
    """Whether the host has agreed to any black cards, without which they see nothing of a game or its chat."""
    viewer_info = views.viewer_info(host)
    return bool(viewer_info and not viewer_info.consent_prompt)


def texts(views: RoomViews, host: Viewer) -> Iterator[TypedText]:
    """The answers at every table, and the notes and the chat that are on the host's own page. Newest first."""
    if not sees_games(views, host) or not (page := views.of(host)):
        return
    room = views.room
    for table in room.tables:
        yield from reversed(list(room.party.setup.rules.typed_answers(table.game)))
    yield from (TypedText(NOTE, note.text, note.who.seat) for note in parts_in(page[1].notes, Note))
    table_shown = views.table_shown_to(host) if room.tables else 0
    lines = [line for line in reversed(room.party.chat) if line.table in (0, table_shown)]
    yield from (TypedText(CHAT, line.text, line.seat) for line in lines)


def cards(views: RoomViews, host: Viewer) -> Iterator[CardFace]:
    """The cards that every table has on show."""
    for number in range(1, len(views.room.tables) + 1) if sees_games(views, host) else ():
        yield from parts_in(views.table_view(number).common, CardFace)


def parts_in(part: object, kind: type[T]) -> Iterator[T]:
    if isinstance(part, kind):
        yield part
    elif isinstance(part, tuple):
        for inner in part:
            yield from parts_in(inner, kind)
