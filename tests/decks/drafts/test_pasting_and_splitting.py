"""A categorised list is pasted into the editor, and split into decks."""

import pytest

from decks.drafts import card_edits
from decks.models import Deck
from tests.support.deck_editing import bulk_action, card, cards_in, ids, select, texts

pytestmark = pytest.mark.django_db

LIST = """# Our questions

## Food
- Which soup is best?
- Tea or coffee? — Maya

## Travel
Source: Gran
- "Where did you walk?"
# of maps that you own?

## NSFW
- Whose bed?
"""


def test_pasted_headings_and_credits_label_the_cards_once(make_deck):
    deck = make_deck(0, published=False)
    results = [card_edits.add_list(deck=deck, text=LIST, adult=False) for _ in range(2)]
    assert [(result.new, result.known, result.black) for result in results] == [(5, 0, 1), (0, 5, 0)]
    assert [(each.standard.text, each.tags, each.source, each.adult) for each in cards_in(deck)] == [
        ("Which soup is best?", ("food",), "", False),
        ("Tea or coffee?", ("food",), "Maya", False),
        ('"Where did you walk?"', ("travel",), "Gran", False),
        ("# of maps that you own?", ("travel",), "Gran", False),
        ("Whose bed?", (), "", True),
    ]


@pytest.mark.parametrize(
    "typed",
    [["Which soup?", "a) Leek", "b) Miso"], ["Question", "Hum a tune", "Mime a goat"], ["Which soup?", "## Food"]],
)
def test_a_pasted_line_that_labels_no_card_is_a_card(make_deck, typed):
    deck = make_deck(0, published=False)
    card_edits.add_list(deck=deck, text="\n".join(typed), adult=False)
    assert texts(deck) == typed


@pytest.mark.slow
def test_each_untitled_split_makes_its_own_deck_and_they_are_offered_as_a_collection(author, make_deck):
    deck = make_deck([card("a"), card("b"), card("c")], published=False)
    for _tap in range(2):
        bulk_action(author, deck, "copy", "c", into="")
    for uid in "ab":
        page = bulk_action(author, deck, "move_to", uid, into="")
    made = [(each.title, ids(each)) for each in Deck.objects.order_by("pk")[1:]]
    name = "Cards from “Road trip”"
    assert made == [(name, "c"), (f"{name} (2)", "a"), (f"{name} (3)", "b")]

    [link] = select(page, ".toast a")
    [form] = select(author.get(link.get("href")), "main form")
    collection = author.post(link.get("href"), {"title": form.fields["title"], "deck": list(form.fields["deck"])})
    titles = [entry.deck.title for entry in deck.owner.collections.get(title="Road trip").entries.all()]
    assert (collection.status_code, sorted(titles)) == (302, [f"{name} (2)", f"{name} (3)", "Road trip"])
