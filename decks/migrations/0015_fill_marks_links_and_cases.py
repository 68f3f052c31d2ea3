"""Work out black marks and former links for stored decks, and tie each card's case to its deck."""

import re
from collections import defaultdict
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q
from django.utils import timezone

NAMES = ("uid", "standard_key", "extended_key")


def names_of(uid: str, *keys: str) -> set[tuple[str, str]]:
    return {("id", uid), *(("side", key) for key in keys if key)}


def marked_in(apps: Apps, deck: Any) -> set[int]:
    """The ids of the frozen cards to mark, found by going through the deck's history in order."""
    frozen, places = (apps.get_model("decks", name).objects for name in ("FrozenCard", "VersionCard"))
    black, plain = {}, defaultdict(set)
    for pk, adult, *names in frozen.filter(deck=deck).values_list("pk", "adult", *NAMES):
        if adult:
            black[pk] = names_of(*names)
        else:
            for name in names_of(*names):
                plain[name].add(pk)

    # Each event is a time, the version then published if any, and the names then black in the working copy.
    now = timezone.now()
    events: list[tuple[Any, int | None, set[tuple[str, str]]]]
    events = [(version.published_at, version.pk, set()) for version in deck.versions.filter(number__isnull=False)]
    working = deck.cards.filter(generation=deck.generation, adult=True)
    events += [(at or now, None, names_of(*names)) for at, *names in working.values_list("deleted_at", *NAMES)]
    marked: set[int] = set()
    for _at, version, names in sorted(events, key=lambda event: event[0]):
        if version:
            cards = set(places.filter(version=version).values_list("card", flat=True))
            marked -= cards
            names.update(*(black[pk] for pk in cards & black.keys()))
        marked.update(*(plain[name] for name in names))
    return marked


def mark_black_cards(apps: Apps, schema_editor: object) -> None:
    decks, cards, frozen, marks, listings, changes = (
        apps.get_model("decks", name).objects
        for name in ("Deck", "Card", "FrozenCard", "BlackMark", "Listing", "Change")
    )
    has_black = Q(pk__in=cards.filter(adult=True).values("deck")) | Q(pk__in=frozen.filter(adult=True).values("deck"))
    for deck in decks.filter(has_black):
        if marked := marked_in(apps, deck):
            marks.bulk_create(marks.model(deck=deck, card_id=pk) for pk in marked)
            # `listing.refresh_stale` indexes the deck again at start-up, and the feed tells its readers.
            listings.filter(deck=deck).delete()
            changes.filter(deck=deck).update(number=None, changed_at=timezone.now())


def find_former_links(apps: Apps, schema_editor: object) -> None:
    """A notice that leads nowhere is matched to a deck of its reader's by the title that it names."""
    decks, links = (apps.get_model("decks", name).objects for name in ("Deck", "FormerLink"))
    current = set(decks.values_list("slug", flat=True))
    for notice in apps.get_model("accounts", "Notice").objects.filter(url__startswith="/decks/"):
        found = re.match(r"/decks/([\w-]+)/.", notice.url)
        if found and found[1] not in current and (title := notice.params.get("title")):
            titled = decks.filter(Q(title=title) | Q(versions__title=title), created_at__lte=notice.created_at)
            theirs = set(titled.filter(Q(owner=notice.user_id) | Q(coauthors__user=notice.user_id)))
            if len(theirs) == 1:
                links.create(deck=theirs.pop(), slug=found[1])
                current.add(found[1])


def tie_cases_to_decks(apps: Apps, schema_editor: object) -> None:
    cases = apps.get_model("decks", "Case").objects
    for case in cases.filter(kind="card", deck__isnull=False):
        case.subject = ":".join(["card", str(case.deck_id), *case.subject.split(":")[-2:]])
        case.save(update_fields=["subject"])


class Migration(migrations.Migration):
    dependencies = [("decks", "0014_black_marks_and_former_links"), ("accounts", "0002_tokens_and_invitations")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (mark_black_cards, find_former_links, tie_cases_to_decks)
    ]
