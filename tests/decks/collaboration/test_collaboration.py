"""Co-authors, suggestions, forks and copied cards."""

from urllib.parse import urlencode

import pytest

from accounts import personal_data
from decks import access, publishing
from decks.collaboration import suggestions
from decks.drafts import authoring
from decks.models import Deck
from decks.models.collaboration import Suggestion
from decks.pack import License
from decks.personal_data import download
from tests.support.deck_editing import card, cards_in, deck_url, form_data, page_text, select, texts

pytestmark = pytest.mark.django_db

FORM = "application/x-www-form-urlencoded"


def share(client, deck, action, **fields):
    return client.post(deck_url("sharing", deck), {"action": action} | fields, follow=True)


def link(page, part):
    return select(page, f"input[value*='/{part}/']")[0].value


def answer(client, deck, action):
    form = form_data(client.get(deck_url("inbox", deck)), ".list form", action=action)
    return client.post(deck_url("inbox", deck), form, follow=True)


def test_somebody_invited_by_name_writes_only_between_accepting_and_being_removed(author, as_user, stranger, deck):
    guest = as_user(stranger)
    assert "Nobody here has the username" in page_text(share(author, deck, "invite", name="nobody"))
    share(author, deck, "invite", name="@Stranger")
    assert guest.get(deck_url("edit", deck)).status_code == 403
    guest.post("/decks/mine/invitations/", form_data(guest.get("/decks/mine/"), "form.notice", action="accept"))
    assert guest.get(deck_url("edit", deck)).status_code == 200
    share(author, deck, "remove", name="stranger")
    assert guest.get(deck_url("edit", deck)).status_code == 403
    assert guest.post("/decks/mine/invitations/", {"deck": deck.slug, "action": "accept"}).status_code == 404


def test_a_removed_coauthor_cannot_come_back_by_the_invitation_link(author, as_user, stranger, deck):
    address, guest = link(share(author, deck, "invite_link"), "invitations"), as_user(stranger)
    assert "Become a co-author" in page_text(guest.get(address))
    assert not access.is_author(stranger, deck)
    guest.post(address)
    assert access.is_author(stranger, deck)
    share(author, deck, "remove", name="stranger")
    assert guest.post(address).status_code == 404


def test_only_the_owner_decides_who_sees_and_writes_a_deck(as_user, coauthor, deck):
    client = as_user(coauthor)
    for action in ("visibility", "replace_link", "invite", "invite_link", "stop_inviting", "remove", "hand_over"):
        assert share(client, deck, action, name="coauthor", visibility="public").status_code == 403
    share(client, deck, "leave")
    assert not access.is_author(coauthor, deck)


def test_a_deck_is_handed_only_to_somebody_who_accepted(author, coauthor, stranger, owner, deck):
    share(author, deck, "invite", name="stranger")
    assert "only to one of its co-authors" in page_text(share(author, deck, "hand_over", name="stranger"))
    share(author, deck, "hand_over", name="coauthor")
    deck.refresh_from_db()
    assert (deck.owner, access.is_author(owner, deck)) == (coauthor, True)


def test_a_suggested_card_is_accepted_or_declined(author, as_user, stranger, deck):
    for text in ("Good?", "Bad?"):
        as_user(stranger).post(deck_url("suggest", deck), {"standard": text, "standard_extra": "Yes | No"})
    assert "2 suggestions" in page_text(author.get("/decks/mine/"))
    answer(author, deck, "accept")
    answer(author, deck, "decline")
    assert (texts(deck)[3:], cards_in(deck)[3].standard.choices) == (["Good?"], ("Yes", "No"))
    assert (Suggestion.objects.count(), stranger.notices.count()) == (0, 1)


def test_a_rewording_changes_only_what_its_sender_changed_and_the_author_saw(author, as_user, stranger, deck):
    as_user(stranger).post(deck_url("suggest", deck, "card=a"), {"standard": "Better?"})
    stale = form_data(author.get(deck_url("inbox", deck)), ".list form", action="accept")
    authoring.merge_cards(deck=deck, cards=[card("a", "Mended?", "Back?")])
    assert "Somebody has just changed" in page_text(author.post(deck_url("inbox", deck), stale, follow=True))
    answer(author, deck, "accept")
    assert cards_in(deck)[0] == card("a", "Better?", "Back?")


