import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from decks import access, publishing
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Visibility
from decks.models.moderation import AuditEntry, Review
from decks.moderation import permissions, review
from decks.pack import Card, Side
from decks.views.moderation import reviews

pytestmark = pytest.mark.django_db

TEA = Card(Side("Tea or coffee?"), Side("Which mug is yours?"), id="tea")
NAP = Card(Side("Where do you nap?"), id="nap")
RUDE = Card(Side("Who snores?"), Side("Who was your best one night stand?"), id="rude")
BLACK = Card(Side("Which sex toy is overrated?"), adult=True, id="black")


def post(client, item, action, **fields):
    return client.post(item.get_absolute_url(), {"action": action, **fields})


def status_page(client, deck):
    return client.get(f"/decks/{deck.slug}/standing/").text


def test_a_public_deck_is_listed_only_once_it_is_approved(submit, client, desk, owner):
    item = submit(title="Kitchen talk")
    assert client.get(item.deck.get_absolute_url()).status_code == 404
    assert "Kitchen talk" not in client.get("/decks/").text

    post(desk, item, "approve")

    assert "Kitchen talk" in client.get(item.deck.get_absolute_url()).text
    assert "Kitchen talk" in client.get("/decks/?q=kitchen").text
    assert [str(notice) for notice in owner.notices.all()] == [
        "Version 1 of “Kitchen talk” is approved, and is in the library."
    ]


@pytest.mark.parametrize(("code", "name"), [("de", "Deutsch"), ("fr-CA", "Français (fr-ca)")])
def test_a_reviewer_reads_the_name_of_a_decks_language(make_deck, revise, desk, code, name):
    item = revise(make_deck([TEA], visibility="public"), [TEA], language=code)
    assert name.lower() in strip_tags(desk.get(item.get_absolute_url()).text).lower()


def test_the_approved_version_and_its_details_stay_up_while_the_next_waits(make_deck, revise, client, desk):
    deck = make_deck([TEA], visibility="public")
    item = revise(deck, [TEA, NAP], title="Newtitle", description="Newwords", tags=("newtag",))
    new = ["Newtitle", "Newwords", "newtag", NAP.standard.text]

    pages = client.get(deck.get_absolute_url()).text + client.get("/decks/").text
    assert TEA.standard.text in pages
    assert [text for text in new if text in pages] == []
    sheet = desk.get(item.get_absolute_url()).text
    assert [text for text in new if text in sheet] == new

    post(desk, item, "approve")
    page = client.get(deck.get_absolute_url()).text
    assert [text for text in new if text in page] == new


def test_a_moderators_own_version_is_approved_at_once_and_logged(submit, moderator):
    item = submit(by=moderator, title="Mine")
    assert list(access.listed_decks()) == [item.deck]
    assert list(AuditEntry.objects.values_list("moderator", "action", "subject")) == [("moderator", "approve", "Mine")]


def test_a_deck_shared_by_link_needs_no_review_says_so_and_is_not_indexed(make_deck, client):
    page = client.get(make_deck(visibility="link").get_absolute_url())
    assert "No moderator has reviewed it" in page.text
    assert page["X-Robots-Tag"] == "noindex"
    assert not Review.objects.exists()


def test_the_reviewer_sees_only_what_changed_since_the_last_approval(make_deck, revise, desk):
    deck = make_deck([TEA, NAP, RUDE], visibility="public", description="Unchanged words")
    post(desk, revise(deck, [TEA, Card(Side("Where do you read?"), id="nap")]), "reject", reason="No.")
    item = revise(deck, [TEA, Card(Side("Where do you sing?"), id="nap")])

    page = desk.get(item.get_absolute_url()).text

    assert "Where do you <del>nap</del><ins>sing</ins>?" in page
    assert "1 removed" in page
    assert "The version before was rejected: No." in page
    assert TEA.standard.text not in page
    assert "Unchanged words" not in page


def test_the_reviewer_is_shown_a_card_that_is_no_longer_marked_black(make_deck, revise, desk):
    item = revise(make_deck([BLACK], visibility="public"), [Card(BLACK.standard, id=BLACK.id)])
    assert "No longer marked 18+" in desk.get(item.get_absolute_url()).text


def test_a_rejection_needs_a_reason_and_brings_its_notes_to_the_author(submit, desk, client_of, owner):
    item = submit([TEA, NAP])
    notes = {"note-nap": "Too sleepy.", "note-unknown": "On no card."}
    refused = post(desk, item, "reject", reason=" ", **notes)
    assert refused.status_code == 400
    assert "Give a reason." in refused.text
    assert "Too sleepy." in refused.text
    assert Review.objects.get().state == "waiting"

    post(desk, item, "reject", reason="One card needs work.", **notes)

    page = status_page(client_of(owner), item.deck)
    assert all(text in page for text in ("One card needs work.", "Too sleepy.", NAP.standard.text))
    assert "On no card." not in page
    assert not access.listed_decks().exists()


