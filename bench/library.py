"""The library, its search and `GET cards/` at 10,000 decks and a million cards, against the same at 100 decks.

A hundred decks are published through the real functions and measured. Their rows are then copied 99 times, all but the
rare words. It runs on SQLite and then on a PostgreSQL that it starts, or on the one that `PARLOUR_TEST_DATABASE` names.
`PARLOUR_BENCH_COPIES` tries a smaller library.
"""

import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack

TARGET = 3
DECKS, CARDS, COPIES = 100, 100, int(os.environ.get("PARLOUR_BENCH_COPIES", "99"))
STEP = 100_000  # between the ids of one copy and the next
RARE = ["zeppelin", "飛行船"]
TAGS = ["travel", "work", "family", "food", "party", "school"]
AUDIENCES = ["family", "class", "work", "friends", "adults"]
JAPANESE = ["旅行で一番大切な物は何ですか", "好きな食べ物は何ですか", "朝起きて最初に何をしますか"]
PAGES = {
    "home": "/",
    "library": "/decks/",
    "newest": "/decks/?sort=newest",
    "most liked": "/decks/?sort=liked",
    "most played, one game": "/decks/?sort=played&kind=number",
    "one language": "/decks/?language=ja",
    "one tag": "/decks/?tag=travel",
    "rare word": "/decks/?q=zeppelin",
    "rare word, newest": "/decks/?q=zeppelin&sort=newest",
    "rare and common words": "/decks/?q=you+zeppelin",
    "word in some decks": "/decks/?q=pancakes",
    "word in every deck": "/decks/?q=you",
    "word in every deck, most liked": "/decks/?q=you&sort=liked",
    "four common words": "/decks/?q=how+many+have+you",
    "common word, half typed": "/decks/?q=peop",
    "common stem, many endings": "/decks/?q=som",
    "rare Japanese word": "/decks/?q=飛行船",
    "common Japanese word": "/decks/?q=旅行",
    "common Japanese phrase": "/decks/?q=好きな食べ物",
    "no match": "/decks/?q=xylophone",
    "one audience": "/decks/?audience=work",
    "matching cards": "/decks/?show=cards&q=you",
}
CARD_QUERIES = {
    "all": "",
    "seed": "seed=friday",
    "rare word": "search=zeppelin",
    "word in some decks": "search=pancakes",
    "word in every deck": "search=you",
    "four common words": "search=how+many+have+you",
    "Japanese phrase": "search=好きな食べ物",
    "no match": "search=xylophone",
    "tag": "tag=food",
    "without a tag": "tag=-food",
    "kind": "kind=number",
    "language": "language=ja",
    "audience": "audience=work",
    "every filter, and seed": "search=you&tag=food&tag=party&kind=number&language=en&audience=work&seed=friday",
}
PAGES |= {f"cards/, {name}": f"/api/v1/cards/?{query}" for name, query in CARD_QUERIES.items()}


def publish_decks() -> None:
    from accounts.models import User
    from decks import publishing, starter
    from decks.drafts import authoring
    from decks.models import Deck, Visibility
    from decks.pack import Audience, Card, Kind, Pack, Side

    chance = random.Random(1)
    author = User.objects.create_user("author", is_moderator=True)
    texts = {
        kind: [s.text for c in starter.read_pack(starter.slug_for(kind, "en")).cards for s in c.sides] for kind in Kind
    }
    for number in range(DECKS):
        kind, japanese = list(Kind)[number % 2], number % 10 == 0
        # Up to a third of a starter deck's sides, so that decks differ in their words.
        pool = chance.sample(texts[kind], 80) + JAPANESE * 10 * japanese
        cards = [
            Card(
                Side(f"{chance.choice(pool)} {n}"), Side(chance.choice(pool)), n % 10 == 9, tags=(chance.choice(TAGS),)
            )
            for n in range(CARDS)
        ]
        if number % 20 == 0:
            cards[0] = Card(Side(" ".join(RARE)))
        title = " ".join(chance.choice(pool).split()[-3:])
        tags = tuple(chance.sample(TAGS, 2))
        audience = tuple(map(Audience, chance.sample(AUDIENCES, 2)))
        pack = Pack(title, kind, tuple(cards), "ja" if japanese else "en", chance.choice(pool), tags, audience=audience)
        deck = authoring.create_deck(owner=author, pack=pack)
        publishing.publish(deck=deck, by=author)
        publishing.set_visibility(deck=deck, by=author, visibility=Visibility.PUBLIC)
        Deck.objects.filter(pk=deck.pk).update(likes=chance.randrange(50), plays=chance.randrange(500))


