"""Comparing a fork, or a pulled deck, with its source.

Each card has three states: the source's, the working copy's, and a checksum of the source's as it was when the copy was
made or its last change was answered. That is the base. Taking or skipping a change moves the base on.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from accounts.models import User
from decks import access, pack
from decks.cards import diffs, merging
from decks.cards.merging import Checksum
from decks.core import licensing
from decks.core.translated_cards import digest
from decks.models import Card, Deck, Version, Visibility
from decks.models.columns import CARD_COLUMNS, card_columns
from decks.models.following import Following


@dataclass(frozen=True, slots=True)
class Source:
    """The source as one author may see it."""

    title: str
    number: int | None
    kind: str
    license: str
    authors: Sequence[str]
    cards: Mapping[str, pack.Card | None]  # None for one that is gone. Those that are taken down are left out.
    borrowed_license: str  # whose terms a deck that takes its cards must keep
    may_copy: bool = True
    version: Version | None = None  # if it is on this server


@dataclass(frozen=True, slots=True)
class Change:
    """What taking one card's change would do to the working copy."""

    diff: diffs.CardChange
    theirs: Checksum | None
    conflict: bool  # the copy has also changed, or lacks, this card

    @property
    def uid(self) -> str:
        return self.diff.card.id


def key_of(changes: Sequence[diffs.CardChange]) -> str:
    """Name these changes in a form, so that an answer never applies to other text than its page showed."""
    return digest([[card and card_columns(card) for card in (change.old, change.new)] for change in changes])


def record_of(deck: Deck) -> Following:
    """Return the deck's record, or an unsaved one."""
    return Following.objects.filter(deck=deck).first() or Following(deck=deck)


def checksum_of(card: pack.Card | None) -> Checksum | None:
    return merging.checksum(card) if card else None


def checksums(version: Version) -> dict[str, Checksum]:
    return {row.uid: merging.checksum(row.as_card()) for row in access.all_version_cards(version)}


def base_of(deck: Deck, record: Following) -> dict[str, Checksum]:
    base = (checksums(deck.forked_from) if deck.forked_from else {}) | record.base
    return {uid: Checksum(*parts) for uid, parts in base.items() if parts}


def source_version(user: User, deck: Deck, record: Following) -> Version | None:
    """Return the version of a fork's source that this author may see. A link that was replaced shows none."""
    source = access.playable_decks(user).filter(versions=deck.forked_from_id).first() if deck.forked_from_id else None
    if source is None:
        return None
    if source.visibility == Visibility.LINK and not access.is_author(user, source):
        has_link = record.source_slug == source.slug if record.source_slug else not source.former_links.exists()
        if not has_link:
            return None
    version = access.shown_version(user, source)
    # An author of both decks may have followed a version that still waits for review. An older one would undo that.
    newest = max(record.answered_number, deck.forked_from.number or 0) if deck.forked_from else 0
    return version if version and (version.number or 0) >= newest else None


def forked_source(user: User, version: Version, base: Mapping[str, Checksum]) -> Source:
    present = set(access.all_version_cards(version).values_list("uid", flat=True))
    cards: dict[str, pack.Card | None] = {card.id: card for card in access.pack_of(version, adult=True).cards}
    cards |= {uid: None for uid in base if uid not in present}
    own = access.is_author(user, version.deck)
    return Source(
        version.title,
        version.number,
        version.kind,
        version.license,
        version.authors,
        cards,
        licensing.strictest(version.deck.borrowed_license, "" if own else version.license),
        may_copy=own or licensing.allows_copying(version.license),
        version=version,
    )


def as_fetched(sent: pack.Pack, base: Mapping[str, Checksum], gone: Sequence[str]) -> dict[str, Any]:
    """Return what `Following.fetched` keeps of a pack."""
    details = {name: getattr(sent, name) for name in ("title", "version", "kind", "license", "authors")}
    changed = [card_columns(card) for card in sent.cards if merging.checksum(card) != base.get(card.id)]
    return details | {"cards": changed, "gone": list(gone)}


def pulled_source(deck: Deck, fetched: Mapping[str, Any]) -> Source:
    """Return the source as `parlour pull` last found it, under this server's rulings."""
    sent = [Card(**columns).as_card() for columns in fetched["cards"]]
    rulings = access.SideRulings([], {side.key for card in sent for side in card.sides})
    cards: dict[str, pack.Card | None] = {}
    for card in sent:
        black = card.adult or any(rulings.is_black(deck.pk, side.key) for side in card.sides)
        if not any(rulings.is_down(deck.pk, side.key) for side in card.sides):
            cards[card.id] = replace(card, adult=black)
    details = (fetched[name] for name in ("title", "version", "kind", "license", "authors"))
    title, number, kind, license, authors = details
    cards |= dict.fromkeys(fetched["gone"])
    return Source(title, number, kind, license, authors, cards, licensing.strictest(license))


