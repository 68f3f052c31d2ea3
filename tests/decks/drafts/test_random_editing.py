"""Two authors type, export, import, restore and publish at random, and no text that was ever saved is lost."""

import csv
import io
import itertools
import random
from dataclasses import replace

import pytest

from decks import access, publishing
from decks.cards import cells
from decks.drafts import authoring, card_edits, overwritten_text
from decks.errors import Refused
from decks.formats.reading import read
from decks.models import FrozenCard
from decks.pack import Kind, new_id
from decks.transfer import importing
from tests.support.deck_editing import card, cards_in, deck_url

pytestmark = pytest.mark.django_db

STEPS = 60


def texts_in(cards=(), details=()):
    sides = [side for each in cards for side in each.sides]
    found = {text for side in sides for text in (side.text, *side.choices)}
    return found | {text for each in details for text in (each.title, each.description, *each.tags) if text}


def recoverable_texts(deck):
    """Every text that the deck's pages show an adult author: in the working copy, a version or Deleted cards."""
    versions = list(deck.versions.all())
    rows = list(access.filter_visible(FrozenCard.objects.filter(places__version__in=versions), adult=True))
    rows += [*access.working_cards(deck, adult=True), *overwritten_text.deleted_cards(deck, adult=True)]
    return texts_in([row.as_card() for row in rows], [deck, *versions, *deck.earlier_details.all()])


class Author:
    """A simulated author, whose open page and downloads go out of date as a real one's do."""

    def __init__(self, user, client, deck, dice, numbers):
        self.user, self.client, self.deck, self.dice, self.numbers = user, client, deck, dice, numbers
        self.adult, self.tables, self.packs = user.is_adult, [], []
        self.reload()

    def text(self):
        return f"text {next(self.numbers)}"

    def some(self, items):
        return [item for item in items if self.dice.random() < 0.4]

    def reload(self):
        rows = access.working_cards(self.deck, adult=self.adult)
        self.page = {row.uid: cells.from_card(row.as_card()) for row in rows}

    def type(self):
        uid = self.dice.choice([*self.page, new_id()])
        seen = self.page.get(uid, cells.BLANK_CELLS)
        name = self.dice.choice(["standard", "standard_extra", "extended"]) if seen["standard"] else "standard"
        text = self.text() if name == "standard" else self.dice.choice([self.text(), self.text(), ""])
        for _attempt in ("as typed", "Keep mine"):
            edit = card_edits.Edit(uid, {name: text}, {name: [seen[name]]})
            [outcome] = card_edits.save(deck=self.deck, edits=[edit], adult=self.adult)
            seen = outcome.cells or seen
        self.page[uid] = seen

    def paste(self):
        card_edits.add_list(deck=self.deck, text=f"{self.text()}\n{self.text()}\t{self.text()}", adult=self.adult)

    def act_on_ticked(self):
        ticked = {"deck": self.deck, "uids": self.some(self.page), "adult": self.adult}
        self.dice.choice([card_edits.delete, card_edits.swap_sides])(**ticked)

    def mark_black(self):
        card_edits.set_black(deck=self.deck, uids=self.some(self.page)[:1], black=True, adult=self.adult)

    def bring_back(self):
        deleted = overwritten_text.deleted_cards(self.deck, adult=self.adult).values_list("uid", flat=True)
        card_edits.undelete(deck=self.deck, uids=self.some(deleted), adult=self.adult)
        for earlier in self.some(self.deck.earlier_details.all()):
            authoring.restore_details(deck=self.deck, earlier=earlier)

    def describe(self):
        details = {"title": self.text(), "description": self.text(), "tags": [self.text()]}
        authoring.update_details(deck=self.deck, **dict(self.some(details.items())))

    def export(self):
        response = self.client.post(deck_url("download", self.deck), {"format": "csv"})
        if "csv" in response["Content-Type"]:  # a deck with no card to show has no download
            self.tables.append(list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))))
        self.packs.append(authoring.draft_as_pack(self.deck))

    def import_table(self):
        if not self.tables:
            return self.export()
        old = self.dice.choice(self.tables)
        rows = [row | {side: self.text() for side in self.some(cells.SIDES)} for row in old[:1] + self.some(old[1:])]
        file = io.StringIO()
        columns = self.dice.choice([list(old[0]), ["id", "standard"], ["standard", "extended"]])
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
        reading = read(file.getvalue().encode(), name="deck.csv", kind=Kind.PERSONAL)
        target = {"deck": self.deck, "by": self.user}
        steps = importing.plan(reading=reading, revert=self.dice.random() < 0.5, **target)
        removed = importing.removed_rows(reading=reading, steps=steps, **target)
        return importing.merge(steps=steps, delete=[each.id for each in self.some(removed)], **target)

    def replace_whole(self):
        if not self.packs:
            return self.export()
        old = self.dice.choice(self.packs)
        cards = [self.dice.choice([each, card(each.id, self.text())]) for each in self.some(old.cards)]
        pack = replace(old, cards=(*cards, card(new_id(), self.text())))
        return authoring.replace_draft(deck=self.deck, pack=pack, keep_black=not self.adult)

    def restore(self):
        version = self.dice.choice(list(self.deck.versions.order_by("number")))
        publishing.restore(deck=self.deck, version=version, keep_black=not self.adult)

    def publish(self):
        try:
            publishing.publish(deck=self.deck, by=self.user)
        except Refused:
            assert not cards_in(self.deck)


WEIGHTS = {
    Author.type: 8,
    Author.import_table: 5,
    **dict.fromkeys([Author.reload, Author.export, Author.describe, Author.bring_back, Author.act_on_ticked], 2),
    **dict.fromkeys([Author.paste, Author.mark_black, Author.replace_whole, Author.restore, Author.publish], 1),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_every_text_that_was_ever_saved_is_in_the_working_copy_a_version_or_deleted_cards(
    seed, deck, owner, coauthor, as_user, settings
):
    settings.PARLOUR_RATE_LIMITS = False
    dice, numbers = random.Random(seed), itertools.count()
    authors = [Author(user, as_user(user), deck, dice, numbers) for user in (owner, coauthor)]
    saved = set()
    for step, action in enumerate(dice.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)):
        saved |= texts_in(cards_in(deck), [deck])
        action(dice.choice(authors))
        deck.refresh_from_db()
        assert saved - recoverable_texts(deck) == set(), f"lost at step {step}, {action.__name__}"
    assert len(saved) > STEPS // 2
    assert any(author.tables for author in authors)