def multiply() -> None:
    """Copy every deck's rows COPIES times in SQL, leaving out the rare words."""
    from django.db import connection, transaction

    from decks.caching import stamp
    from decks.cards import tokenizer
    from decks.library.listing import PLACES, SCATTER
    from decks.models import Deck, FrozenCard, Version, VersionCard
    from decks.models.library import Listing, Passage, Term

    models = [Deck, Version, FrozenCard, VersionCard, Listing, Passage, Term]
    rare = [
        term.encode()
        for term in tokenizer.index_terms(tokenizer.normalize(" ".join(RARE)))
        - tokenizer.index_terms(" ".join(JAPANESE))
    ]
    quote = connection.ops.quote_name
    ids_by_hand = [Listing._meta.get_field("cover"), Term._meta.get_field("card")]
    stamp.remove_triggers(connection)  # they would run for each row
    # Building an index afterwards is much quicker than keeping it up to date.
    indexes = [(model, index) for model in (FrozenCard, Term) for index in model._meta.indexes]
    with connection.schema_editor() as schema:
        for model, index in indexes:
            schema.remove_index(model, index)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            ids = [f for f in fields if f.primary_key or f.related_model in models or f in ids_by_hand]
            where, params = (f"AND word NOT IN ({', '.join(['%s'] * len(rare))})", rare) if model is Term else ("", [])
            for copy in range(1, COPIES + 1):
                moved = {f: f"{quote(f.column)} + {copy * STEP}" for f in ids}
                moved[Deck._meta.get_field("slug")] = f"slug || '-{copy}'"
                moved[Listing._meta.get_field("place")] = f"(deck_id + {copy * STEP}) * {SCATTER} %% {PLACES}"
                cursor.execute(
                    f"INSERT INTO {table} ({', '.join(quote(f.column) for f in fields)}) "
                    f"SELECT {', '.join(moved.get(f, quote(f.column)) for f in fields)} FROM {table} "
                    f"WHERE {model._meta.pk.column} < {STEP} {where}",
                    params,
                )
    with connection.schema_editor() as schema:
        for model, index in indexes:
            schema.add_index(model, index)
    stamp.install_triggers(using=connection.alias)
    print(f"{Listing.objects.count():,} decks, {FrozenCard.objects.count():,} cards, {Term.objects.count():,} terms")


def measure() -> dict[str, float]:
    """Each page's best time, in milliseconds, over rounds that visit every page."""
    from django.db import connection
    from django.test import Client

    from decks.caching import results

    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have, by the time a library is this large
    # SQLite works inside this process, so CPU time is the whole cost, and a busy machine disturbs it less.
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    client = Client(headers={"host": "localhost"})
    best = dict.fromkeys(PAGES, float("inf"))
    for _ in range(5):
        for name, address in PAGES.items():
            results.clear()  # so that each page is really made
            start = clock()
            response = client.get(address)
            best[name] = min(best[name], (clock() - start) * 1000)
            assert response.status_code == 200
            found = any(mark in response.content for mark in (b'class="tile"', b'class="turnable', b'"standard"'))
            assert found != name.endswith("no match"), name
    return best


def main() -> bool:
    if "PARLOUR_TEST_DATABASE" in os.environ:
        return run()
    # A process each, since Django is set up for one database.
    command = [sys.executable, "-m", "bench", "library"]
    failures = [
        subprocess.call(command, env=os.environ | {"PARLOUR_TEST_DATABASE": name}) for name in ("sqlite", "postgres")
    ]
    return not any(failures)


def run() -> bool:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    from django.conf import settings

    from config.database import database_ready

    settings.PARLOUR_RATE_LIMITS = False
    with ExitStack() as stack:
        if os.environ.get("PARLOUR_TEST_DATABASE") == "postgres":
            from tests.support.programs import Postgres

            postgres = Postgres()
            stack.callback(postgres.remove)
            settings.DATABASES["default"] |= {"PORT": postgres.port, "NAME": "postgres"}
        stack.enter_context(database_ready())
        publish_decks()
        small = measure()
        multiply()
        large = measure()
    for name in PAGES:
        print(f"{name:32} {small[name]:6.1f} ms {large[name]:6.1f} ms {large[name] / small[name]:5.2f}x")
    worst = max(large[name] / small[name] for name in PAGES)
    print(f"On {os.environ['PARLOUR_TEST_DATABASE']}, the worst ratio is {worst:.2f}; the target is {TARGET}.")
    return worst <= TARGET
