"""A notice links to a page that gives its reason, whatever has happened to the deck since."""

from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from decks import personal_data, publishing
from decks.collaboration import coauthors
from decks.moderation import appeals, review
from decks.pack import Card, Side

pytestmark = pytest.mark.django_db

BAD = Card(Side("Who is a zounderkite?"), id="bad")


@pytest.fixture
def open_latest_notice(client_of, owner):
    """Returns the page that the owner's latest notice links to."""
    return lambda: client_of(owner).get(owner.notices.first().url).text


def test_a_rejection_and_a_declined_appeal_are_explained_after_republishing(
    submit, revise, moderator, owner, open_latest_notice
):
    item = submit()
    rejection = review.reject(review=item, by=moderator, reason="Too rude.")
    appeal = appeals.submit(decision_id=rejection.pk, deck=item.deck, by=owner, text="It is mild.")
    revise(item.deck, description="Mended")
    assert "Too rude." in open_latest_notice()
    assert "Your appeal is waiting" in open_latest_notice()

    appeals.decline(appeal=appeal, by=moderator, reason="It was not mild.")

    assert "Your appeal was declined: It was not mild." in open_latest_notice()


def test_an_undone_approval_is_explained(submit, moderator, undo, owner, open_latest_notice):
    undo(review.approve(review=submit(), by=moderator))
    assert "taken back an approval" in str(owner.notices.first())
    assert "A moderator has undone this: A mistake." in open_latest_notice()


def test_a_takedown_in_another_deck_is_explained_after_the_card_is_reworded(
    make_deck, stranger, report, decide, revise, open_latest_notice
):
    deck = make_deck([BAD])
    decide(report(deck=make_deck([BAD], by=stranger).slug, card="bad"), "card_down", "Name-calling.")
    revise(deck, [Card(Side("Who is a delight?"), id="bad")])
    assert "Name-calling." in open_latest_notice()


@pytest.mark.slow
def test_authors_are_not_shown_a_dismissal_or_a_ruling_lifted_before_their_deck_was_made(
    make_deck, stranger, report, decide, undo, client_of, owner
):
    undo(decide(report(deck=make_deck([BAD], by=stranger).slug, card="bad"), "card_down"))
    deck = make_deck([BAD])
    decide(report(deck=deck.slug), "dismiss")
    assert "It breaks the rules." not in client_of(owner).get(f"/decks/{deck.slug}/standing/").text


@pytest.mark.slow
def test_a_notice_leads_to_its_reason_after_the_link_is_replaced_but_only_for_authors(
    make_deck, report, decide, stranger, client_of, open_latest_notice, owner
):
    deck = make_deck([BAD])
    deck.coauthors.create(user=stranger, accepted_at=timezone.now())
    decide(report(deck=deck.slug, card="bad"), "card_down", "Name-calling.")
    old = deck.get_absolute_url()
    coauthors.remove(deck=deck, user=stranger)
    publishing.replace_link(deck=deck)
    publishing.replace_link(deck=deck)

    assert "Name-calling." in open_latest_notice()
    pages = [f"{old}{page}/" for page in ("standing", "inbox", "sharing", "edit")]
    assert {client_of(owner).get(page).status_code for page in pages} == {200}
    assert {client_of(stranger).get(page).status_code for page in (old, *pages)} == {404}


def test_a_stored_notice_whose_link_was_replaced_finds_its_deck_again(make_deck, report, decide, open_latest_notice):
    deck = make_deck([BAD])
    decide(report(deck=deck.slug, card="bad"), "card_down", "Name-calling.")
    publishing.replace_link(deck=deck)
    deck.former_links.all().delete()

    import_module("decks.migrations.0015_fill_marks_links_and_cases").find_former_links(apps, None)

    assert "Name-calling." in open_latest_notice()


def test_a_rejected_deck_saved_unchanged_is_not_said_to_be_waiting(submit, moderator, client_of, owner):
    item = submit()
    review.reject(review=item, by=moderator, reason="Too rude.")
    page = client_of(owner).post(f"/decks/{item.deck.slug}/publish/", {"visibility": "public"}, follow=True).text
    assert "Mend the deck and publish it again" in page
    assert "enters the library" not in page


def test_an_owners_buttons_work_on_the_page_that_an_old_notice_leads_to(make_deck, client_of, owner, stranger):
    deck = make_deck([BAD])
    page = f"{deck.get_absolute_url()}sharing/"
    publishing.replace_link(deck=deck)
    answers = [client_of(user).post(page, {"action": "invite", "name": "stranger"}) for user in (stranger, owner)]
    assert [answer.status_code for answer in answers] == [404, 302]
    assert deck.coauthors.get().user == stranger


def test_the_notice_of_an_inherited_deck_outlasts_its_link(make_deck, client_of, owner, stranger):
    deck = make_deck([BAD])
    deck.coauthors.create(user=stranger, accepted_at=timezone.now())
    personal_data.forget(owner)
    publishing.replace_link(deck=deck)
    assert {client_of(stranger).get(notice.url).status_code for notice in stranger.notices.all()} == {200}
