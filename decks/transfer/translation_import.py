"""Importing translations: a file of several languages as linked decks, and a sheet back into its translation."""

from collections.abc import Sequence
from dataclasses import replace

from accounts.models import User
from decks import access
from decks.cards import tokenizer
from decks.core import licensing, translated_cards, translated_sides, translation_notices
from decks.formats.import_result import ImportResult
from decks.library import languages
from decks.models import Deck, FrozenCard
from decks.models.translations import Translation
from decks.pack import Card, Pack
from decks.transfer.importing import ImportAction, ImportStep


def titled(translation: Pack, original: Pack) -> Pack:
    return replace(translation, title=languages.default_title(original.title, translation.language))


def record_cards(decks: Sequence[Deck], packs: Sequence[Pack]) -> None:
    """Record that the cards of each new deck translate those of the first."""
    originals = {card.id: card for card in packs[0].cards}
    for deck, pack in zip(decks[1:], packs[1:], strict=True):
        translated_cards.record(deck, [(card, originals[card.id]) for card in pack.cards])


def link(decks: Sequence[Deck], owner: User) -> None:
    """Make the new decks offered translations of the first."""
    original, *others = decks
    told = translation_notices.seen_digest(owner, original)
    Translation.objects.bulk_create(
        Translation(deck=deck, original=original, original_slug=original.slug, offered=True, told=told)
        for deck in others
    )


class SheetImport:
    """A file on its way into a deck that may be a translation. For any other deck, each method does nothing."""

    def __init__(self, deck: Deck, by: User) -> None:
        self.deck, self.language = deck, ""
        self.originals: dict[str, Card] = {}
        if original := access.original_of(by, deck):
            details = access.shown_version(by, original) or original
            if licensing.may_copy(by, original, details.license):
                self.originals = translated_cards.original_cards(by, original, adult=True)
                self.language = tokenizer.base_language(details.language)

    def originals_in(self, reading: ImportResult) -> dict[str, Card]:
        """The file's own copies of the originals, by id."""
        packs = (pack for pack in reading.translations if tokenizer.base_language(pack.language) == self.language)
        return {card.id: card for pack in packs for card in pack.cards}

    def with_ids(self, reading: ImportResult) -> ImportResult:
        """Give a file that has no ids those of the originals whose questions stand beside its cards."""
        if reading.identified:
            return reading
        by_key = {card.standard.key: uid for uid, card in self.originals.items()}
        ids = {uid: by_key.pop(card.standard.key, uid) for uid, card in self.originals_in(reading).items()}

        def renamed(pack: Pack) -> Pack:
            return replace(pack, cards=tuple(replace(card, id=ids.get(card.id, card.id)) for card in pack.cards))

        return replace(
            reading,
            pack=renamed(reading.pack),
            translations=tuple(map(renamed, reading.translations)),
            identified=frozenset(ids.values() & self.originals.keys()),
        )

    def record_ahead(self, reading: ImportResult, steps: Sequence[ImportStep]) -> list[tuple[Card, Card]]:
        """Record the originals of the cards that the file adds. Return the cards whose marks its commit must clear.

        Those are the ones that it changes, each with its original, unless it shows that it translates an earlier
        wording. They are few, which keeps that commit short.
        """
        written = [step for step in steps if step.fate in (ImportAction.NEW, ImportAction.CHANGED)]
        self.record_other_wordings(reading, [step.card for step in written])
        if not (written := [step for step in written if step.card.id in self.originals]):
            return []
        seen, rows = self.originals | self.originals_in(reading), translated_cards.rows_by_id(self.deck)
        added, confirmed = [], []
        for step in written:
            card, original, row = step.card, self.originals[step.card.id], rows.get(step.card.id)
            if asks(seen[card.id]) != asks(original):
                continue
            if row is None and step.fate == ImportAction.NEW:
                added.append((card, original))
            elif not (row and row.black == original.adult and translated_cards.was_written_for(card, original, row)):
                confirmed.append((card, original))
        translated_cards.record(self.deck, added)
        recorded = rows.keys() | {card.id for card, _original in added}
        unchecked = [self.originals[step.card.id] for step in written if step.card.id not in recorded]
        translated_cards.record_unchecked(self.deck, unchecked)
        return confirmed

    def record_other_wordings(self, reading: ImportResult, cards: Sequence[Card]) -> None:
        """Record what the file says that these cards translate, where the original has changed or hidden it since."""
        if not (reading.translations and (original := Deck.objects.filter(translations__deck=self.deck).first())):
            return
        published = FrozenCard.objects.filter(deck=original)
        marked = published.filter(access.is_black_by_authors(published)).values_list("standard_key", "extended_key")
        black_keys = {key for keys in marked for key in keys if key}
        own, rows = {card.id: card for card in cards}, []
        language = self.language or tokenizer.base_language(original.language)
        packs = (pack for pack in reading.translations if tokenizer.base_language(pack.language) == language)
        for seen in (card for pack in packs for card in pack.cards if card.id in own):
            if not (current := self.originals.get(seen.id)) or current.keys != seen.keys:
                keys, is_black = own[seen.id].keys, not black_keys.isdisjoint(seen.keys)
                rows += translated_sides.whole_card_rows(self.deck.pk, seen.id, keys, seen.keys, black=is_black)
        translated_sides.save(rows)


def asks(card: Card) -> list[tuple[str, tuple[str, ...]]]:
    return [(side.text, side.choices) for side in card.sides]
