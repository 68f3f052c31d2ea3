"""Builds the page regions for players' own cards: the count, a writer's form and list, and the host's approval."""

from functools import cached_property
from typing import NamedTuple

from play.rules.parts import Slot
from play.rules.room import card_examples, own_cards
from play.rules.room.parts import FrameRegions
from play.rules.room.state import Member, OwnCard, Room

WAITING_SHOWN, JUDGED_SHOWN = 30, 10


class CardCount(NamedTuple):
    cards: int
    personal_device: bool = False  # where "yours" would be read as the viewer's alone


class CardForm(NamedTuple):
    seat: Slot[int]
    name: Slot[str]  # only where a device is shared
    kind: str


class CardBox(NamedTuple):
    """The form for a new card, for each player on this device who may write one."""

    forms: Slot[tuple[CardForm, ...]]
    kind: str
    example: str
    approved: bool


class WrittenCard(NamedTuple):
    seat: Slot[int]
    number: Slot[int]
    text: Slot[str]
    status: str
    withheld: bool


class WriterCards(NamedTuple):
    seat: Slot[int]
    name: Slot[str]  # only where a device is shared, which keeps the list shut until they open it
    cards: Slot[tuple[WrittenCard, ...]]
    set_aside: bool


class OwnCards(NamedTuple):
    writers: Slot[tuple[WriterCards, ...]]


class CardToJudge(NamedTuple):
    handle: Slot[str]
    text: Slot[str]
    passed: bool | None


class CardReview(NamedTuple):
    cards: int
    waiting: Slot[tuple[CardToJudge, ...]] = ()
    judged: Slot[tuple[CardToJudge, ...]] = ()
    stand_in: bool = False


class CardKeeping(NamedTuple):
    """The host's offer, at the podium, to keep the cards."""

    game: str
    group: bool


class OwnCardViews:
    """Adds these regions to each viewer's frame, for one state of a room."""

    def __init__(self, room: Room) -> None:
        self.party, self.phase = room.party, room.phase
        self.game = room.tables[0].key if room.tables else ""
        self.writing = self.phase == "lobby" and own_cards.is_on(self.party)

    @cached_property
    def count(self) -> CardCount | None:
        if not self.writing:
            return None
        return CardCount(sum(card.passed is not False for card in own_cards.for_this_game(self.party)))

    @cached_property
    def by_seat(self) -> dict[int, list[OwnCard]]:
        found: dict[int, list[OwnCard]] = {}
        for card in sorted(self.party.own_cards, key=lambda card: card.number):
            found.setdefault(card.seat, []).append(card)
        return found

    def added_to(self, frame: FrameRegions, held: tuple[Member, ...], host: Member | None) -> FrameRegions:
        party = self.party
        if host and self.phase == "over" and party.cards_to_keep:
            return frame._replace(card_keeping=CardKeeping(self.game, bool(party.group) and host.cohost))
        if not self.count:
            return frame
        writers = {member: self.cards_of(member, shared=len(held) > 1) for member in held}
        lists = tuple(writer for writer in writers.values() if writer.cards or writer.set_aside)
        return frame._replace(
            card_count=self.count._replace(personal_device=True),
            card_entry=self.box([writer for member, writer in writers.items() if member.plays]),
            own_cards=OwnCards(lists) if lists else None,
            card_review=self.review(host) if host and own_cards.needs_approval(party) else None,
        )

    def cards_of(self, member: Member, *, shared: bool) -> WriterCards:
        party, written = self.party, self.by_seat.get(member.seat, [])
        cards = tuple(
            WrittenCard(card.seat, card.number, card.text, own_cards.status(party, card), card.withheld)
            for card in written
            if card.kind == party.setup.kind
        )
        return WriterCards(member.seat, member.name * shared, cards, len(cards) < len(written))

    def box(self, writers: list[WriterCards]) -> CardBox | None:
        party, kind = self.party, self.party.setup.kind
        forms = tuple(CardForm(it.seat, it.name, kind) for it in writers if len(it.cards) < own_cards.CARDS_EACH)
        if not forms:
            return None
        # Everyone gets the same examples in the same order, so that a card which follows one points to nobody.
        turn = party.games + sum(len(writer.cards) for writer in writers)
        example = card_examples.example(kind, party.setup.audience or "class" * party.classroom, turn)
        return CardBox(forms, kind, example, own_cards.needs_approval(party))

    def review(self, host: Member) -> CardReview:
        cards = own_cards.open_to(self.party, host)
        texts = {card.text for card in cards if card.passed is None}
        if not own_cards.may_approve(self.party):
            return CardReview(len(texts), stand_in=True)
        # In the order of their handles, since the order of writing would hint at who wrote which.
        waiting = sorted(CardToJudge(own_cards.handle_of(text), text, None) for text in texts)
        latest = list({card.text: card.passed for card in reversed(cards) if card.text not in texts}.items())
        judged = [CardToJudge(own_cards.handle_of(text), text, passed) for text, passed in latest[:JUDGED_SHOWN]]
        return CardReview(len(waiting), tuple(waiting[:WAITING_SHOWN]), tuple(judged))