def test_a_collecting_link_takes_cards_for_a_private_deck_and_shows_none(author, client, make_deck):
    deck = make_deck([card("a")], visibility="private")
    address = link(share(author, deck, "collect", brief="For Sam’s party", example="Like this?"), "collect")
    page = client.post(address, {"name": "Pia", "standard": "Sent?"}, follow=True)
    assert all(part in page_text(page) for part in ("For Sam’s party", "Like this?", "Your card is sent"))
    assert not any(secret in page.text for secret in (deck.slug, "Question a?", "Sent?"))
    assert "Pia" in page_text(author.get(deck_url("inbox", deck)))
    share(author, deck, "stop_collecting")
    assert client.post(address, {"name": "Pia", "standard": "Late?"}).status_code == 404


@pytest.mark.parametrize("limit", ["rate", "inbox"])
def test_a_card_past_a_limit_is_refused_and_stays_in_the_form(author, client, deck, settings, monkeypatch, limit):
    if limit == "rate":
        settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"suggestions": "1/day"}
    else:
        monkeypatch.setattr(suggestions, "MAX_WAITING", 1)
    address = link(share(author, deck, "collect", brief="Anything"), "collect")
    client.post(address, {"name": "Pia", "standard": "One?"})
    page = client.post(address, {"name": "Pia", "standard": "Two?"})
    assert (Suggestion.objects.count(), page_text(page, "[name=standard]"), len(select(page, ".error"))) == (
        1,
        "Two?",
        1,
    )


def test_an_inbox_hides_black_suggestions_from_an_author_under_18(as_user, coauthor, stranger, deck):
    sent = suggestions.suggest(deck=deck, card=card("x", "Secret?", adult=True), sender=stranger)
    page = as_user(coauthor).post(deck_url("inbox", deck), {"suggestion": sent.pk, "action": "decline"}, follow=True)
    assert ("Secret?" in page.text, "1 black card" in page_text(page)) == (False, True)


def test_a_fork_has_credit_a_link_back_and_its_differences(as_user, client, stranger, make_deck, moderator):
    source = make_deck([card("a"), card("x", adult=True)], visibility="public", license=License.BY)
    editor = as_user(stranger).post(deck_url("fork", source), follow=True)
    fork = Deck.objects.get(owner=stranger)
    assert (cards_in(fork), fork.credits, fork.visibility) == ((card("a"),), ["owner"], "private")
    assert select(editor, f"a[href='{source.get_absolute_url()}']")
    authoring.merge_cards(deck=fork, cards=[card("a", "Question one?")])
    assert publishing.publish(deck=fork, by=stranger, visibility="link").authors == ["stranger", "owner"]
    assert page_text(client.get(deck_url("history", fork, "from=source")), "ins") == "one"
    publishing.set_visibility(deck=source, by=moderator, visibility="link")
    assert client.get(deck_url("history", fork, "from=source")).status_code == 404
    assert source.slug not in as_user(stranger).get(deck_url("edit", fork)).text


def test_reserved_cards_are_neither_forked_nor_gathered(as_user, stranger, deck):
    for route in ("fork", "gather"):
        assert "reserve all rights" in page_text(
            as_user(stranger).post(deck_url(route, deck), {"all": "on"}, follow=True)
        )
    assert Deck.objects.count() == 1


def test_share_alike_cards_go_only_into_a_deck_that_stays_share_alike(as_user, stranger, make_deck):
    source = make_deck([card("a"), card("b"), card("x", adult=True)], license=License.BY_SA)
    mine, client = make_deck([card("a", "Mine?")], by=stranger), as_user(stranger)
    gather = {"card": ["a", "x"], "into": mine.slug}
    refused = client.post(deck_url("gather", source), gather)
    assert ("cannot be in a deck" in page_text(refused), len(select(refused, "[name=card]:checked"))) == (True, 1)
    authoring.update_details(deck=mine, license=License.BY_SA)
    client.post(deck_url("gather", source), gather)
    assert (texts(mine), mine.credits) == (["Mine?", "Question a?"], ["owner"])
    loosened = client.post(
        deck_url("details", mine), form_data(client.get(deck_url("details", mine)), license=License.CC0)
    )
    assert "cannot be in a deck" in page_text(loosened, ".errorlist")


