"""The lobby: configuring a game, starting it, and returning for another."""

from dataclasses import replace
from hashlib import blake2b
from itertools import count

from play.rules import names
from play.rules.base import MoveRefused, gettext_noop, stale_move_error
from play.rules.match import Match, Player
from play.rules.room import membership, own_cards, seating, turns
from play.rules.room.events import Start
from play.rules.room.state import Member, Party, Room, Setup, Table

MAX_PRACTICE_REDEALS = 40
ROBOT_NAMES = ("Abacus", "Bolt", "Cog", "Dial", "Ember", "Fuse")


def check_in_lobby(room: Room) -> None:
    if room.tables:
        raise MoveRefused(gettext_noop("That can be changed only in the lobby, before a game."))


def check_between_games(room: Room) -> None:
    if room.phase == "playing":
        raise MoveRefused(gettext_noop("That can be changed only in the lobby, before a game."))


def largest_table_size(party: Party) -> int:
    """The number of players at the largest table, and at least the game's minimum."""
    return max(party.setup.seats[0], *map(len, seating.split_players(party)))


def round_count(party: Party) -> int:
    all_turns: int = largest_table_size(party) * party.setup.options.turns
    return min(all_turns, party.setup.rounds or all_turns)


def cards_needed(party: Party) -> int:
    """The fewest cards with which the game can start."""
    return party.setup.rules.cards_needed(party.setup.options, largest_table_size(party))


def cards_wanted(party: Party) -> int:
    """About how many cards the game needs to avoid repeating one."""
    return cards_needed(party) + round_count(party) * party.setup.rules.cards_a_round(
        party.setup.options, largest_table_size(party)
    )


def own_cards_in(party: Party) -> int:
    """How many of the players' own cards would go in. Repeats are counted, since finding one would reveal it."""
    return len(own_cards.with_status(party, "in"))


def plain_cards_missing(party: Party) -> int:
    """How many more cards the game needs if the black cards stay out.

    Whether they will is a secret until the start, so the lobby allows for both outcomes.
    """
    return max(0, cards_needed(party) - party.setup.supply.cards - own_cards_in(party))


def cards_missing(party: Party) -> int:
    """How many more cards the game needs even if the proposed black cards go in."""
    return max(0, plain_cards_missing(party) - (party.setup.supply.black if party.setup.black else 0))


def too_few_cards_error(missing: int) -> MoveRefused:
    return MoveRefused(
        gettext_noop("The decks are too small for this game. Cards missing: %(missing)d."), missing=missing
    )


def no_robots_error() -> MoveRefused:
    return MoveRefused(gettext_noop("This game has no computer players: they would know nobody."))


def estimated_minutes(party: Party) -> int:
    """About how long the game will take."""
    setup = party.setup
    full_length = max(
        1, round(round_count(party) * setup.rules.round_seconds(setup.options, largest_table_size(party)) / 60)
    )
    return min(full_length, setup.minutes or full_length)


def configure(room: Room, setup: Setup) -> Room:
    """Replace the setup, and update the seating and the consent to black cards to suit it.

    At the podium, this also takes everyone back to the lobby.
    """
    if room.phase == "over":
        room = return_to_lobby(room)
    check_in_lobby(room)
    party = room.party
    if party.classroom and setup.black:
        raise MoveRefused(gettext_noop("A room for a class or for work has no black cards."))
    if party.practice and not setup.rules.decide:
        raise no_robots_error()
    absent = party.setup.absent if setup.rules.ABSENT_TARGETS else ()
    if setup.table_size != party.setup.table_size or setup.kind != party.setup.kind:
        party = seating.clear_tables(party)
    members = tuple(member for member in party.members if setup.rules.decide or not member.bot)
    party = replace(party, setup=replace(setup, absent=absent), members=members)
    stops_filtering = room.party.filters_words and not party.filters_words
    if party.absent_host and (stops_filtering or own_cards.would_go_in_unread(room.party, party)):
        message = gettext_noop("You are only standing in for the host, so the word filter and approval stay on.")
        raise MoveRefused(message)
    if setup.by_turns:
        party = turns.without_presence(party)
    if setup.black != room.party.setup.black or (
        setup.black and whole_deck_ids(setup) - whole_deck_ids(room.party.setup)
    ):
        party = reset_consent(party)
    party = own_cards.after_setup(room.party, party)
    return room.with_party(unseat_extra_players(fill_free_seats(party)))


def whole_deck_ids(setup: Setup) -> set[int]:
    """The ids of the decks that are played whole rather than as filler. Only they supply black cards."""
    return {source.deck for source in setup.sources if not source.filler}


def reset_consent(party: Party) -> Party:
    """Clear every member's and shared screen's answer about black cards."""
    members = tuple(replace(member, consent=None) for member in party.members)
    return replace(party, members=members, screens=tuple((device, False) for device, _ in party.screens))


def waiting_for_seats(party: Party) -> list[Member]:
    """The members who wanted to play, and are watching because no seat was free."""
    return [member for member in party.members if member.benched and not member.gone]


def fill_free_seats(party: Party) -> Party:
    """Give any free seats to the members who are waiting for one."""
    waiting = waiting_for_seats(party)[: max(0, party.setup.capacity - len(party.players))]
    if not waiting:
        return party
    members = tuple(replace(m, plays=True, benched=False) if m in waiting else m for m in party.members)
    return seating.clear_tables(replace(party, members=members))