def test_notes_are_not_dropped_silently_by_an_approval(submit, desk):
    assert "sent only with a rejection" in post(desk, submit([NAP]), "approve", **{"note-nap": "Hm."}).text
    assert not access.listed_decks().exists()


def test_a_rejected_version_cannot_be_offered_again_by_flipping_its_visibility(submit, desk, owner):
    item = submit()
    post(desk, item, "reject", reason="No.")
    for visibility in (Visibility.LINK, Visibility.PUBLIC):
        publishing.set_visibility(deck=item.deck, by=owner, visibility=visibility)
    assert not permissions.waiting_reviews().exists()


def test_a_version_can_be_approved_with_some_cards_marked_black(submit, desk, client, client_of, owner, make_deck):
    item, other = submit([TEA, RUDE]), make_deck([NAP])
    keys = [RUDE.extended.key, NAP.standard.key]
    assert post(desk, item, "approve", black=keys).status_code == 400

    post(desk, item, "approve", black=keys, reason="One is for adults.")

    page = client.get(item.deck.get_absolute_url()).text
    assert TEA.standard.text in page
    assert RUDE.standard.text not in page
    assert "1 black card, for adults, is hidden" in page
    assert NAP.standard.text in client.get(other.get_absolute_url()).text
    assert "One is for adults." in status_page(client_of(owner), item.deck)


def test_two_moderators_cannot_both_decide_one_version(submit, desk, client_of, colleague):
    item = submit()
    post(desk, item, "approve")

    late = post(client_of(colleague), item, "reject", reason="My careful words.")

    assert late.status_code == 409
    assert "My careful words." in late.text
    with pytest.raises(Refused):
        review.reject(review=item, by=colleague, reason="From a stale copy.")
    assert list(AuditEntry.objects.values_list("action", flat=True)) == ["approve"]


def test_an_author_cannot_swap_in_a_version_under_the_reviewers_eyes(submit, revise, desk):
    first = submit([TEA])
    second = revise(first.deck, [RUDE])

    late = post(desk, first, "approve")

    assert late.status_code == 409
    assert second.get_absolute_url() in late.text
    assert not access.listed_decks().exists()
    assert second.waiting_since == first.waiting_since


@pytest.mark.parametrize("leave", ["private", "bin"])
def test_a_deck_that_is_withdrawn_leaves_the_queue_unread(submit, desk, owner, leave):
    item = submit([TEA])
    if leave == "bin":
        authoring.bin_deck(deck=item.deck)
    else:
        publishing.set_visibility(deck=item.deck, by=owner, visibility=Visibility.PRIVATE)
    assert "Nothing is waiting" in desk.get("/moderate/").text
    assert TEA.standard.text not in desk.get(item.get_absolute_url()).text


def test_a_moderator_who_has_not_said_they_are_18_neither_sees_nor_approves_black_cards(submit, make_user, client_of):
    item, young = submit([TEA, BLACK]), client_of(make_user("young", is_moderator=True))
    assert BLACK.standard.text not in young.get(item.get_absolute_url()).text
    assert "black cards that you have not seen" in post(young, item, "approve").text
    assert not access.listed_decks().exists()


def test_with_black_cards_off_the_reviewer_is_told_what_they_cannot_see(submit, desk, settings):
    item = submit([TEA, BLACK])
    settings.PARLOUR_ADULT = False
    page = desk.get(item.get_absolute_url()).text
    assert "1 black card that nobody can see" in page
    assert BLACK.standard.text not in page


def test_author_and_reviewer_see_the_same_hints_and_a_hint_decides_nothing(submit, desk, client_of, owner):
    item = submit([TEA, BLACK, RUDE], description="More at www.cards.example")
    sheet = desk.get(item.get_absolute_url()).text
    for page in (sheet, status_page(client_of(owner), item.deck)):
        assert "Looks adult: one night stand" in page
        assert "A link: www.cards.example" in page
        assert "Looks adult: sex" not in page
    assert sheet.index(RUDE.standard.text) < sheet.index(TEA.standard.text)

    post(desk, item, "approve")

    assert RUDE in access.pack_of(item.version).cards
    assert 'id="hints"' not in status_page(client_of(owner), item.deck)


