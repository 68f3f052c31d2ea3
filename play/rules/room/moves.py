"""The room's reducer: `apply` takes a state and an event, and returns the next state."""

from dataclasses import replace
from typing import assert_never

from play.rules.base import Move, MoveRefused, gettext_noop, require_text, stale_move_error
from play.rules.room import (
    approval,
    character_picking,
    clock,
    events,
    host_handover,
    hosting,
    lobby,
    membership,
    own_cards,
    podium,
    seat_transfers,
    side_play,
    striking,
    table,
    turns,
)
from play.rules.room.changes import PartyChange
from play.rules.room.state import (
    CHAT_LINES,
    MAX_CHAT,
    MAX_CROWD,
    MAX_WATCHERS,
    ChatMessage,
    Identity,
    Member,
    Room,
    Table,
)

REACTIONS = ("😂", "👏", "😮", "🤔", "❤️")
NONCES_PER_DEVICE = 4
BROWSER_EVENTS = (events.Act, events.Start, events.Strike)  # these carry a nonce, since a browser may resend them
OWN_VERBS = frozenset(
    {"leave", "sit", "watch", "companion", "consent", "say", "react", "reclaim", "transfer", "character"}
)
OWN_VERBS |= own_cards.WRITER_VERBS


def apply(room: Room, event: events.Event, now: int) -> Room:
    """Return the room after the event, or `room` itself if nothing changed. Raises `MoveRefused`."""
    with_nonce = event if isinstance(event, BROWSER_EVENTS) and event.nonce else None
    if (with_nonce and room.has_seen_nonce(with_nonce.who, with_nonce.nonce)) or (
        after := handle(room, event, now)
    ) is room:
        return room
    if after.party.members is not room.party.members and not isinstance(event, events.Presence):
        after = character_picking.resolve_clashes(room.party, after)
    return replace(
        after,
        tables=advance_tables(room, after, now),
        nonces=record_nonce(room, with_nonce.who, with_nonce.nonce) if with_nonce else room.nonces,
    )


def advance_tables(before: Room, after: Room, now: int) -> tuple[Table, ...]:
    """Return the tables, with those advanced that the event may have affected."""
    change = (
        PartyChange.between(before.party, after.party) if after.tables and after.party is not before.party else None
    )
    tables = list(after.tables)
    for index, game_table in enumerate(tables):
        old = before.tables[index] if index < len(before.tables) else None
        # A bet must set off nothing that others could see, such as the time limit.
        moved = game_table is not old and not (old and side_play.is_all_that_changed(old, game_table))
        if moved or (change and (change.touches_table(index + 1) or is_overdue(game_table, now))):
            tables[index] = table.advance(after.party, game_table, now)
    return tuple(tables)


def is_overdue(game_table: Table, now: int) -> bool:
    return 0 < game_table.alarm <= now or 0 < game_table.ends <= now


