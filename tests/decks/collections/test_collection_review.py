"""A public collection is reviewed, and any shared one can be reported and taken down."""

import pytest

from accounts import personal_data
from decks.collaboration import collection_edits
from decks.errors import Refused
from decks.models import Visibility
from decks.models.collections import DeckCollection
from decks.models.moderation import AuditEntry, Case, Decision
from decks.moderation import collection_review, decisions
from tests.support.deck_editing import select


@pytest.fixture
def collection(owner, make_deck):
    return collection_edits.create(owner=owner, title="Camp", decks=[make_deck(1, visibility="public")])


@pytest.fixture
def desk(moderator, client):
    signed_in = type(client)()
    signed_in.force_login(moderator)
    return signed_in


def submit(collection, title, visibility=Visibility.PUBLIC):
    collection_edits.update(collection=collection, title=title, description="", visibility=visibility)
    return collection_review.wording_key(collection)


def test_others_read_only_the_text_that_a_moderator_read_and_approved(client, desk, collection, owner):
    url, read = collection.get_absolute_url(), submit(collection, "Camp")
    assert client.get(url).status_code == 404
    [entry] = select(desk.get("/moderate/?only=reviews"), ".queue li a")
    assert (entry.text_content(), entry.get("href")) == ("Camp", collection.review_url)
    changed = submit(collection, "Winter camp")
    assert "has just changed it" in desk.post(collection.review_url, {"action": "approve", "wording": read}).text
    for _ in range(2):
        desk.post(collection.review_url, {"action": "approve", "wording": changed})
    assert AuditEntry.objects.filter(subject="Winter camp").count() == owner.notices.count() == 1

    submit(collection, "Unreviewed")
    for address in (url, "/collections/", f"/report/?collection={collection.slug}"):
        page = client.get(address).text
        assert "Winter camp" in page
        assert "Unreviewed" not in page
    assert "winter-camp.zip" in client.get(f"{url}download.zip")["Content-Disposition"]


def test_a_rejection_needs_a_reason_and_the_same_text_is_not_submitted_again(desk, collection, owner):
    wording = submit(collection, "Buy now")
    assert desk.post(collection.review_url, {"action": "reject", "wording": wording}).status_code == 400
    desk.post(collection.review_url, {"action": "reject", "wording": wording, "reason": "No advertising."})
    assert "No advertising." in str(owner.notices.get())
    submit(collection, "Buy now", Visibility.LINK)
    submit(collection, "Buy now")
    assert not collection_review.waiting_collections()
    submit(collection, "Camp")
    assert collection_review.waiting_collections().get() == collection


def test_only_a_few_of_one_accounts_collections_wait_at_once(collection, owner, settings):
    settings.PARLOUR_QUOTA_REVIEWS = 1
    submit(collection, "Camp")
    with pytest.raises(Refused, match="1 collection waiting"):
        submit(collection_edits.create(owner=owner, title="Other"), "Other")


def test_a_reported_collection_is_taken_down_until_that_is_undone(client, desk, collection, moderator):
    submit(collection, "Rude title", Visibility.LINK)
    client.post(f"/report/?collection={collection.slug}", {"ground": "abuse"})
    submit(collection, "Polite title", Visibility.LINK)
    case = Case.objects.get()
    assert "Rude title" in desk.get(case.get_absolute_url()).text
    desk.post(case.get_absolute_url(), {"action": "list_down", "reason": "Rude.", "turn": 0})
    assert client.get(collection.get_absolute_url()).status_code == 404
    with pytest.raises(Refused, match="taken this collection down"):
        submit(collection, "Polite title")
    decisions.undo(decision=Decision.objects.get(case=case), by=moderator, reason="Mended.")
    assert client.get(collection.get_absolute_url()).status_code == 200


def test_a_deleted_account_leaves_no_collection_or_reported_text(client, collection, owner):
    submit(collection, "My own words", Visibility.LINK)
    client.post(f"/report/?collection={collection.slug}", {"ground": "spam"})
    personal_data.delete_account(user=owner)
    assert not DeckCollection.objects.exists()
    assert Case.objects.get().heading == "A deleted collection"
