"""Fills a server's library, and prints as JSON what `bench/pages.py` needs to read it.

It runs on the release's source too, so it keeps to the release's names.
"""

import json
import random

import django

DECKS, CARDS = 24, 100


def seed() -> dict[str, str]:
    from django.test import Client

    from accounts import tokens
    from accounts.models import User
    from decks import authoring, publishing
    from decks.models import Deck, FrozenCard, Visibility
    from decks.pack import Card, Kind, Pack, Side

    chance, author = random.Random(1), User.objects.create_user("author", is_moderator=True)
    starter = FrozenCard.objects.filter(places__version=Deck.objects.get(slug="in-your-head").approved)
    texts = sorted(starter.values_list("standard", flat=True))
    for number in range(DECKS):
        cards = [Card(*(Side(f"{text} {n}") for text in chance.sample(texts, 2)), n % 10 == 9) for n in range(CARDS)]
        pack = Pack(f"Deck {number}", Kind.PERSONAL, tuple(cards), "en", "For a long evening.", ("travel", "family"))
        deck = authoring.create_deck(owner=author, pack=pack)
        publishing.publish(deck=deck, by=author)
        publishing.set_visibility(deck=deck, by=author, visibility=Visibility.PUBLIC)
    reader, client = User.objects.create_user("reader"), Client()
    client.force_login(reader)
    _token, secret = tokens.issue(user=reader, name="Benchmark", writes=False)
    return {"deck": deck.slug, "session": client.cookies["sessionid"].value, "token": secret}


if __name__ == "__main__":
    django.setup()
    print(json.dumps(seed()))
