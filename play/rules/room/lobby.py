"""Getting a game ready, starting it, and coming back for another."""

from hashlib import blake2b
from itertools import count

from play.rules import names
from play.rules.base import Refused, gettext_noop, stale
from play.rules.match import Match, Player
from play.rules.room import people, seating
from play.rules.room.events import Start
from play.rules.room.state import Member, Party, Room, Setup, Table
from play.rules.values import replace

REDEALS = 40
ROBOTS = ("Abacus", "Bolt", "Cog", "Dial", "Ember", "Fuse")


def check_open(room: Room) -> None:
    if room.tables:
        raise Refused(gettext_noop("That can be changed only in the lobby, before a game."))


def largest(party: Party) -> int:
    """The players at the largest table, or at the smallest that could start."""
    return max(party.setup.seats[0], *map(len, seating.tables(party)))


def rounds(party: Party) -> int:
    every: int = largest(party) * party.setup.options.turns
    return min(every, party.setup.rounds or every)


def cards_needed(party: Party) -> int:
    return party.setup.rules.cards_needed(party.setup.options, largest(party))


def cards_wanted(party: Party) -> int:
    """About how many keep the game from coming back to a card that it has played."""
    return cards_needed(party) + rounds(party) * party.setup.rules.cards_a_round(party.setup.options, largest(party))


def plain_cards_missing(party: Party) -> int:
    """If the black cards stay out. Whether they will is a secret until the start, so the lobby allows for both."""
    return max(0, cards_needed(party) - party.setup.supply.cards)


def cards_missing(party: Party) -> int:
    """Even if any black cards that are proposed go in."""
    return max(0, plain_cards_missing(party) - (party.setup.supply.black if party.setup.black else 0))


def too_few(missing: int) -> Refused:
    return Refused(gettext_noop("The decks are too small for this game. Cards missing: %(missing)d."), missing=missing)


def no_robots() -> Refused:
    return Refused(gettext_noop("This game has no computer players: they would know nobody."))


def minutes(party: Party) -> int:
    """About how long the game will take."""
    setup = party.setup
    whole = max(1, round(rounds(party) * setup.rules.round_seconds(setup.options, largest(party)) / 60))
    return min(whole, setup.minutes or whole)


def configure(room: Room, setup: Setup) -> Room:
    check_open(room)
    party = room.party
    if party.classroom and setup.black:
        raise Refused(gettext_noop("A room for a class or for work has no black cards."))
    if party.practice and not setup.rules.decide:
        raise no_robots()
    absent = party.setup.absent if setup.rules.ABSENT_TARGETS else ()
    if setup.table_size != party.setup.table_size or setup.kind != party.setup.kind:
        party = seating.unfixed(party)
    members = tuple(member for member in party.members if setup.rules.decide or not member.bot)
    party = replace(party, setup=replace(setup, absent=absent), members=members)
    if setup.black != room.party.setup.black or (setup.black and decks_of(setup) - decks_of(room.party.setup)):
        party = unanswered(party)
    return room.with_party(benched(unbenched(party)))


def decks_of(setup: Setup) -> set[int]:
    """The decks that black cards may come from."""
    return {source.deck for source in setup.sources if not source.filler}


def unanswered(party: Party) -> Party:
    """Forget every answer about black cards, a shared screen's too (G2)."""
    members = tuple(replace(member, consent=None) for member in party.members)
    return replace(party, members=members, screens=tuple((device, False) for device, _ in party.screens))


def unseated(party: Party) -> list[Member]:
    """Those who wanted to play, and watch because there was no seat."""
    return [member for member in party.members if member.benched and not member.gone]


def unbenched(party: Party) -> Party:
    """Give any free seats to those who watch because there was none."""
    waiting = unseated(party)[: max(0, party.setup.capacity - len(party.players))]
    if not waiting:
        return party
    members = tuple(replace(m, plays=True, benched=False) if m in waiting else m for m in party.members)
    return seating.unfixed(replace(party, members=members))


def split(room: Room) -> Room:
    """Split the room into as few tables as will seat everyone."""
    setup = room.party.setup
    if room.party.practice:
        raise stale()
    return configure(room, replace(setup, table_size=setup.table_size or setup.rules.SEATS[1]))


