"""Gives out the characters, so that no two people at a table have the same one while any is free."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from play.rules import characters
from play.rules.base import MoveRefused, gettext_noop, stale_move_error
from play.rules.room import seating
from play.rules.room.state import Member, Party, Room


def character_of(member: Member) -> str:
    return characters.COMPUTER if member.bot else characters.of_seat(member.seat, member.character)


def in_use(party: Party, split: seating.Tables) -> dict[int, frozenset[str]]:
    """The characters of the players at each member's table in the lobby, by seat. A crowd's watchers are at none."""
    tables = [frozenset(map(character_of, seated)) for seated in split]
    at_table = {member.seat: used for seated, used in zip(split, tables, strict=True) for member in seated}
    watched = tables[0] if len(tables) == 1 else frozenset()
    return {member.seat: at_table.get(member.seat, watched) for member in party.members}


def pick(room: Room, member: Member, character: str) -> Room:
    if character not in characters.CHARACTERS:
        raise stale_move_error()
    if room.tables:
        raise MoveRefused(gettext_noop("That can be changed only in the lobby, before a game."))
    taken = in_use(room.party, seating.split_players(room.party))[member.seat] - {character_of(member)}
    if character in taken:
        raise MoveRefused(gettext_noop("Someone else has just taken that character. Pick another."))
    return room.with_party(room.party.with_member(member.seat, character=character, favourite=character))


def tables_of(room: Room) -> seating.Tables:
    """The players at each table. In a game this includes those who left, whom the podium still shows."""
    if not room.tables:
        return seating.split_players(room.party)
    players = [member for member in room.party.members if member.plays]
    return tuple(tuple(m for m in players if m.table == number) for number in range(1, len(room.tables) + 1))


def share_out(table: Sequence[Member], watchers: Sequence[Member], *, in_lobby: bool) -> Iterator[tuple[int, str]]:
    """Yield each seat with its character. Of two players who have the same one, the first keeps it."""
    held, given = {character_of(member) for member in table}, set[str]()
    for member in (*table, *watchers):
        character = character_of(member)
        if in_lobby and member.favourite and member.favourite not in held:
            character = member.favourite
        elif character in given and not member.bot:
            character = next((key for key in characters.KEYS if key not in held), character)
        # Watchers keep nothing from each other, since there may be hundreds.
        if member.plays:
            held.add(character)
            given.add(character)
        yield member.seat, character


def resolve_clashes(before: Party, room: Room) -> Room:
    """Give a free character to whoever has come to a table where theirs is taken.

    In the lobby, they get their favourite back as soon as it is free: a crowd's tables change as people join.
    """
    party, tables = room.party, tables_of(room)
    settled = {(member.seat, member.table) for member in before.members if member.plays}
    watchers = [member for member in party.members if not member.plays] if len(tables) == 1 else []
    given: dict[int, str] = {}
    for table in tables:
        by_claim = sorted(table, key=lambda m: ((m.seat, m.table) not in settled, character_of(m) != m.favourite))
        given.update(share_out(by_claim, watchers, in_lobby=not room.tables))
    changed = {m.seat for m in party.members if m.seat in given and given[m.seat] != character_of(m)}
    if not changed:
        return room
    members = tuple(replace(m, character=given[m.seat]) if m.seat in changed else m for m in party.members)
    return room.with_party(replace(party, members=members))
