"""The moves that only the host may make."""

from play.rules.base import Move, Refused, gettext_noop, stale
from play.rules.room import lobby, people, seating, succession, table, transfers
from play.rules.room.state import Member, Party, Room, Who
from play.rules.values import replace

SWITCHES = {"lock": "locked", "hide": "code_hidden", "pause": "paused"}
ON_A_MEMBER = ("remove", "ban", "crown", "rename", "earlier", "later", "table", "rescue")
ON_THE_LOBBY = ("robot", "absent", "unabsent", "shuffle", "split")
VERBS = frozenset({*SWITCHES, *ON_A_MEMBER, *ON_THE_LOBBY, "skip", "last", "stop", "again", "notes", "admit"})


def check_host(room: Room, who: Who) -> Member:
    for member in room.party.held_by(who):
        if member.seat == room.party.host:
            return member
    raise Refused(gettext_noop("Only the host can do that."))


def act(room: Room, host: Member, move: Move, now: int) -> Room:
    party = room.party
    if move.verb in ON_A_MEMBER:
        member = next((m for m in party.members if str(m.seat) == move.prompt and not m.gone), None)
        if member is None:
            raise Refused(gettext_noop("That person has left the room."))
        return act_on(room, host, member, move)
    match move.verb:
        case "pause" if room.phase != "playing":
            raise stale()
        case "lock" if party.practice:
            raise stale()
        case "lock" | "hide" | "pause":
            return room.with_party(replace(party, **{SWITCHES[move.verb]: move.choice == "on"}))  # type: ignore[arg-type]
        case "skip":
            at = move.among(len(room.tables))
            return room.with_table(at + 1, table.skip(party, table.limited(room.tables[at], now), host.seat, move))
        case "notes" if party.classroom:
            return room.with_party(replace(party, setup=replace(party.setup, notes_off=move.choice == "off")))
        case "notes":
            raise stale()
        case "admit":
            return transfers.answer(room, move)
        case "split":
            return lobby.split(room)
        case "robot":
            return lobby.add_robot(room, now)
        case "absent":
            return lobby.add_absent(room, move.text)
        case "unabsent":
            return lobby.drop_absent(room, move.text)
        case "shuffle":
            lobby.check_open(room)
            return room.with_party(seating.shuffled(party, str(now)))
    move.expect(str(party.games))
    if move.verb == "again":
        return lobby.again(room)
    if room.phase != "playing":
        raise stale()
    if move.verb == "stop":
        party = replace(party, paused=False).told(gettext_noop("The host has ended the game."))
        return replace(room, party=party, tables=tuple(table.ended(party, at) for at in room.tables))
    tables = tuple(at if at.over else at.with_match(at.match.last_round()) for at in room.tables)
    return replace(room, party=party.told(gettext_noop("The host has called the last round.")), tables=tables)


def check_may_remove(party: Party, members: tuple[Member, ...]) -> None:
    for member in members:
        if succession.is_protected(party, member):
            message = gettext_noop("%(name)s is one of this room’s own hosts, so a stand-in cannot remove them.")
            raise Refused(message, name=member.name)


def act_on(room: Room, host: Member, member: Member, move: Move) -> Room:
    party = room.party
    match move.verb:
        case "remove" if member is not host:
            check_may_remove(party, (member,))
            return people.remove(room, member, gettext_noop("%(name)s has been removed."))
        case "ban" if member.device != host.device and not member.bot:
            check_may_remove(party, party.held_by(Who(member.device, member.user)))
            return people.ban(room, member)
        case "crown" if not member.bot:
            return succession.hand_over(room, member)
        case "rename" if party.classroom:
            return room.with_party(
                party.with_member(member.seat, name=people.free_name(room, move.text, seat=member.seat))
            )
        case "earlier" | "later":
            return lobby.reorder(room, member, -1 if move.verb == "earlier" else 1)
        case "table" if party.setup.table_size and member.plays:
            lobby.check_open(room)
            number = move._replace(choice=move.choice or move.text).among(len(seating.tables(party)) + 2)
            return room.with_party(seating.moved(party, member, max(1, number)))
        case "rescue" if not member.bot:
            transfers.check_may_give(party, member)
            party = party.with_member(member.seat, transfers=member.transfers + 1)
            return room.with_party(
                party.told(gettext_noop("The host has made a link to %(name)s’s seat."), member.name)
            )
    raise stale()
