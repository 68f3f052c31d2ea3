"""Coming, going and being there."""

from play.rules.base import Refused, fold, gettext_noop, tidy, typed
from play.rules.room import clock, seating, table
from play.rules.room.events import Claim, Join, Lapse, Presence, Screen
from play.rules.room.state import GRACE, MAX_NAME, MOST_WATCHERS, Member, Party, Room, Who
from play.rules.values import replace


def free_name(room: Room, text: str, *, seat: int = 0) -> str:
    """A name that nobody has, but for the holder of `seat`."""
    if not fold(tidy(text)):
        raise Refused(gettext_noop("Type a name first."))
    name = typed(text, MAX_NAME)
    on_pads = {player.seat for at in room.tables for player in at.match.players}
    names = [m.name for m in room.party.members if m.seat != seat and (not m.gone or m.seat in on_pads)]
    if fold(name) in map(fold, (*names, *room.party.setup.absent)):
        raise Refused(gettext_noop("Someone here is already called %(name)s. Pick another name."), name=name)
    return name


def check_door(party: Party, who: Who, *, invited: bool = False) -> None:
    if party.bars(who):
        raise Refused(gettext_noop("The host has removed you from this room."))
    if party.locked and not invited:
        raise Refused(gettext_noop("The host has locked this room. Ask them to unlock it."))


def join(room: Room, event: Join, now: int) -> Room:
    if room.party.held_by(event.who):
        return room
    # Otherwise a guest who has come to host could keep a group's own hosts out of its only room.
    if not event.cohost:
        check_door(room.party, event.who)
    return admit(room, Member(0, event.name, *event.who, plays=not event.watching, cohost=event.cohost), now)


def admit(room: Room, member: Member, now: int) -> Room:
    party = room.party
    again = [m for m in party.members if m.gone and (m.device, fold(m.name)) == (member.device, fold(member.name))]
    seat = again[0].seat if again else party.seats_given + 1
    name = free_name(room, member.name, seat=seat)
    plays = member.plays and len(party.players) < party.setup.capacity
    if not plays and sum(not m.plays and not m.gone for m in party.members) >= MOST_WATCHERS:
        raise Refused(gettext_noop("This room is full."))
    member = replace(member, seat=seat, name=name, plays=False, offline_since=now)
    if again:
        member = replace(again[0], gone=False, plays=False, user=member.user, offline_since=now)
    members = tuple(member if m.seat == seat else m for m in party.members) if again else (*party.members, member)
    party = replace(party, members=members, seats_given=max(seat, party.seats_given))
    if not party.host and not member.bot:
        party = replace(party, host=seat)
    news = gettext_noop("%(name)s has joined.") if plays else gettext_noop("%(name)s is watching.")
    room = room.with_party(party.told(news, name))
    return sit(room, seat) if plays else room


def sit(room: Room, seat: int) -> Room:
    """Make a watcher a player: at once in the lobby, and from the next round in a game."""
    if len(room.party.players) >= room.party.setup.capacity:
        raise Refused(gettext_noop("Every seat is taken."))
    member = room.party.member(seat)
    assert member
    party = room.party.with_member(seat, plays=True, table=seating.table_for(room, member))
    return deal_in(room.with_party(party), seat)


def deal_in(room: Room, seat: int) -> Room:
    member = room.party.member(seat)
    assert member
    if not (room.tables and member.plays and (member.consent or member.bot or not room.party.black)):
        return room
    at = room.tables[member.table - 1]
    return room if at.over or seat in at.match.latecomers else room.with_table(member.table, table.arrive(at, seat))


def remove(room: Room, member: Member, news: str) -> Room:
    party = room.party.with_member(member.seat, gone=True, via="")
    at = room.tables[member.table - 1] if room.tables and member.table else None
    if at is None or not (at.match.player(member.seat) or member.played):
        party = replace(party, members=tuple(m for m in party.members if m.seat != member.seat))
    else:
        party = party.with_member(member.seat, played=True)
    room = room.with_party(party.told(news, member.name))
    if at:
        room = room.with_table(member.table, table.depart(party, at, member.seat))
    if room.phase == "over":
        room = room.with_party(replace(room.party, paused=False))
    if party.host != member.seat:
        return room
    heirs = heirs_of(party) or [m for m in party.members if not m.bot and not m.gone]
    return hand_over(room, heirs[0]) if heirs else room.with_party(replace(room.party, host=0))


