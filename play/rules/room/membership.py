"""Joining and leaving a room, bans, presence and shared screens."""

from dataclasses import replace

from play.rules import names
from play.rules.base import MoveRefused, gettext_noop, require_text
from play.rules.room import clock, host_handover, own_cards, seating, table
from play.rules.room.events import Join, OpenScreen, Presence, ProcessDied
from play.rules.room.state import MAX_NAME, MAX_WATCHERS, Identity, Member, Party, Room


def clean_unique_name(room: Room, text: str, *, seat: int = 0) -> str:
    """Return the cleaned name, or raise `MoveRefused` if it is invalid or taken by anyone other than `seat`."""
    if not (name := names.clean(text)):
        raise MoveRefused(gettext_noop("Type a name first."))
    name = require_text(name, MAX_NAME)
    scored_seats = {
        player.seat for game_table in room.tables for player in (*game_table.match.players, *game_table.match.left)
    }
    taken = [m.name for m in room.party.members if m.seat != seat and (not m.gone or m.seat in scored_seats)]
    for other in (*taken, *room.party.setup.absent):
        if names.alike(name, other):
            raise MoveRefused(gettext_noop("Someone here is already called %(name)s. Pick another name."), name=other)
    return name


def check_may_enter(party: Party, who: Identity, *, invited: bool = False) -> None:
    """Raise `MoveRefused` if `who` is banned, or if the room is locked and they are not invited."""
    if bans := party.bans_on(who):
        if all(out.user in party.expelled for out in bans):
            raise MoveRefused(gettext_noop("You have been removed from this room."))
        raise MoveRefused(gettext_noop("The host has removed you from this room."))
    if party.locked and not invited:
        raise MoveRefused(gettext_noop("The host has locked this room. Ask them to unlock it."))


def join(room: Room, event: Join, now: int) -> Room:
    party = room.party
    if party.held_by(event.who):
        return room
    # Co-hosts skip bans and the lock, or a guest who became host could keep a group's own hosts out of its only room.
    if not event.cohost:
        check_may_enter(party, event.who)
    if event.who.user in party.expelled:
        room = readmit(room, event.who.user)
        party = room.party
    # An account has only one seat, so a seat that it moved to another device becomes a guest's.
    for member in party.members:
        if member.moved and member.user == event.who.user and not member.gone:
            room = room.with_party(party.with_member(member.seat, user=0))
    opener = event.cohost and not (party.seats_given or party.group)
    member = Member(0, event.name, *event.who, not event.watching, cohost=event.cohost, opener=opener)
    return admit(room, replace(member, character=event.character, favourite=event.character), now)


def earlier_seat(room: Room, member: Member) -> Member | None:
    """The seat that a joining member had in this game before they left or were removed, if any."""
    party = room.party
    in_round = {player.seat for game_table in room.tables if not game_table.over for player in game_table.match.players}

    def is_theirs(old: Member) -> bool:
        if old.user and member.user:
            return old.user == member.user
        if old.device == member.device:
            return not (old.companion or member.companion) or names.alike(old.name, member.name)
        # A guest may match by name alone, but not while the seat holds secrets of the current round.
        needs_proof = old.user or old.seat in in_round or party.is_banned(Identity(old.device))
        return not needs_proof and names.alike(old.name, member.name)

    found = [old for old in party.members if old.gone and not (old.bot or member.bot) and is_theirs(old)]
    return max(found, key=lambda old: names.alike(old.name, member.name), default=None)


def admit(room: Room, member: Member, now: int) -> Room:
    """Add a member to the room, in their earlier seat if they had one. They watch if every seat is taken."""
    party = room.party
    other_requests = tuple(
        request for request in party.requests if not request.seat or request.who.device != member.device
    )
    previous = earlier_seat(room, member)
    seat = previous.seat if previous else party.seats_given + 1
    name = clean_unique_name(room, member.name, seat=seat)
    plays = member.plays and len(party.players) < party.setup.capacity
    if not plays and sum(not m.plays and not m.gone for m in party.members) >= MAX_WATCHERS:
        raise MoveRefused(gettext_noop("This room is full."))
    member = replace(member, seat=seat, name=name, plays=False, offline_since=now, benched=member.plays and not plays)
    if previous:
        member = replace(member, played=previous.played, table=previous.table, transfers=previous.transfers + 1)
        member = replace(member, character=previous.character)
        # Anybody can type the opener's name, so their rights go only to their device or their account.
        if previous.opener and (previous.device == member.device or previous.user == member.user > 0):
            member = replace(member, opener=True, cohost=True)
        if (previous.device, previous.name) == (member.device, name):
            member = replace(member, consent=previous.consent)
    members = tuple(member if m.seat == seat else m for m in party.members) if previous else (*party.members, member)
    party = replace(party, members=members, requests=other_requests, seats_given=max(seat, party.seats_given))
    party = own_cards.after_joining(party, member)
    if not party.host and not member.bot:
        party = replace(party, host=seat)
    news = gettext_noop("%(name)s has joined.") if plays else gettext_noop("%(name)s is watching.")
    room = room.with_party(party.with_news(news, name))
    return sit(room, seat) if plays else room


def sit(room: Room, seat: int) -> Room:
    """Make a watcher a player: at once in the lobby, and from the next round in a game."""
    if len(room.party.players) >= room.party.setup.capacity:
        raise MoveRefused(gettext_noop("Every seat is taken."))
    member = room.party.member(seat)
    assert member
    party = room.party.with_member(seat, plays=True, benched=False, table=seating.table_for(room, member))
    return add_to_game(room.with_party(party), seat)


