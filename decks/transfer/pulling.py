"""Storing a copy of another server's deck. Only `parlour pull` fetches it, since the web server fetches no URL."""

import re
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts import adult as adults
from accounts.models import User
from decks import access, publishing
from decks.cards.merging import Checksum, checksum
from decks.core import licensing, source_changes, source_notices
from decks.core.source_changes import Comparison
from decks.core.translated_cards import digest
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck, Version, Visibility
from decks.models.columns import card_columns, detail_columns
from decks.models.following import Following
from decks.pack import Pack
from decks.transfer import importing


class PullResult(StrEnum):
    COPIED = "Copied"
    UPDATED = "Updated"
    UNCHANGED = "Already up to date:"
    DETAILS_KEPT = "No card to update. The copy has edits, so its details stay unless you add --overwrite:"


def comparable_pack(pack: Pack) -> Pack:
    return replace(pack, authors=(), version=None)


def published_pack(version: Version | None) -> Pack | None:
    """The version as it was published, ignoring later moderation. It is only for comparing, never for showing."""
    return version.as_pack(tuple(row.as_card() for row in access.all_version_cards(version))) if version else None


def pack_digest(pack: Pack) -> str:
    """A digest of the pack's details and cards, in their order."""
    return digest([detail_columns(pack), [publishing.card_digest(card_columns(card)) for card in pack.cards]])


def checksums(pack: Pack) -> dict[str, Checksum]:
    return {card.id: checksum(card) for card in pack.cards}


def version_note(number: int | None) -> str:
    return _("Pulled from version %(number)d of the original.") % {"number": number} if number else ""


def record_for(deck: Deck) -> Following:
    """The copy's record. For one that has none, it is worked out from the last version that a pull published."""
    record = source_changes.record_of(deck)
    if not record.applied_digest:
        versions = list(deck.versions.filter(number__isnull=False).order_by("-number"))
        pulled = [each for each in versions if re.sub(r"\d+", "1", each.note) == version_note(1)]
        if pack := published_pack(next(iter(pulled or versions[-1:]), None)):
            record.base, record.applied_digest = checksums(pack), pack_digest(pack)
    return record


def has_local_edits(draft: Pack, record: Following, base: Mapping[str, Checksum]) -> bool:
    """Whether the working copy differs from what was pulled. A change that was skipped counts as an edit."""
    return checksums(draft) != base or pack_digest(draft) not in (record.applied_digest, record.fetched_digest)


def save_copy(
    *, owner: User, source: str, pack: Pack, without_black: bool = False, overwrite: bool = False
) -> tuple[Deck, PullResult]:
    """Store and publish the pack as the owner's private copy of `source`, or as that copy's next version.

    A copy that has been edited is left alone, unless `overwrite`. The source's changes are kept for its authors to
    answer, and `Refused` says that they wait. `without_black` says that the source left out its black cards, so the
    copy keeps those that it has.
    """
    deck = Deck.objects.filter(owner=owner, source_url=source, binned_at=None).order_by("pk").first()
    if deck is None:
        origin = {"source_url": source, "borrowed_license": licensing.strictest(pack.license)}
        note = version_note(pack.version)
        deck = importing.create_and_publish(owner=owner, pack=pack, visibility=Visibility.PRIVATE, note=note, **origin)
        record_pull(deck, Following(deck=deck), sent=pack, whole=pack, applied=True, without_black=False)
        return deck, PullResult.COPIED

    before, published = authoring.draft_as_pack(deck), published_pack(deck.latest)
    record, sent, result = record_for(deck), pack, PullResult.UNCHANGED
    if without_black:
        pack = with_black_cards_from(before, pack)
    if pack.license not in licensing.compatible_licenses(deck.borrowed_license):
        pack = replace(pack, license=before.license)  # the copy stays bound by the terms that it was taken under
    credited = set(pack.authors) <= {*deck.credits, *licensing.author_names(deck)}
    same = comparable_pack(before) == comparable_pack(pack)
    applies = overwrite or same or not has_local_edits(before, record, source_changes.base_of(deck, record))
    if applies and not (same and credited and comparable_pack(pack) == published):
        replace_and_publish(deck, pack, before, owner)
        result = PullResult.UPDATED
    elif not applies and pack_digest(pack) != record.applied_digest and detail_columns(pack) != detail_columns(before):
        result = PullResult.DETAILS_KEPT
    record_pull(deck, record, sent=sent, whole=pack, applied=applies, without_black=without_black)
    source_notices.refresh(deck, tell=True)
    if not applies and (count := len(Comparison(deck, owner, adult=adults.account_sees_black(owner)).changes)):
        message = ngettext(
            "The copy has its own edits, so %(n)d change waits for its authors at %(page)s. "
            "To replace their edits, add --overwrite.",
            "The copy has its own edits, so %(n)d changes wait for its authors at %(page)s. "
            "To replace their edits, add --overwrite.",
            count,
        )
        raise Refused(message % {"n": count, "page": reverse("decks:source", args=[deck.slug])})
    return deck, result


def replace_and_publish(deck: Deck, pack: Pack, before: Pack, owner: User) -> None:
    access.check_active(deck)
    authoring.replace_draft(deck=deck, pack=pack, revision=deck.revision)
    try:
        publishing.publish(deck=deck, by=owner, note=version_note(pack.version))
    except BaseException:
        authoring.replace_draft(deck=deck, pack=before)
        raise
    Deck.objects.filter(pk=deck.pk).update(borrowed_license=licensing.strictest(deck.borrowed_license, pack.license))


def record_pull(deck: Deck, known: Following, *, sent: Pack, whole: Pack, applied: bool, without_black: bool) -> None:
    """Keep what the source sent. `whole` is that pack as it would be stored, and `applied` says that it has been."""
    with source_notices.locked_record(deck) as record:
        if not record.applied_digest:
            record.base, record.applied_digest = known.base, known.applied_digest
        base, now, kept = source_changes.base_of(deck, record), checksums(sent), {card.id for card in whole.cards}
        missing = [uid for uid in base if uid not in now]
        held_back = {uid: base[uid] for uid in missing if uid in kept or (without_black and base[uid].adult)}
        gone = [uid for uid in missing if uid not in held_back]
        record.fetched_digest, record.fetched_at = pack_digest(whole), timezone.now()
        if applied:
            base, gone = {uid: held_back[uid] for uid in held_back.keys() & kept} | now, []
            record.base, record.applied_digest, record.last_answer = base, record.fetched_digest, {}
        record.fetched = source_changes.as_fetched(sent, base, gone)


def with_black_cards_from(before: Pack, pack: Pack) -> Pack:
    """The pack with the black cards of `before` that it lacks.

    Each returns to its old position, so that an unchanged source gives an unchanged copy.
    """
    cards, sent = list(pack.cards), {card.id for card in pack.cards}
    for place, card in enumerate(before.cards):
        if card.adult and card.id not in sent:
            cards.insert(place, card)
    return replace(pack, cards=tuple(cards))