def ban(room: Room, member: Member) -> Room:
    who = Who(member.device, member.user)
    for held in room.party.held_by(who):
        room = remove(room, held, gettext_noop("%(name)s has been removed."))
    screens = tuple(screen for screen in room.party.screens if screen[0] != who.device)
    chat = tuple(line for line in room.party.chat if line.seat != member.seat)
    return room.with_party(replace(room.party, banned=(*room.party.banned, who), screens=screens, chat=chat))


def expel(room: Room, user: int) -> Room:
    for member in room.party.members:
        if member.user == user and not member.gone:
            room = ban(room, member)
    return room


def heirs_of(party: Party) -> list[Member]:
    others = [m for m in party.members if m.via and m.seat != party.host and (m.plays or m.cohost)]
    return sorted(others, key=lambda member: not member.cohost)


def hand_over(room: Room, heir: Member) -> Room:
    party = replace(room.party, host=heir.seat)
    return room.with_party(party.told(gettext_noop("%(name)s is now the host."), heir.name))


def host_due(party: Party) -> int:
    """When the hosting passes on, if it is going to. A host who does not play keeps it while offline."""
    host = party.member(party.host)
    if host is None or host.via or not host.plays or not heirs_of(party):
        return 0
    return host.offline_since + GRACE


def presence(room: Room, event: Presence, now: int) -> Room:
    party = room.party
    deserted = not any(member.via for member in party.members)

    def marked(member: Member) -> Member:
        if member.seat in event.arrived and not member.gone:
            return replace(member, via=event.process, offline_since=0)
        if member.seat in event.left and member.via == event.process:
            return replace(member, via="", offline_since=now)
        # Nobody's grace runs out while there is nobody to wait for them.
        return replace(member, offline_since=now) if deserted and event.arrived and not member.bot else member

    return room.with_party(replace(party, members=tuple(map(marked, party.members))))


def lapse(room: Room, event: Lapse, now: int) -> Room:
    lost = tuple(member.seat for member in room.party.members if member.via == event.process)
    if not lost:
        return room
    room = presence(room, Presence(event.process, left=lost), now)
    return replace(room, tables=tuple(clock.stopped_since(room.party, at, event.since) for at in room.tables))


def screen(room: Room, event: Screen) -> Room:
    party, screens = room.party, dict(room.party.screens)
    if event.who.device not in screens and not party.held_by(event.who):
        check_door(party, event.who)
    screens[event.who.device] = event.consent or screens.get(event.who.device, False)
    return room.with_party(replace(party, screens=tuple(screens.items())[-MOST_WATCHERS:]))


def claim(room: Room, event: Claim) -> Room:
    member = room.party.member(event.seat)
    if member is None or member.gone or member.transfers != event.transfers:
        raise Refused(gettext_noop("This link has been used or replaced. Ask for a new one."))
    check_door(room.party, event.who, invited=True)
    if member.table and any(m.table not in (0, member.table) for m in room.party.held_by(event.who) if m.plays):
        raise Refused(gettext_noop("This device plays at another table. Open the link on one at the same table."))
    party = room.party.with_member(event.seat, device=event.who.device, companion=False, transfers=member.transfers + 1)
    return room.with_party(party.told(gettext_noop("%(name)s has moved to another device."), member.name))


def identify(room: Room, who: Who) -> Room:
    """Tie a guest's seat to the account that they have signed in to. On a shared device it is the first seat."""
    held = room.party.held_by(who)
    if not who.user or not held or held[0].companion or any(member.user for member in held):
        return room
    return room.with_party(room.party.with_member(held[0].seat, user=who.user))
