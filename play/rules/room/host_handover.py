"""Changing the host: handing over, taking over from an offline host, and restoring one who returns."""

from dataclasses import replace

from play.rules.base import MoveRefused, gettext_noop
from play.rules.room.state import HOST_GRACE_MS, OFFLINE_GRACE_MS, Member, Party, Room


def successors(party: Party) -> list[Member]:
    """The online members who could become the host, co-hosts first."""
    others = [m for m in party.members if m.via and m.seat != party.host and (m.plays or m.cohost)]
    return sorted(others, key=lambda member: not member.cohost)


def hand_over(room: Room, successor: Member, *, temporary: bool = False) -> Room:
    """Make `successor` the host.

    If `temporary`, the present host is restored on returning, unless an earlier host is already due to be.
    """
    party = room.party
    absent = party.absent_host or (party.host if temporary else 0)
    party = replace(
        party, host=successor.seat, absent_host=0 if absent == successor.seat else absent, hosting_open=False
    )
    return room.with_party(party.with_news(gettext_noop("%(name)s is now the host."), successor.name))


def handover_deadline(room: Room) -> int:
    """When an offline host's grace period ends, or 0. During a game, a host who does not play is never replaced."""
    party = room.party
    host = party.member(party.host)
    if host is None or host.via:
        return 0
    if room.phase == "playing":
        return host.offline_since + OFFLINE_GRACE_MS if host.plays and successors(party) else 0
    return host.offline_since + HOST_GRACE_MS if not party.hosting_open and successors(party) else 0


def tick(room: Room, now: int) -> Room:
    """After the host's grace period, appoint a stand-in during a game, or let any player take over between games."""
    if not 0 < handover_deadline(room) <= now:
        return room
    if room.phase == "playing":
        return hand_over(room, successors(room.party)[0], temporary=True)
    return room.with_party(replace(room.party, hosting_open=True))


def restore_host(room: Room) -> Room:
    """Restore an absent host who is back online, or withdraw the offer to take over if the present host is."""
    party = room.party
    if (absent := party.member(party.absent_host)) and absent.via:
        return hand_over(room, absent)
    if party.hosting_open and (host := party.member(party.host)) and host.via:
        return room.with_party(replace(party, hosting_open=False))
    return room


def after_leaving(room: Room, seat: int) -> Room:
    """Choose a new host if the seat that left was the host. If it was the absent host, stop waiting for it."""
    party = room.party
    if party.absent_host == seat:
        return room.with_party(replace(party, absent_host=0))
    if party.host != seat:
        return room
    candidates = successors(party) or [m for m in party.members if not m.bot and not m.gone]
    if party.setup.by_turns:  # nobody counts as online
        candidates.sort(key=lambda member: (not member.cohost, not member.plays))
    if not candidates:
        return room.with_party(replace(party, host=0, hosting_open=False))
    return hand_over(room, candidates[0])


def may_take_hosting(party: Party, member: Member) -> bool:
    return member.seat != party.host and (member.cohost or (party.hosting_open and member.plays))


def take_hosting(room: Room, member: Member) -> Room:
    party = room.party
    if member.seat == party.host:
        return room
    if not may_take_hosting(party, member):
        raise MoveRefused(gettext_noop("The room has a host, so you cannot take the hosting."))
    if member.cohost and not any(m.cohost for m in party.members if m.seat in (party.absent_host, party.host)):
        # When a co-host takes over from a guest, the guest is not restored later.
        return hand_over(room.with_party(replace(party, absent_host=0)), member)
    return hand_over(room, member, temporary=party.hosting_open)


def is_protected(party: Party, member: Member) -> bool:
    """Whether the present host is a stand-in who may not remove this member, or give their seat away."""
    if member.seat == party.host or not member.cohost:
        return False
    host = party.member(party.host)
    return not (host and host.cohost) or member.seat == party.absent_host


def may_close(party: Party) -> bool:
    """Whether the present host may close the room. A stand-in may not while that would remove a protected member."""
    return not any(is_protected(party, member) for member in party.members if not member.gone)


def set_hosts(room: Room, users: tuple[int, ...]) -> Room:
    """Set which members are co-hosts from the group's hosts, and replace a host who is no longer one."""
    before = room.party
    members = tuple(replace(m, cohost=m.opener or m.user in users) for m in before.members)
    dropped = {old.seat for old, new in zip(before.members, members, strict=True) if old.cohost and not new.cohost}
    absent_host = 0 if before.absent_host in dropped else before.absent_host
    room = room.with_party(replace(before, members=members, absent_host=absent_host))
    cohosts = [member for member in members if member.cohost and not member.gone]
    if before.host in dropped and cohosts:
        return hand_over(room, max(cohosts, key=lambda member: member.online))
    return room
