"""Telling translators that their original has changed, and its authors that it has been translated."""

from django.db import transaction
from django.utils.translation import gettext_noop
from django_tasks import task

from accounts import adult as adults
from accounts.models import NoticeKind, User
from decks import access
from decks.core import translated_cards
from decks.core.notifications import notify_authors
from decks.models import Deck
from decks.models.translations import Translation
from jobs import queue


def seen_digest(translator: User, original: Deck) -> str:
    """Return a digest of the original's cards as this translator sees them, whatever their order and tags."""
    cards = translated_cards.original_cards(translator, original, adult=adults.account_sees_black(translator))
    return translated_cards.digest(sorted((uid, translated_cards.wording(card)) for uid, card in cards.items()))


def original_changed(deck: Deck) -> None:
    """Have the deck's translators told, if they see other cards. Call it when the version shown may have changed."""
    if Translation.objects.filter(original=deck, deck__owner__isnull=False).exists():
        queue.enqueue(tell_translators, deck=deck.pk)


@task()
def tell_translators(*, deck: int) -> None:
    links = Translation.objects.filter(original=deck, deck__binned_at=None).select_related("deck__owner")
    for link in links:
        owner = link.deck.owner
        if not (owner and (original := access.original_of(owner, link.deck))):
            continue
        seen = seen_digest(owner, original)
        with transaction.atomic():
            if Translation.objects.filter(pk=link.pk).exclude(told=seen).update(told=seen):
                message = gettext_noop("The original of “%(title)s” has changed. See which cards need you.")
                notify_authors(link.deck, message, kind=NoticeKind.DECK, page="decks:translation")


def version_approved(deck: Deck) -> None:
    """Tell those whom a newly approved version concerns: its translators, or the first time, its original's authors."""
    original_changed(deck)
    link = Translation.objects.filter(deck=deck, offered=False).select_related("original").first()
    if link and deck.versions.filter(approved_at__isnull=False).count() == 1:
        message = gettext_noop("Somebody has translated “%(title)s”. Choose whether its page offers the translation.")
        notify_authors(link.original, message, kind=NoticeKind.DECK, page="decks:translations")