def add_to_game(room: Room, seat: int) -> Room:
    """Add a player to the running game at their table, once they have consented to any black cards in it."""
    member = room.party.member(seat)
    assert member
    if not (room.tables and member.plays and (member.consent or member.bot or not room.party.black)):
        return room
    game_table = room.tables[member.table - 1]
    return (
        room
        if game_table.over or seat in game_table.match.latecomers
        else room.with_table(member.table, table.arrive(game_table, seat))
    )


def remove(room: Room, member: Member, news: str) -> Room:
    """Take a member out of the room and its game. One who has played stays listed, as `gone`, for the results."""
    party = own_cards.after_leaving(room.party, member).with_member(member.seat, gone=True, via="")
    party = replace(party, requests=tuple(request for request in party.requests if request.seat != member.seat))
    game_table = room.tables[member.table - 1] if room.tables and member.table else None
    if game_table is None or not (game_table.match.player(member.seat) or member.played):
        party = replace(party, members=tuple(m for m in party.members if m.seat != member.seat))
    else:
        party = party.with_member(member.seat, played=True)
    room = room.with_party(party.with_news(news, member.name))
    if game_table:
        room = room.with_table(member.table, table.depart(party, game_table, member.seat))
    if room.phase == "over":
        room = room.with_party(replace(room.party, paused=False))
    return host_handover.after_leaving(room, member.seat)


def ban(room: Room, member: Member) -> Room:
    """Remove every seat that the member's device or account holds, and stop either from joining again."""
    who = Identity(member.device, member.user)
    room = room.with_party(own_cards.after_ban(room.party, [held.seat for held in room.party.held_by(who)]))
    for held in room.party.held_by(who):
        room = remove(room, held, gettext_noop("%(name)s has been removed."))
    screens = tuple(screen for screen in room.party.screens if screen[0] != who.device)
    chat = tuple(line for line in room.party.chat if line.seat != member.seat)
    party = replace(room.party, banned=(*room.party.banned, who), screens=screens, chat=chat)
    return room.with_party(party.without_expelled(who.user))  # so that this ban outlasts a reinstatement


def expel(room: Room, user: int) -> Room:
    """Ban a suspended or deleted account, and take its name off the podiums."""
    for member in room.party.members:
        if member.user == user and not member.gone:
            room = ban(room, member)
            room = room.with_party(replace(room.party, expelled=(*room.party.expelled, user)))
        if member.user == user:
            for game_table in room.tables:
                room = withdraw(room, game_table.key, member.seat)
    return room


def readmit(room: Room, user: int) -> Room:
    """Undo `expel` for an account that has been reinstated. A game that is over keeps its podium."""
    party, seats = room.party, {member.seat for member in room.party.members if member.user == user}
    banned = tuple(out for out in party.banned if out.user != user)
    party = replace(party, banned=banned).without_expelled(user)
    tables = tuple(
        it if it.over else replace(it, withdrawn=tuple(seat for seat in it.withdrawn if seat not in seats))
        for it in room.tables
    )
    return replace(room, party=party, tables=tables)


def withdraw(room: Room, game: str, seat: int) -> Room:
    """Take a name off this game's podium."""
    for number, game_table in enumerate(room.tables, 1):
        if game_table.key == game and game_table.match.player(seat) and seat not in game_table.withdrawn:
            return room.with_table(number, replace(game_table, withdrawn=(*game_table.withdrawn, seat), awards=None))
    return room


def update_presence(room: Room, event: Presence, now: int) -> Room:
    """Mark members as online or offline."""
    party = room.party
    online = {member.seat for member in party.members if member.via}
    # When the first person returns to an empty room or table, the grace periods of the others there start again.
    seat_sets = [
        frozenset(member.seat for member in party.members),
        *(game_table.match.seated for game_table in room.tables),
    ]
    restarted = {
        seat for seats in seat_sets if not seats & online and seats.intersection(event.arrived) for seat in seats
    }

    def updated(member: Member) -> Member:
        if member.seat in event.arrived and not member.gone:
            return replace(member, via=event.process, offline_since=0)
        if member.seat in event.left and member.via == event.process:
            return replace(member, via="", offline_since=now)
        return replace(member, offline_since=now) if member.seat in restarted and not member.bot else member

    return host_handover.restore_host(room.with_party(replace(party, members=tuple(map(updated, party.members)))))


def drop_process(room: Room, event: ProcessDied, now: int) -> Room:
    """Mark a dead process's members as offline, and stop the clock at each table that this leaves empty."""
    lost = tuple(member.seat for member in room.party.members if member.via == event.process)
    if not lost:
        return room
    room = update_presence(room, Presence(event.process, left=lost), now)
    return replace(
        room, tables=tuple(clock.stop_if_empty(room.party, game_table, event.since) for game_table in room.tables)
    )


def open_screen(room: Room, event: OpenScreen) -> Room:
    party = room.party
    if event.who.device not in dict(party.screens) and not party.held_by(event.who):
        check_may_enter(party, event.who)
    return room.with_party(with_screen(party, event.who.device, consent=event.consent))


def with_screen(party: Party, device: str, *, consent: bool = False) -> Party:
    screens = dict(party.screens)
    screens[device] = consent or screens.get(device, False)
    return replace(party, screens=tuple(screens.items())[-MAX_WATCHERS:])


def link_account(room: Room, who: Identity) -> Room:
    """Link a guest's seat to the account that they have signed in to. On a shared device, link the first seat."""
    held = room.party.held_by(who)
    if not who.user or not held or held[0].companion or any(member.user for member in held):
        return room
    return room.with_party(room.party.with_member(held[0].seat, user=who.user))
