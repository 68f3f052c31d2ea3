"""A deck in English with its translations. Each text begins with its language and its card's number: "fr3?"."""

from accounts.models import User
from decks import publishing
from decks.collaboration import translating
from decks.drafts import authoring
from decks.models import Visibility
from decks.pack import Card, Kind, Pack, Side

CHOICES = {"en": ("Tea", "Coffee"), "fr": ("Thé", "Café"), "ja": ("お茶", "コーヒー"), "de": ("Tee", "Kaffee")}


def cards_in(language, numbers, kind="personal"):
    choices = CHOICES[language] if kind == "personal" else ()
    return [Card(Side(f"{language}{number}?", choices), id=f"card{number}") for number in numbers]


def make_linked(make_deck, kind="personal", size=12, **translated):
    """Returns the decks by language. Each keyword is a language, and the numbers of the cards that it translates."""
    decks = {"en": make_deck(cards_in("en", range(size), kind), kind=kind)}
    for language, numbers in translated.items():
        decks[language] = make_deck(cards_in(language, numbers, kind), kind=kind, language=language)
        translating.link(deck=decks[language], original=decks["en"], by=decks["en"].owner)
    return decks


def make_shared(kind, **translated):
    """`make_linked` for a real server's shell, which has no fixtures. Returns the original's id."""
    owner, _ = User.objects.get_or_create(username="translator")

    def make_deck(cards, kind, language="en"):
        deck = authoring.create_deck(owner=owner, pack=Pack("Numbered", Kind(kind), tuple(cards), language))
        publishing.publish(deck=deck, by=owner, visibility=Visibility.LINK)
        return deck

    return make_linked(make_deck, kind, **translated)["en"].slug