def record_nonce(room: Room, who: Identity, nonce: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Return the room's nonces with this one added.

    They are kept per device, so that other players' moves cannot push out the last move of a phone that is offline.
    """
    nonces = dict(room.nonces)
    nonces[who.device] = (*nonces.pop(who.device, ()), nonce)[-NONCES_PER_DEVICE:]
    return tuple(nonces.items())[-MAX_CROWD - MAX_WATCHERS :]


def deadline(room: Room) -> int | None:
    """When a `Tick` will next change something."""
    deadlines = [game_table.alarm for game_table in room.tables if game_table.alarm]
    deadlines += filter(None, (host_handover.handover_deadline(room), turns.pause_deadline(room)))
    if room.party.setup.approve_answers and (answer_due := approval.deadline(room)):
        deadlines.append(answer_due)
    return min(deadlines) if deadlines else None


def handle(room: Room, event: events.Event, now: int) -> Room:
    """Dispatch an event to the function for its type."""
    match event:
        case events.Act():
            return act(room, event, now)
        case events.Tick():
            return tick(room, now)
        case events.Presence() | events.ProcessDied() | events.Outage() if room.party.setup.by_turns:
            return room
        case events.Presence():
            return membership.update_presence(room, event, now)
        case events.ProcessDied():
            return membership.drop_process(room, event, now)
        case events.Outage():
            return apply_outage(room, event, now) if event.end > room.resumed else room
        case events.Join():
            return seat_transfers.fetch_own_seat(room, event) or membership.join(room, event, now)
        case events.OpenScreen():
            return membership.open_screen(room, event)
        case events.ClaimSeat():
            return seat_transfers.claim(room, event)
        case events.AskSeat():
            return seat_transfers.ask_for_seat(room, event)
        case events.ScreenRefused():
            return seat_transfers.ask_for_screen(room, event.who)
        case events.SetHosts():
            return host_handover.set_hosts(room, event.users)
        case events.Withdraw():
            return membership.withdraw(room, event.game, event.seat)
        case events.SetAwards():
            return podium.set_awards(room, event)
        case events.Strike():
            return striking.strike(room, event.texts)
        case events.TakeDown():
            return take_down(room, event)
        case events.SetAddress():
            hosting.check_host(room, event.who)
            return room.with_party(replace(room.party, address=event.address))
        case events.LinkAccount():
            return membership.link_account(room, event.who)
        case events.ExpelAccount():
            return membership.expel(room, event.user)
        case events.Configure():
            hosting.check_host(room, event.who)
            return lobby.configure(room, event.setup)
        case events.SetSupply():
            return room.with_party(replace(room.party, setup=replace(room.party.setup, supply=event.supply)))
        case events.SetGroupName():
            return set_group_name(room, event.name)
        case events.Start():
            hosting.check_host(room, event.who)
            return lobby.start(room, event, now)
    assert_never(event)


def tick(room: Room, now: int) -> Room:
    room = turns.tick(host_handover.tick(room, now), now)
    for number, game_table in enumerate(room.tables, 1):
        if (ticked := table.tick(room.party, game_table, now)) is not game_table:
            room = room.with_table(number, ticked)
    return approval.tick(room, now)


def apply_outage(room: Room, event: events.Outage, now: int) -> Room:
    """Restart the grace periods, and give the clocks back the time that the server was down."""
    members = tuple(m if m.online or m.gone else replace(m, offline_since=now) for m in room.party.members)
    tables = tuple(clock.make_up_downtime(game_table, event.start, event.end, now) for game_table in room.tables)
    tables = tuple(map(approval.restarted, tables))
    return replace(room, party=replace(room.party, members=members), tables=tables, resumed=event.end)


def set_group_name(room: Room, name: str) -> Room:
    """Set the group's name. A practice room that is saved as a group becomes an ordinary one that others can join."""
    party = replace(room.party, group=name)
    return room.with_party(replace(party, practice=False, locked=False) if name and party.practice else party)


def take_down(room: Room, event: events.TakeDown) -> Room:
    """Keep cards that were taken down out of every running game, and off the podiums."""
    if event.pool == room.party.pool:
        room = podium.without_quotes_of(room, event.cards)
    for number, game_table in enumerate(room.tables if event.pool == room.party.pool else (), 1):
        if (
            not game_table.over
            and (game := room.party.setup.rules.take_down(game_table.game, event.cards)) is not game_table.game
        ):
            room = room.with_table(number, replace(game_table, game=game))
    return room


def act(room: Room, event: events.Act, now: int) -> Room:
    """Parse a form's move, and dispatch it as a host's move, a move on the sender's own seat, or a move in the game."""
    verb, prompt, choice, named_seat, *_ = (*event.move.split(":", 4), "", "", "")
    move, held = Move(verb, prompt, choice, event.text), room.party.held_by(event.who)
    if not held:
        raise MoveRefused(gettext_noop("You have no seat in this room."))
    if verb in hosting.VERBS:
        return hosting.act(room, hosting.check_host(room, event.who), move, now)
    if verb == own_cards.HOST_VERB:
        return own_cards.judge(room, hosting.check_host(room, event.who), move)
    if verb in OWN_VERBS:
        member = next((member for member in held if str(member.seat) == prompt), None) if prompt else held[0]
        if member is None:
            raise stale_move_error()
        return act_on_self(room, member, move, now)
    number = table_of(room, held)
    if not number:
        raise stale_move_error()
    before = room.tables[number - 1]
    if verb in turns.VERBS:
        after = turns.act(room.party, before, tuple(member.seat for member in held), move)
    elif room.party.setup.approve_answers:
        after = approval.act(room.party, before, held, named_seat, move, now=now, tapped=event.tapped)
    else:
        after = table.act(room.party, before, held, named_seat, move)
    return room if after is before else room.with_table(number, after)


def table_of(room: Room, held: tuple[Member, ...]) -> int:
    """The number of the table that these members play at or watch.

    It is 0 in the lobby, and for watchers in a room with several tables.
    """
    if len(room.tables) <= 1:
        return len(room.tables)
    return next((member.table for member in held if member.plays), 0)


def act_on_self(room: Room, member: Member, move: Move, now: int) -> Room:
    """Apply one of `OWN_VERBS` to the sender's own seat."""
    party = room.party
    match move.verb:
        case "leave":
            return membership.remove(room, member, gettext_noop("%(name)s has left."))
        case "sit":
            return room if member.plays else membership.sit(room, member.seat)
        case "watch":
            lobby.check_in_lobby(room)
            return room.with_party(party.with_member(member.seat, plays=False, table=0, benched=False))
        case "companion" if not party.practice:
            if len(party.players) >= party.setup.capacity:
                raise MoveRefused(gettext_noop("Every seat is taken."))
            membership.check_may_enter(party, Identity(member.device), invited=member.seat == party.host)
            return membership.admit(
                room, Member(0, move.text, member.device, plays=True, via=member.via, companion=True), now
            )
        case "consent" if party.black:
            if member.consent:
                return room
            room = room.with_party(party.with_member(member.seat, consent=move.choice == "yes"))
            return membership.add_to_game(room, member.seat)
        case "consent" if party.setup.black and not room.tables:
            return room.with_party(party.with_member(member.seat, consent={"yes": True, "no": False}.get(move.choice)))
        case "say" | "react":
            return send_chat(room, member, move)
        case "character":
            return character_picking.pick(room, member, move.choice)
        case verb if verb in own_cards.WRITER_VERBS:
            return own_cards.act(room, member, move)
        case "reclaim":
            return host_handover.take_hosting(room, member)
        case "transfer":
            return room.with_party(party.with_member(member.seat, transfers=member.transfers + 1))
    raise stale_move_error()


def send_chat(room: Room, member: Member, move: Move) -> Room:
    party, number = room.party, table_of(room, (member,))
    if party.classroom:
        raise MoveRefused(gettext_noop("Chat is off in this room."))
    if party.black and not member.consent:
        raise stale_move_error()
    if number and is_chat_silenced(room, number):
        raise MoveRefused(gettext_noop("Silence, please, until the card is found."))
    text = REACTIONS[move.choice_index(len(REACTIONS))] if move.verb == "react" else require_text(move.text, MAX_CHAT)
    line = ChatMessage(member.seat, member.name, text, number if len(room.tables) > 1 else 0, member.user)
    return room.with_party(replace(party, chat=(*party.chat, line)[-CHAT_LINES * max(1, len(room.tables)) :]))


def is_chat_silenced(room: Room, number: int) -> bool:
    game_table = room.tables[number - 1]
    return not game_table.over and room.party.setup.rules.silent(game_table.game)
