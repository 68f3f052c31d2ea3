"""The moves that only the host may make."""

from dataclasses import replace

from play.rules.base import Move, MoveRefused, gettext_noop, stale_move_error
from play.rules.room import approval, host_handover, lobby, membership, seat_transfers, seating, striking, table
from play.rules.room.state import Identity, Member, Party, Room

SWITCHES = {"lock": "locked", "hide": "code_hidden", "pause": "paused"}
MEMBER_VERBS = ("remove", "ban", "crown", "rename", "earlier", "later", "table", "rescue")
LOBBY_VERBS = ("robot", "absent", "unabsent", "shuffle", "split")
SCREENING_VERBS = ("filter", "approvals", "approve", "reject")
VERBS = frozenset(
    {*SWITCHES, *SCREENING_VERBS, *MEMBER_VERBS, *LOBBY_VERBS, "skip", "last", "stop", "again", "notes", "admit"}
)


def check_host(room: Room, who: Identity) -> Member:
    """Return the host if `who` holds the host's seat, or raise `MoveRefused`."""
    for member in room.party.held_by(who):
        if member.seat == room.party.host:
            return member
    raise MoveRefused(gettext_noop("Only the host can do that."))


def act(room: Room, host: Member, move: Move, now: int) -> Room:
    """Apply one of the host's moves."""
    party = room.party
    if move.verb in MEMBER_VERBS:
        member = next((m for m in party.members if str(m.seat) == move.prompt and not m.gone), None)
        if member is None:
            raise MoveRefused(gettext_noop("That person has left the room."))
        return act_on_member(room, host, member, move)
    match move.verb:
        case "pause" if room.phase != "playing":
            raise stale_move_error()
        case "lock" if party.practice:
            raise stale_move_error()
        case "lock" | "hide" | "pause":
            return room.with_party(replace(party, **{SWITCHES[move.verb]: move.choice == "on"}))  # type: ignore[arg-type]
        case "skip":
            index = move.choice_index(len(room.tables))
            return room.with_table(
                index + 1, table.skip(party, table.apply_time_limit(room.tables[index], now), host.seat, move)
            )
        case "notes" if party.classroom:
            return room.with_party(replace(party, setup=replace(party.setup, notes_off=move.choice == "off")))
        case "notes":
            raise stale_move_error()
        case "filter" | "approvals" if party.absent_host and move.choice != "on":
            raise MoveRefused(gettext_noop("You are only standing in for the host, so you cannot turn that off."))
        case "filter":
            return room.with_party(replace(party, setup=replace(party.setup, word_filter=move.choice == "on")))
        case "approvals":
            return approval.switch(room, on=move.choice == "on")
        case "approve" | "reject":
            return approval.decide(room, move, now)
        case "admit":
            return seat_transfers.answer_request(room, move)
        case "split":
            return lobby.split_into_tables(room)
        case "robot":
            return lobby.add_robot(room, now)
        case "absent":
            return lobby.add_absent(room, move.text)
        case "unabsent":
            return lobby.drop_absent(room, move.text)
        case "shuffle":
            lobby.check_in_lobby(room)
            return room.with_party(seating.shuffle(party, str(now)))
    move.expect(str(party.games))
    if move.verb == "again":
        return lobby.return_to_lobby(room)
    if room.phase != "playing":
        raise stale_move_error()
    if move.verb == "stop":
        party = replace(party, paused=False).with_news(gettext_noop("The host has ended the game."))
        return replace(
            room, party=party, tables=tuple(table.end_early(party, game_table) for game_table in room.tables)
        )
    tables = tuple(
        game_table if game_table.over else game_table.with_match(game_table.match.last_round())
        for game_table in room.tables
    )
    return replace(room, party=party.with_news(gettext_noop("The host has called the last round.")), tables=tables)


def check_may_remove(party: Party, members: tuple[Member, ...]) -> None:
    for member in members:
        if host_handover.is_protected(party, member):
            message = gettext_noop("%(name)s is one of this room’s own hosts, so a stand-in cannot remove them.")
            raise MoveRefused(message, name=member.name)


def act_on_member(room: Room, host: Member, member: Member, move: Move) -> Room:
    """Apply a host's move that names a member, such as removing or renaming them."""
    party = room.party
    match move.verb:
        case "remove" if member is not host:
            check_may_remove(party, (member,))
            return membership.remove(room, member, gettext_noop("%(name)s has been removed."))
        case "ban" if member.device != host.device and not member.bot:
            check_may_remove(party, party.held_by(Identity(member.device, member.user)))
            return membership.ban(room, member)
        case "crown" if not member.bot:
            return host_handover.hand_over(room, member)
        case "rename" if striking.may_rename(party, member):
            name = membership.clean_unique_name(room, move.text, seat=member.seat)
            return room.with_party(striking.renamed(party, member, name))
        case "earlier" | "later":
            return lobby.reorder(room, member, -1 if move.verb == "earlier" else 1)
        case "table" if party.setup.table_size and member.plays:
            lobby.check_in_lobby(room)
            number = move._replace(choice=move.choice or move.text).choice_index(len(seating.split_players(party)) + 2)
            return room.with_party(seating.move_to_table(party, member, max(1, number)))
        case "rescue" if not member.bot:
            seat_transfers.check_may_give(party, member)
            party = party.with_member(member.seat, transfers=member.transfers + 1)
            return room.with_party(
                party.with_news(gettext_noop("The host has made a link to %(name)s’s seat."), member.name)
            )
    raise stale_move_error()
