"""A large deck's JSON export, against a plain nested ModelSerializer; and its 304, against a small deck's."""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable

LARGE, SMALL = 10_000, 10
MIN_SPEEDUP, MAX_304_RATIO = 20, 1.5


def cpu(*works: Callable[[], object], rounds: int) -> list[float]:
    """Return each function's median CPU time in milliseconds. They alternate, so that noise affects all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            start = time.process_time()
            work()
            taken.append(1000 * (time.process_time() - start))
    return [statistics.median(taken) for taken in times]


def publish(count: int) -> str:
    from decks import publishing
    from decks.drafts import authoring
    from decks.models import Visibility
    from decks.pack import Card, Kind, Pack, Side

    cards = tuple(
        Card(Side(f"How many times have you done thing {n}?", range=(0, 9)), Side(f"How many minutes did {n} take?"))
        for n in range(count)
    )
    deck = authoring.create_deck(owner=None, pack=Pack("Counting", Kind.NUMBER, cards))
    publishing.publish(deck=deck, by=None, visibility=Visibility.LINK)
    return deck.slug


def plain_export(slug: str) -> Callable[[], bytes]:
    """Return the baseline: plain DRF with the cards in one query, and without our middleware and rulings."""
    from rest_framework import renderers, serializers

    from decks.models import Deck, FrozenCard, Version

    class CardSerializer(serializers.ModelSerializer):
        class Meta:
            model = FrozenCard
            fields = ["uid", "adult"]
            fields += [f"{side}{part}" for side in ("standard", "extended") for part in ("", "_choices", "_range")]

    class VersionSerializer(serializers.ModelSerializer):
        cards = CardSerializer(many=True)

        class Meta:
            model = Version
            fields = ["title", "kind", "language", "description", "tags", "license", "authors", "number", "cards"]

    def export() -> bytes:
        version = Deck.objects.select_related("latest").get(slug=slug).latest
        version.cards = FrozenCard.objects.filter(places__version=version).order_by("places__position")
        return renderers.JSONRenderer().render(VersionSerializer(version).data)

    return export


def measure() -> bool:
    from django.test import Client

    from decks.transfer import file_cache

    client, large, small = Client(headers={"Host": "localhost"}), publish(LARGE), publish(SMALL)

    def request(slug: str, status: int, **headers: str) -> Callable:
        def send():
            response = client.get(f"/api/v1/decks/{slug}/export.json", headers=headers)
            assert response.status_code == status
            return response

        return send

    def first() -> None:
        file_cache.export_cache = file_cache.ExportCache(file_cache.CACHE_BYTES)
        ours()

    ours, plain = request(large, 200), plain_export(large)
    assert len(ours().json()["cards"]) == len(json.loads(plain())["cards"]) == LARGE
    slow, cold, warm = cpu(plain, first, ours, rounds=7)
    conditional = [request(slug, 304, if_none_match=request(slug, 200)()["ETag"]) for slug in (large, small)]
    large_304, small_304 = cpu(*conditional, rounds=200)
    print(f"JSON export of {LARGE:,} cards, in CPU time. A plain ModelSerializer: {slow:.0f} ms")
    print(f"  the first request: {cold:.0f} ms, {slow / cold:.1f} times as fast")
    print(f"  later requests: {warm:.1f} ms, {slow / warm:.0f} times as fast (target: at least {MIN_SPEEDUP})")
    ratio = large_304 / small_304
    print(f"  304: {large_304:.1f} ms, {ratio:.2f} times a {SMALL}-card deck's (target: at most {MAX_304_RATIO})")
    return slow / warm >= MIN_SPEEDUP and ratio <= MAX_304_RATIO


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL", "PARLOUR_URL"):
            os.environ.pop(name, None)
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", PARLOUR_DATA=folder, PARLOUR_RATE_LIMITS="off")
        from config.database import database_ready

        with database_ready():
            return measure()