def split_into_tables(room: Room) -> Room:
    """Split the room into as few tables as will seat everyone."""
    setup = room.party.setup
    if room.party.practice:
        raise stale_move_error()
    check_in_lobby(room)
    return configure(room, replace(setup, table_size=setup.table_size or setup.rules.SEATS[1]))


def unseat_extra_players(party: Party) -> Party:
    """Cut the players down to the capacity: remove computer players first, then make people watchers."""
    extra = sorted(party.players, key=lambda member: member.bot)[party.setup.capacity :]
    members = (replace(m, plays=False, table=0, benched=True) if m in extra else m for m in party.members)
    return replace(party, members=tuple(member for member in members if member.plays or not member.bot))


def add_absent(room: Room, text: str) -> Room:
    check_in_lobby(room)
    setup = room.party.setup
    if not setup.rules.ABSENT_TARGETS:
        raise stale_move_error()
    if largest_table_size(room.party) >= setup.seats[1]:
        raise MoveRefused(gettext_noop("The score pad is full."))
    absent = (*setup.absent, membership.clean_unique_name(room, text))
    return room.with_party(replace(room.party, setup=replace(setup, absent=absent)))


def drop_absent(room: Room, name: str) -> Room:
    check_in_lobby(room)
    setup = room.party.setup
    absent = tuple(other for other in setup.absent if other != name)
    return room.with_party(replace(room.party, setup=replace(setup, absent=absent)))


def add_robot(room: Room, now: int) -> Room:
    party = room.party
    if not party.setup.rules.decide:
        raise no_robots_error()
    if len(party.players) >= party.setup.capacity:
        raise MoveRefused(gettext_noop("Every seat is taken."))
    numbered = (f"{name} {lap}" if lap > 1 else name for lap in count(1) for name in ROBOT_NAMES)
    name = next(name for name in numbered if not any(names.alike(name, m.name) for m in party.members))
    return membership.admit(room, Member(0, name, f"robot-{party.seats_given + 1}", plays=True, bot=True), now)


def reorder(room: Room, member: Member, step: int) -> Room:
    """Swap a player with the next (`step` 1) or the previous (`step` -1) in the seating order."""
    check_in_lobby(room)
    players = room.party.players
    if member not in players:
        raise stale_move_error()
    other = players[(players.index(member) + step) % len(players)]
    swapped = {member.seat: other, other.seat: member}
    return room.with_party(replace(room.party, members=tuple(swapped.get(m.seat, m) for m in room.party.members)))


def start(room: Room, event: Start, now: int) -> Room:
    """Start a game at each table."""
    party, setup = room.party, room.party.setup
    if room.tables or event.prompt != str(party.games) or (event.black and not party.all_agree):
        raise stale_move_error()
    seating.check_can_start(party)
    if (missing := cards_needed(party) - event.shape.size) > 0:
        if event.own_cards and not cards_missing(party):
            message = gettext_noop("Without repeats and hidden cards, there are too few. Cards missing: %(missing)d.")
            raise MoveRefused(message, missing=missing)
        raise too_few_cards_error(missing)
    party = own_cards.after_start(party, event.own_cards)
    party = replace(
        seating.assign_tables(party), games=party.games + 1, pool=event.pool, black=event.black, paused=False
    )
    party = replace(party, hosting_open=False)
    tables, minutes = [], 0 if setup.by_turns else setup.minutes
    for number, seated in enumerate(seating.split_players(party), 1):
        seats = [member.seat for member in seated]
        chair = party.host if party.host in seats else seats[0]
        match = Match(party.games, tuple(map(Player, seats)), setup.options.turns, 0, setup.rounds, chair=chair)
        match = replace(match, by_turns=setup.by_turns)
        seed = f"{event.seed}/{number}"
        # In practice, deal again until a computer player has the first chair, where the learner could only wait.
        for redeal in range(MAX_PRACTICE_REDEALS if party.practice else 1):
            game = setup.rules.start(setup.options, match, event.shape, seed + "." * redeal, setup.absent)
            if game.match.chair != party.host:
                break
        key = blake2b(f"key/{seed}".encode(), digest_size=10).hexdigest()
        tables.append(Table(key, game, ends=minutes and now + minutes * 60_000))
    if setup.black and setup.supply.black:
        party = party.with_news(
            gettext_noop("Black cards are in this game.")
            if event.black
            else gettext_noop("Black cards stay out of this game.")
        )
    return replace(room, party=party, tables=tuple(tables))


def return_to_lobby(room: Room) -> Room:
    if room.phase != "over":
        raise stale_move_error()
    members = tuple(replace(member, played=False) for member in room.party.members if not member.gone)
    # Drop chat that was private to one table or to a game with black cards, since the next game's audience may differ.
    chat = tuple(line for line in room.party.chat if not (line.table or room.party.black))
    party = reset_consent(replace(room.party, members=members, chat=chat, news=None, black=False, paused=False))
    party = seating.shuffle(party, room.tables[0].key) if party.setup.table_size else seating.clear_tables(party)
    return replace(room, party=unseat_extra_players(fill_free_seats(party)), tables=())