def test_marks_and_notes_survive_turning_the_page(submit, desk, monkeypatch):
    monkeypatch.setattr(reviews, "PAGE_SIZE", 1)
    marks = {"black": TEA.standard.key, "note-tea": "Stale."}
    page = desk.post(submit([TEA, NAP]).get_absolute_url(), {"turn_to": "2", **marks}).text
    assert NAP.standard.text in page
    assert all(f'<input type="hidden" name="{name}" value="{value}">' in page for name, value in marks.items())


def test_the_queue_is_oldest_first_and_each_decision_leads_to_the_next(submit, make_deck, report, desk):
    first, case, last = submit(), report(deck=make_deck().slug), submit()
    assert [item for _, item in desk.get("/moderate/").context["items"]] == [first, case, last]
    assert [item for _, item in desk.get("/moderate/?only=reviews").context["items"]] == [first, last]
    assert post(desk, first, "approve").url == case.get_absolute_url()
    assert post(desk, last, "approve").url == "/moderate/"


@pytest.mark.slow
def test_the_queue_runs_as_many_queries_for_many_items_as_for_few(submit, make_deck, report, desk):
    def count_queries(more):
        for _ in range(more):
            submit(1)
            report(deck=make_deck(1).slug)
        with CaptureQueriesContext(connection) as seen:
            desk.get("/moderate/")
        return len(seen)

    assert count_queries(1) == count_queries(4)


def test_an_author_is_told_how_many_decks_are_ahead(submit, client_of, owner):
    submit(), submit()
    assert "2 decks are ahead of it" in client_of(owner).get(submit().deck.get_absolute_url()).text


def test_moderators_get_one_notice_until_they_read_it(submit, moderator):
    submit(), submit()
    assert [notice.url for notice in moderator.notices.all()] == ["/moderate/"]


def test_emptying_the_queue_answers_its_notice_so_that_the_next_item_sends_another(submit, moderator, desk):
    item = submit()
    desk.get("/moderate/")
    assert moderator.notices.filter(read_at=None).count() == 1
    desk.post(f"/moderate/reviews/{item.pk}/", {"action": "approve"}, follow=True)
    assert moderator.notices.filter(read_at=None).count() == 0
    submit()
    assert moderator.notices.filter(read_at=None).count() == 1


def test_an_account_can_have_only_so_many_decks_waiting(submit, revise, settings):
    settings.PARLOUR_QUOTA_REVIEWS = 1
    assert revise(submit().deck, [TEA]).state == "waiting"
    with pytest.raises(Refused, match="1 deck waiting"):
        submit()


@pytest.mark.slow
def test_undoing_an_approval_brings_back_the_version_before(make_deck, revise, desk, undo, client):
    deck = make_deck([TEA], visibility="public")
    item = revise(deck, [NAP])
    post(desk, item, "approve")

    undo(deck.decisions.latest("pk"))

    page = client.get(deck.get_absolute_url()).text
    assert TEA.standard.text in page
    assert NAP.standard.text not in page
    assert list(permissions.waiting_reviews()) == [item]


def test_only_moderators_reach_the_desk(submit, make_deck, report, client, client_of, owner):
    item, case = submit(), report(deck=make_deck(visibility="public").slug)
    pages = ["/moderate/", "/moderate/log/", item.get_absolute_url(), case.get_absolute_url()]
    pages.append(case.deck.decisions.get().get_absolute_url())
    author = client_of(owner)
    assert {client.get(page).status_code for page in pages} == {302}
    assert {author.get(page).status_code for page in pages} == {403}
    assert post(author, item, "approve").status_code == 403


@pytest.mark.slow
@pytest.mark.parametrize("page", ["", "draw/"])
def test_an_approved_deck_that_is_then_shared_by_link_is_not_called_unreviewed(make_deck, client, owner, page):
    deck, unreviewed = make_deck(visibility="public"), make_deck(visibility="link")
    publishing.set_visibility(deck=deck, by=owner, visibility=Visibility.LINK)
    assert "shared by link, and is not in the library" in client.get(deck.get_absolute_url() + page).text
    assert "No moderator has reviewed it" in client.get(unreviewed.get_absolute_url() + page).text


def test_an_approval_does_not_mark_black_again_what_was_marked_while_it_was_read(
    submit, make_deck, report, decide, undo, desk
):
    item = submit([TEA, RUDE])
    first = decide(report(deck=make_deck([RUDE]).slug, card=RUDE.id), "blacken")
    post(desk, item, "approve", black=[RUDE.extended.key], reason="One is for adults.")
    undo(first)
    assert access.pack_of(item.version).cards == (TEA, RUDE)