def test_gathering_can_start_a_deck_and_never_fills_somebody_else_s(as_user, stranger, make_deck, deck):
    source, client = make_deck([card("a"), card("b", "Tea?")], license=License.BY), as_user(stranger)
    assert client.post(deck_url("gather", source), {"all": "on", "into": deck.slug}).status_code == 403
    client.post(deck_url("gather", source, "q=tea"), {"all": "on"})
    new = Deck.objects.get(owner=stranger)
    assert (texts(new), new.license, new.credits) == (["Tea?"], License.BY, ["owner"])


def test_a_person_s_download_has_their_decks_and_erasing_them_spares_shared_ones(owner, coauthor, deck, make_deck):
    alone = make_deck([card("z")])
    files = download(owner)
    assert b"Question z?" in files[f"decks/{alone.slug}/working-copy.json"]
    assert b"Question a?" in files[f"decks/{deck.slug}/history.json"]
    personal_data.delete_account(user=owner)
    left = Deck.objects.get()
    assert (left.pk, left.owner, left.latest.authors) == (deck.pk, coauthor, [])


def test_ticks_in_gather_cards_outlast_searches_and_pages(author, make_deck):
    source = make_deck([card(f"n{n}", f"Question {n}?") for n in range(201)])

    def press(page, /, **fields):
        address = deck_url("gather", source) + select(page, "main form:has([name=q])")[0].get("action")
        return author.post(address, form_data(page, "main form:has([name=q])", **fields))

    page = press(author.get(deck_url("gather", source)), card="n0", page="2")
    page = press(page, card="n200", q="nothing", search="on")
    assert "2 cards that are not shown here are ticked" in page_text(page)
    assert Deck.objects.count() == 1
    press(press(page, q="177", search="on"), card="n177")
    assert texts(Deck.objects.exclude(pk=source.pk).get()) == ["Question 0?", "Question 177?", "Question 200?"]


def test_the_inbox_flags_repeats_and_accepting_all_leaves_them(author, deck, stranger):
    for uid, text in (("x", "question A"), ("y", "New?"), ("z", "new!")):
        suggestions.suggest(deck=deck, card=card(uid, text), sender=stranger)
    suggestions.suggest(deck=deck, card=card("b", "Question B!"), sender=stranger, rewords=card("b"))
    page = author.get(deck_url("inbox", deck))
    assert ["A repeat" in item.text_content() for item in select(page, ".list > li")] == [True, False, True, False]
    [form] = select(page, "form:has([name=all])")
    author.post(deck_url("inbox", deck), urlencode([*form.form_values(), ("action", "accept")]), content_type=FORM)
    assert (texts(deck), deck.suggestions.count()) == (["Question a?", "Question B!", "Question c?", "New?"], 2)


def test_a_closed_collect_link_says_so_and_hands_back_what_was_typed(client, deck):
    suggestions.set_collect_link(deck=deck, brief="Anything", example="")
    address = f"/collect/{deck.collect_link.token}/"
    suggestions.delete_collect_link(deck=deck)
    page = client.post(address, {"name": "Gran", "standard": "Which <b>hat?"})
    assert (page.status_code, page_text(page, "h1")) == (404, "This inbox link is closed")
    assert "Which <b>hat?" in page_text(page)


def test_a_coauthor_is_told_once_when_the_deck_is_binned_and_when_it_is_back(coauthor, deck):
    coauthor.notices.all().delete()
    for change in (authoring.bin_deck, authoring.bin_deck, authoring.unbin_deck):
        change(deck=deck)
    assert [str(notice) for notice in coauthor.notices.all()] == [
        "owner has brought “Road trip” back.",
        "owner has moved “Road trip” to the bin, and can bring it back for 30 days.",
    ]
