"""Checks typed text before it becomes an event, so that a refused text is never stored and a replay needs no list."""

from django.utils.translation import pgettext

from play import word_filter
from play.pools import Pool
from play.rules import names
from play.rules.base import Move, MoveRefused, clean_typed_text, gettext_noop
from play.rules.room import moves, striking
from play.rules.room.events import Act, Event, Join
from play.rules.room.state import Identity, Party, Room

NAME_VERBS = ("companion", "rename", "absent")
# These carry a number, or a text that is being taken away.
UNCHECKED_VERBS = ("write", "table", "unabsent")
MAX_CHECKED = 400  # characters, which is more than any move accepts


def is_needed(party: Party) -> bool:
    return party.filters_words or party.setup.approve_answers or bool(party.struck)


def screened(room: Room, pool: Pool, act: Act) -> Act:
    """Return the move, marked if its text is one of its card's choices. Raises `MoveRefused` for a rude text."""
    verb, prompt, choice, *_ = (*act.move.split(":"), "", "")
    if verb in UNCHECKED_VERBS or not (held := room.party.held_by(act.who)):
        return act
    if (number := moves.table_of(room, held)) and not (table := room.tables[number - 1]).over:
        face = room.party.setup.rules.question_for(table.game, Move(verb, prompt, choice))
        if face and act.text in (pool[face].choices or ()):
            return act._replace(tapped=True)
    check_text(room.party, act.who, act.text, is_name=verb in NAME_VERBS)
    return act


def check_join(party: Party, event: Event) -> None:
    if isinstance(event, Join) and not party.held_by(event.who):
        check_text(party, event.who, event.name, is_name=True)


def allowed_name(party: Party, name: str) -> str:
    """The name that an account brings where nobody is asked for one, or a plain one if the filter stops it."""
    rude = party.filters_words and word_filter.is_rude(name, party.language)
    return pgettext("in place of a rude name", "Player") if rude else name


def check_text(party: Party, who: Identity, text: str, *, is_name: bool = False) -> None:
    text = (names.clean(text) if is_name else clean_typed_text(text))[:MAX_CHECKED]
    striking.check_not_struck(party, who, text)
    if party.filters_words and word_filter.is_rude(text, party.language):
        if is_name:
            raise MoveRefused(gettext_noop("This room’s word filter does not allow that name. Pick another."))
        raise MoveRefused(gettext_noop("This room’s word filter stopped that, and nobody saw it. Put it another way."))