class Comparison:
    """A deck beside its source, for one author. `source` is None if there is none that they may see."""

    def __init__(self, deck: Deck, user: User, *, adult: bool) -> None:
        self.deck, self.adult, self.record = deck, access.shows_black(adult=adult), record_of(deck)
        self.source: Source | None = None
        if self.record.fetched:
            self.source = pulled_source(deck, self.record.fetched)
        elif version := source_version(user, deck, self.record):
            self.source = forked_source(user, version, self.base)

    @property
    def version_number(self) -> int:
        """The number of the version that a fork is compared with, or else 0."""
        return (self.source.number or 0) if self.source and self.source.version else 0

    @cached_property
    def base(self) -> dict[str, Checksum]:
        return base_of(self.deck, self.record)

    @cached_property
    def stored(self) -> dict[str, pack.Card]:
        """The whole working copy, as its authors wrote it."""
        return {row.uid: row.as_card() for row in Card.objects.filter(deck=self.deck).kept().only(*CARD_COLUMNS)}

    @cached_property
    def black(self) -> set[str]:
        """The ids of the working copy's black cards, by a mark or a ruling."""
        return self.stored.keys() - set(access.working_cards(self.deck).values_list("uid", flat=True))

    def forms_of(self, uid: str) -> set[Checksum | None]:
        """The checksums that the copy's card counts as. A ruling blackens a card on both sides, and is no edit."""
        if uid not in self.stored:
            return {None}
        stored = merging.checksum(self.stored[uid])
        return {stored, stored._replace(adult=stored.adult or uid in self.black)}

    def is_edited(self, uid: str) -> bool:
        return self.base.get(uid) not in self.forms_of(uid)

    def is_hidden(self, card: pack.Card) -> bool:
        return not self.adult and (card.adult or card.id in self.black)

    def moved(self) -> Iterator[tuple[str, pack.Card | None, Checksum | None]]:
        """Yield the id, card and checksum of each of the source's cards that differs from its base."""
        for uid, card in (self.source.cards if self.source else {}).items():
            if (theirs := checksum_of(card)) != self.base.get(uid):
                yield uid, card, theirs

    @cached_property
    def agreed(self) -> dict[str, Checksum | None]:
        """New bases for the cards that both sides have changed alike."""
        return {uid: theirs for uid, _card, theirs in self.moved() if theirs in self.forms_of(uid)}

    @cached_property
    def all_changes(self) -> list[Change]:
        """Every change that waits, hidden ones too, conflicts first."""
        own_questions = {card.keys for uid, card in self.stored.items() if uid not in self.base}
        changes = []
        for uid, new, theirs in self.moved():
            old, base = self.stored.get(uid), self.base.get(uid)
            if old and new and base:
                new = merging.merge_card(base=base, stored=old, sent=new)
            already_asked = new and not (old or base) and new.keys in own_questions
            if (card := new or old) and not already_asked and checksum_of(new) not in self.forms_of(uid):
                changes.append(Change(diffs.CardChange(old, new, card), theirs, self.is_edited(uid)))
        return sorted(changes, key=lambda change: not change.conflict)

    @cached_property
    def changes(self) -> list[Change]:
        return [change for change in self.all_changes if not self.is_hidden(change.diff.card)]

    @cached_property
    def offers(self) -> list[diffs.CardChange]:
        """The fork's new and changed cards that its source's inbox has not had, each as a change to the source."""
        if not (self.source and self.source.version and self.source.kind == self.deck.kind):
            return []
        present = set(access.all_version_cards(self.source.version).values_list("uid", flat=True))
        asked = {card.keys for card in self.source.cards.values() if card and not self.is_hidden(card)}
        offers = []
        for uid in access.playtest_cards(self.deck, adult=self.adult).values_list("uid", flat=True):
            card, base, theirs = self.stored.get(uid), self.base.get(uid), self.source.cards.get(uid)
            if not card or not self.is_edited(uid) or list(merging.checksum(card)) == self.record.offered.get(uid):
                continue
            if theirs and not self.is_hidden(theirs):
                new = merging.merge_card(base=base, stored=theirs, sent=card) if base else card
                if new != theirs:
                    offers.append(diffs.CardChange(theirs, new, new))
            elif not base and uid not in present and card.keys not in asked:
                offers.append(diffs.CardChange(None, card, card))
        return offers
