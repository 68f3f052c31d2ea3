"""Assigning players to tables. A room that is not split has one table."""

from dataclasses import replace
from functools import lru_cache
from math import ceil

from play.rules.base import MoveRefused, gettext_noop
from play.rules.chance import Dice
from play.rules.room.state import Member, Party, Room

Tables = tuple[tuple[Member, ...], ...]
Places = tuple[tuple[int, ...], ...]


def split_players(party: Party) -> Tables:
    """The players at each table.

    They are split evenly until table numbers are assigned, and those who share a device stay together.
    """
    players, setup = party.players, party.setup
    if not setup.table_size:
        return (players,)
    if any(member.table for member in players):
        tables: dict[int, list[Member]] = {}
        for member in players:
            tables.setdefault(member.table, []).append(member)
        return tuple(tuple(tables[number]) for number in sorted(tables))
    places = split_evenly(tuple([member.device for member in players]), setup.table_size, *setup.seats)
    return tuple([tuple([players[place] for place in seated]) for seated in places])


@lru_cache(64)  # a lobby asks for the same split many times
def split_evenly(devices: tuple[str, ...], size: int, fewest: int, most: int) -> Places:
    """Split players, given by their devices, into tables of about `size`. Return their indexes at each table."""
    players = len(devices)
    count = max(1, ceil(players / most), min(ceil(players / size), players // fewest))
    sharing: dict[str, list[int]] = {}
    for place, device in enumerate(devices):
        sharing.setdefault(device, []).append(place)
    groups = sorted(sharing.values(), key=len, reverse=True)
    # Shared devices can make the wanted number of tables impossible, and one near it possible.
    counts = range(ceil(players / most), players // fewest + 1) if groups and len(groups[0]) <= most else ()
    splits = (distribute(groups, other) for other in sorted(counts, key=lambda other: abs(other - count)))
    legal = (split for split in splits if all(fewest <= len(seated) <= most for seated in split))
    return next(legal, None) or distribute(groups, count)


def distribute(groups: list[list[int]], count: int) -> Places:
    """Spread the groups over `count` tables, putting each at the smallest table so far."""
    split: list[list[int]] = [[] for _ in range(count)]
    for together in groups:
        min(split, key=len).extend(together)
    return tuple(tuple(seated) for seated in split if seated) or ((),)


def assign_tables(party: Party) -> Party:
    """Store the present split in each member's `table`."""
    numbers = {member.seat: number for number, seated in enumerate(split_players(party), 1) for member in seated}
    return replace(party, members=tuple(replace(m, table=numbers.get(m.seat, 0)) for m in party.members))


def clear_tables(party: Party) -> Party:
    return replace(party, members=tuple(replace(member, table=0) for member in party.members))


def shuffle(party: Party, seed: str) -> Party:
    return clear_tables(replace(party, members=Dice(seed).shuffled(party.members)))


def move_to_table(party: Party, member: Member, number: int) -> Party:
    party = assign_tables(party)
    members = tuple(replace(m, table=number) if m.plays and m.device == member.device else m for m in party.members)
    return assign_tables(replace(party, members=members))


def table_for(room: Room, member: Member) -> int:
    """The table number for a newcomer: that of whoever shares their device, or else the smallest still playing."""
    if room.tables and member.table:
        return member.table
    others = [other for other in room.party.players if other.table]
    if beside := [other.table for other in others if other.device == member.device]:
        return beside[0]
    sizes = dict.fromkeys(range(1, len(room.tables) + 1), 0)
    for other in others:
        sizes[other.table] = sizes.get(other.table, 0) + 1
    done = {number for number, table in enumerate(room.tables, 1) if table.over}
    return min(sizes, key=lambda number: (number in done, sizes[number]), default=0)


def check_can_start(party: Party) -> None:
    fewest, most = party.setup.seats
    split = split_players(party)
    if len(party.players) < fewest:
        message = gettext_noop("This game needs at least %(fewest)d players. Here so far: %(count)d.")
        raise MoveRefused(message, fewest=fewest, count=len(party.players))
    for number, seated in enumerate(split, 1):
        if not fewest <= len(seated) <= most:
            message = gettext_noop("A table seats %(fewest)d to %(most)d, and table %(number)d has %(count)d.")
            raise MoveRefused(message, fewest=fewest, most=most, number=number, count=len(seated))
        if all(member.bot for member in seated):
            raise MoveRefused(gettext_noop("Every table needs a person among its computer players."))
