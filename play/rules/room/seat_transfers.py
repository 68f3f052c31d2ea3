"""Moving a seat to another device, by a link or by asking the host, and letting a screen into a locked room."""

from dataclasses import replace

from play.rules import names
from play.rules.base import Move, MoveRefused, gettext_noop
from play.rules.room import host_handover, membership
from play.rules.room.events import AskSeat, ClaimSeat, Join
from play.rules.room.state import AdmissionRequest, Identity, Member, Party, Room

MAX_REQUESTS = 5  # pending at once; a further request replaces the oldest


def claim(room: Room, event: ClaimSeat) -> Room:
    member = room.party.member(event.seat)
    if member is None or member.gone or member.transfers != event.transfers:
        raise MoveRefused(gettext_noop("This link has been used or replaced. Ask for a new one."))
    return move_seat(room, member, event.who)


def move_seat(room: Room, member: Member, who: Identity) -> Room:
    """Give the seat to this device alone. The seat keeps its account, so the game still goes into its history."""
    party = room.party
    membership.check_may_enter(party, who, invited=True)
    if member.table and any(m.table not in (0, member.table) for m in party.held_by(who) if m.plays):
        raise MoveRefused(gettext_noop("This device plays at another table. Open the link on one at the same table."))
    party = party.with_member(
        member.seat, device=who.device, companion=False, moved=bool(member.user), transfers=member.transfers + 1
    )
    party = replace(party, requests=tuple(r for r in party.requests if r.seat != member.seat and r.who != who))
    return room.with_party(party.with_news(gettext_noop("%(name)s has moved to another device."), member.name))


def check_may_give(party: Party, member: Member) -> None:
    """Raise `MoveRefused` if the present host may not give this member's seat to another device."""
    if not host_handover.is_protected(party, member):
        return
    if member.user:
        message = gettext_noop("A stand-in host cannot give this seat away. %(name)s can reach it by signing in.")
    else:
        message = gettext_noop("A stand-in host cannot give this seat away. %(name)s can move it from their device.")
    raise MoveRefused(message, name=member.name)


def seat_named(party: Party, name: str) -> Member | None:
    return next((m for m in party.members if not (m.gone or m.bot) and names.alike(m.name, name)), None)


def moved_seat_of(party: Party, user: int) -> Member | None:
    """The seat that this account has moved to another device."""
    return next((m for m in party.members if m.moved and user and m.user == user and not m.gone), None)


def fetch_own_seat(room: Room, event: Join) -> Room | None:
    """Bring back the seat that an account moved away, if it joins again under the same name."""
    member = moved_seat_of(room.party, event.who.user)
    if member and names.alike(member.name, event.name) and not room.party.held_by(event.who):
        return move_seat(room, member, event.who)
    return None


def request_of(party: Party, who: Identity, *, screen: bool = False) -> AdmissionRequest | None:
    """This device's pending request for a seat, or with `screen`, to be a shared screen."""
    return next((r for r in party.requests if r.who.device == who.device and screen == (not r.seat)), None)


def ask_for_seat(room: Room, event: AskSeat) -> Room:
    """Queue a request for the host. The account that moved the seat away gets it back without approval."""
    party, who = room.party, event.who
    if party.held_by(who):
        return room
    if not event.name:
        return room.with_party(remove_request(party, request_of(party, who)))
    membership.check_may_enter(party, who, invited=True)
    if (member := seat_named(party, event.name)) is None:
        raise MoveRefused(gettext_noop("Nobody here has that name. Type it as you did when you joined."))
    if member is moved_seat_of(party, who.user):
        return move_seat(room, member, who)
    check_may_give(party, member)
    return room.with_party(add_request(party, who, member.seat))


def ask_for_screen(room: Room, who: Identity) -> Room:
    """Queue a request to let a shared screen into a locked room."""
    party = room.party
    return (
        room.with_party(add_request(party, who, 0))
        if party.locked and not (party.practice or party.is_banned(who))
        else room
    )


def add_request(party: Party, who: Identity, seat: int) -> Party:
    earlier = request_of(party, who, screen=not seat)
    if earlier and earlier.seat == seat:
        return party
    number = party.requests_made + 1
    requests = (*remove_request(party, earlier).requests, AdmissionRequest(number, who, seat))
    return replace(party, requests=requests[-MAX_REQUESTS:], requests_made=number)


def remove_request(party: Party, request: AdmissionRequest | None) -> Party:
    return replace(party, requests=tuple(other for other in party.requests if other != request))


def answer_request(room: Room, move: Move) -> Room:
    """Apply the host's yes or no to a request."""
    request = next((request for request in room.party.requests if str(request.number) == move.prompt), None)
    if request is None:
        raise MoveRefused(gettext_noop("That request has been answered or taken back."))
    party = remove_request(room.party, request)
    if move.choice != "yes" or party.is_banned(request.who):
        return room.with_party(party)
    if (member := party.member(request.seat)) is None:
        return room.with_party(membership.with_screen(party, request.who.device))
    check_may_give(party, member)
    return move_seat(room.with_party(party), member, request.who)
