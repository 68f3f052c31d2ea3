"""The cards that players write in the lobby: writing them, the host's approval, and which go into a game.

Nothing here compares two writers' cards, since a refusal or a count would then reveal one. The pool drops repeats.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from hashlib import blake2b

from play.rules.base import Move, MoveRefused, gettext_noop, require_text, stale_move_error
from play.rules.room.state import MAX_CROWD, Member, OwnCard, Party, Room

CARDS_EACH = 3
MAX_LENGTH = 300
MAX_CARDS = CARDS_EACH * MAX_CROWD  # in a room, where the cards of those who have left add up
WRITER_VERBS = frozenset({"add_card", "edit_card", "drop_card", "withhold_card", "keep_card"})
HOST_VERB = "judge_card"


def is_on(party: Party) -> bool:
    return party.setup.own_cards != "off" and not party.practice


def needs_approval(party: Party) -> bool:
    return is_on(party) and (party.for_class_or_work or party.setup.own_cards == "approve")


def may_approve(party: Party) -> bool:
    """Whether the present host reads the cards. One who stands in for an offline host has not asked to."""
    return needs_approval(party) and not party.absent_host


def for_this_game(party: Party) -> list[OwnCard]:
    """The cards written for the game that is set up. The others are set aside until it is theirs again."""
    return [card for card in party.own_cards if card.kind == party.setup.kind] if is_on(party) else []


def status(party: Party, card: OwnCard) -> str:
    """`in`, `waiting` or `rejected`."""
    if card.passed is None:
        return "waiting" if needs_approval(party) else "in"
    return "in" if card.passed else "rejected"


def with_status(party: Party, wanted: str) -> list[OwnCard]:
    return [card for card in for_this_game(party) if status(party, card) == wanted]


def handle_of(text: str) -> str:
    """What the host's moves call a card. It tells nothing of its writer, and a reworded card has another."""
    return blake2b(text.encode(), digest_size=8).hexdigest()


def with_cards(party: Party, cards: Iterable[OwnCard]) -> Party:
    return replace(party, own_cards=tuple(cards))


def check_open(room: Room) -> None:
    if room.tables:
        raise MoveRefused(gettext_noop("The game has started. You can write cards again before the next one."))
    if not is_on(room.party):
        raise MoveRefused(gettext_noop("Players’ own cards are off in this room."))


def act(room: Room, writer: Member, move: Move) -> Room:
    """Apply one of `WRITER_VERBS`. Its choice is the number of one of the writer's cards, or for a new one the game."""
    check_open(room)
    party = room.party
    own = [card for card in for_this_game(party) if card.seat == writer.seat]
    if move.verb == "add_card":
        return room.with_party(add(party, writer, own, move))
    card = next((card for card in own if str(card.number) == move.choice), None)
    others = with_cards(party, (other for other in party.own_cards if other is not card))
    if move.verb == "drop_card":
        return room.with_party(others)
    if move.verb == "edit_card":
        text = require_text(move.text, MAX_LENGTH)
        if any(other.text == text for other in own if card in (None, other)):
            return room
        if card:
            check_not_repeated(text, [other for other in own if other is not card])
            return room.with_party(append(others, writer, text, withheld=card.withheld))
    if card is None:
        raise MoveRefused(gettext_noop("You have changed or removed that card since."))
    switched = replace(card, withheld=move.verb == "withhold_card")
    return room.with_party(with_cards(party, (switched if other is card else other for other in party.own_cards)))


def add(party: Party, writer: Member, own: list[OwnCard], move: Move) -> Party:
    if not writer.plays:
        raise MoveRefused(gettext_noop("Only players write cards. Take a seat first."))
    if move.choice != party.setup.kind:
        raise MoveRefused(gettext_noop("The host has changed the game. Check that your question suits it."))
    text = require_text(move.text, MAX_LENGTH)
    check_not_repeated(text, own)
    if len(own) >= CARDS_EACH:
        raise MoveRefused(gettext_noop("You have written three cards. Change or remove one."))
    if len(for_this_game(party)) >= MAX_CARDS:
        raise MoveRefused(gettext_noop("This room has as many cards as it can hold."))
    return append(party, writer, text)


