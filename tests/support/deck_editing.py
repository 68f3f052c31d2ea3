"""Helpers for the tests of editing decks."""

import lxml.html
from django.urls import reverse

from decks.drafts import authoring
from decks.pack import Card, Side


def card(uid, text=None, back=None, **rest):
    return Card(Side(text or f"Question {uid}?"), Side(back) if back else None, id=uid, **rest)


def cards_in(deck):
    """Returns the working copy's cards, and asserts that the deck's stored totals match them."""
    deck.refresh_from_db()
    cards = authoring.draft_as_pack(deck).cards
    assert (deck.draft_cards, deck.draft_bytes) == (len(cards), sum(card.size for card in cards))
    assert deck.deleted_bytes == sum(row.size for row in deck.cards.all().deleted())
    return cards


def ids(deck):
    return "".join(card.id for card in cards_in(deck))


def texts(deck):
    return [card.standard.text for card in cards_in(deck)]


def deck_url(route, deck, query=""):
    return reverse(f"decks:{route}", args=[deck.slug]) + (f"?{query}" if query else "")


def select(response, selector):
    return lxml.html.fromstring(response.text).cssselect(selector)


def page_text(response, selector="main"):
    return " ".join(" ".join(found.text_content() for found in select(response, selector)).split())


def form_data(response, selector="main form:has([name=seen])", **typed):
    """Returns what a browser would post from a form, with the `typed` fields replaced."""
    return dict(select(response, selector)[0].form_values()) | typed


def save(client, deck, uid, was=None, **now):
    edit = {"uid": uid, "now": now, "was": {name: [text] for name, text in (was or {}).items()}}
    return client.post(deck_url("save", deck), [edit], content_type="application/json").json()["cards"][0]


def shown(client, deck, query=""):
    return "".join(
        tick.get("value") for tick in select(client.get(deck_url("edit", deck, query)), "#selected [name=card]")
    )


def bulk_action(client, deck, action, uids, query="", **more):
    return client.post(deck_url("selected", deck, query), {"action": action, "card": list(uids)} | more, follow=True)