def benched(party: Party) -> Party:
    """Those for whom there is no seat watch, and computer players give way to people."""
    extra = sorted(party.players, key=lambda member: member.bot)[party.setup.capacity :]
    members = (replace(m, plays=False, table=0, benched=True) if m in extra else m for m in party.members)
    return replace(party, members=tuple(member for member in members if member.plays or not member.bot))


def add_absent(room: Room, text: str) -> Room:
    check_open(room)
    setup = room.party.setup
    if not setup.rules.ABSENT_TARGETS:
        raise stale()
    if largest(room.party) >= setup.seats[1]:
        raise Refused(gettext_noop("The score pad is full."))
    absent = (*setup.absent, people.free_name(room, text))
    return room.with_party(replace(room.party, setup=replace(setup, absent=absent)))


def drop_absent(room: Room, name: str) -> Room:
    check_open(room)
    setup = room.party.setup
    absent = tuple(other for other in setup.absent if other != name)
    return room.with_party(replace(room.party, setup=replace(setup, absent=absent)))


def add_robot(room: Room, now: int) -> Room:
    party = room.party
    if not party.setup.rules.decide:
        raise no_robots()
    if len(party.players) >= party.setup.capacity:
        raise Refused(gettext_noop("Every seat is taken."))
    numbered = (f"{name} {lap}" if lap > 1 else name for lap in count(1) for name in ROBOTS)
    name = next(name for name in numbered if not any(names.alike(name, m.name) for m in party.members))
    return people.admit(room, Member(0, name, f"robot-{party.seats_given + 1}", plays=True, bot=True), now)


def reorder(room: Room, member: Member, step: int) -> Room:
    """Swap places with the next player, or with the one before."""
    check_open(room)
    players = room.party.players
    if member not in players:
        raise stale()
    other = players[(players.index(member) + step) % len(players)]
    swapped = {member.seat: other, other.seat: member}
    return room.with_party(replace(room.party, members=tuple(swapped.get(m.seat, m) for m in room.party.members)))


def start(room: Room, event: Start, now: int) -> Room:
    party, setup = room.party, room.party.setup
    if room.tables or event.prompt != str(party.games) or (event.black and not party.all_agree):
        raise stale()
    seating.check(party)
    if (missing := cards_needed(party) - event.shape.size) > 0:
        raise too_few(missing)
    party = replace(seating.fixed(party), games=party.games + 1, pool=event.pool, black=event.black, paused=False)
    party = replace(party, hosting_open=False)
    tables = []
    for number, seated in enumerate(seating.tables(party), 1):
        seats = [member.seat for member in seated]
        chair = party.host if party.host in seats else seats[0]
        match = Match(party.games, tuple(map(Player, seats)), setup.options.turns, 0, setup.rounds, chair=chair)
        seed = f"{event.seed}/{number}"
        # Somebody who is practising would have nothing to do but wait, if the first round were theirs.
        for redeal in range(REDEALS if party.practice else 1):
            game = setup.rules.start(setup.options, match, event.shape, seed + "." * redeal, setup.absent)
            if game.match.chair != party.host:
                break
        key = blake2b(f"key/{seed}".encode(), digest_size=10).hexdigest()
        tables.append(Table(key, game, ends=setup.minutes and now + setup.minutes * 60_000))
    if setup.black and setup.supply.black:
        party = party.told(
            gettext_noop("Black cards are in this game.")
            if event.black
            else gettext_noop("Black cards stay out of this game.")
        )
    return replace(room, party=party, tables=tuple(tables))


def again(room: Room) -> Room:
    if room.phase != "over":
        raise stale()
    members = tuple(replace(member, played=False) for member in room.party.members if not member.gone)
    # What was said at one table, or among those who agreed to black cards, is not for the next game's company.
    chat = tuple(line for line in room.party.chat if not (line.table or room.party.black))
    party = unanswered(replace(room.party, members=members, chat=chat, news=None, black=False, paused=False))
    party = seating.shuffled(party, room.tables[0].key) if party.setup.table_size else seating.unfixed(party)
    return replace(room, party=benched(unbenched(party)), tables=())
