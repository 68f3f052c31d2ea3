"""Opens rooms in a running server's database, since joining thousands through pages would take minutes.

Usage: python -m bench.load.seed ROOMS CARDS WATCHERS [STARTER]. Prints the codes. With 0 cards, the rooms play a
starter deck, by default that of By the Numbers.
"""

import sys

import django


def seed(count: int, cards: int, watchers: int, starter: str = "by-the-numbers") -> list[str]:
    from django.http import HttpRequest

    from accounts.models import User
    from bench.load.tables import SEATS
    from decks import publishing
    from decks.drafts import authoring
    from decks.models import Deck
    from decks.pack import Card, Kind, Pack, Side
    from play import devices
    from play.rooms import lifecycle
    from play.rules.games import GAMES
    from play.rules.room.events import Join
    from play.rules.room.state import DeckSource, Identity, Setup

    def join(seat: int) -> Join:
        request = HttpRequest()
        request.COOKIES[devices.COOKIE] = f"seat{seat}"
        return Join(Identity(devices.device_id(request)), next(names), watching=seat >= SEATS)

    deck = Deck.objects.get(slug=starter)
    source = DeckSource(deck.pk, "Starter")
    if cards:
        author = User.objects.get_or_create(username="author")[0]
        made = (Card(Side(f"How many things of kind {n} have you had this year?", range=(0, 30))) for n in range(cards))
        deck = authoring.create_deck(owner=author, pack=Pack("Large", Kind.NUMBER, tuple(made)))
        publishing.publish(deck=deck, by=author)
        source = DeckSource(deck.pk, "Large", author.pk)
    setup = Setup(deck.kind, GAMES[deck.kind].Options(turns=2), (source,), "standard")
    # Real people have different names, so rooms must not share cached regions.
    names = (f"Player {number}" for number in range(10**9))
    counting = getattr(lifecycle, "pool_building", None) or lifecycle.pools  # the second in `show`'s earlier commit
    supply = counting.count_supply(setup, "")
    # Every room has the same decks, so count their cards only once.
    counting.count_supply = lambda *_: supply
    return [
        lifecycle.open_room(site="", setup=setup, host=join(0), then=tuple(map(join, range(1, SEATS + watchers))))
        for _ in range(count)
    ]


if __name__ == "__main__":
    django.setup()
    print(*seed(*map(int, sys.argv[1:4]), *sys.argv[4:]))