def check_not_repeated(text: str, own: list[OwnCard]) -> None:
    if any(card.text.casefold() == text.casefold() for card in own):
        raise MoveRefused(gettext_noop("You have written that card already."))


def append(party: Party, writer: Member, text: str, *, withheld: bool = False) -> Party:
    number = party.cards_written + 1
    card = OwnCard(number, writer.seat, party.setup.kind, text, withheld, shown=needs_approval(party))
    return replace(party, own_cards=(*party.own_cards, card), cards_written=number)


def judge(room: Room, host: Member, move: Move) -> Room:
    """Pass or reject every card with one wording, or change the host's mind about it. They go to the end."""
    check_open(room)
    party = room.party
    if not may_approve(party) or move.choice not in ("yes", "no"):
        raise stale_move_error()
    named = [card for card in open_to(party, host) if handle_of(card.text) == move.prompt]
    if not named:
        raise MoveRefused(gettext_noop("Its writer has changed or removed that card."))
    judged = [replace(card, passed=move.choice == "yes", judge=host.seat) for card in named]
    if judged == named:
        return room
    return room.with_party(with_cards(party, (*(card for card in party.own_cards if card not in named), *judged)))


def open_to(party: Party, host: Member) -> list[OwnCard]:
    """The cards that an approving host may read: those that wait, and those that they have judged themselves."""
    return [card for card in for_this_game(party) if card.passed is None or card.judge == host.seat]


def would_go_in_unread(before: Party, after: Party) -> bool:
    """Whether a new setup does away with the approval of cards."""
    return needs_approval(before) and is_on(after) and not needs_approval(after)


def after_setup(before: Party, party: Party) -> Party:
    """Note which cards a new setup shows to the host, and tell the room if it is the first to show any."""
    if not needs_approval(party):
        return party
    cards = for_this_game(party)
    if cards and not needs_approval(before):
        party = party.with_news(gettext_noop("The host now reads the players’ cards first, without names."))
    numbers = {card.number for card in cards}
    return with_cards(party, (replace(c, shown=True) if c.number in numbers else c for c in party.own_cards))


def after_leaving(party: Party, member: Member) -> Party:
    """Leave a writer's cards in, since their going would show whose they were, and note how to give them back."""
    device = "" if member.companion else member.device
    return with_cards(party, (replace(c, left_on=device) if c.seat == member.seat else c for c in party.own_cards))


def after_joining(party: Party, member: Member) -> Party:
    """Give a writer who has come back the cards that they left."""
    if member.companion:
        return party
    cards = (replace(c, seat=member.seat, left_on="") if c.left_on == member.device else c for c in party.own_cards)
    return with_cards(party, cards)


def after_ban(party: Party, seats: Collection[int]) -> Party:
    """Drop these writers' cards. One that the host has been shown stays, lest it show whose, and is never kept."""
    cards = (replace(card, withheld=True) if card.seat in seats else card for card in party.own_cards)
    return with_cards(party, (card for card in cards if card.shown or card.seat not in seats))


def after_start(party: Party, numbers: Collection[int]) -> Party:
    """Forget who wrote the cards that are in the pool, and the rejected ones. The rest stay for the next game."""
    dealt = [card for card in with_status(party, "in") if card.number in numbers]
    if len(dealt) != len(numbers):
        raise MoveRefused(gettext_noop("Somebody has just changed a card. Start the game again."))
    done = {*numbers, *(card.number for card in with_status(party, "rejected"))}
    party = with_cards(party, (card for card in party.own_cards if card.number not in done))
    return replace(party, cards_to_keep=not all(card.withheld for card in dealt))
