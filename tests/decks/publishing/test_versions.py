import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from decks import access, pack, publishing
from decks.drafts import authoring
from decks.errors import Stale
from decks.models import Card, Deck
from tests.support.deck_editing import card, cards_in, deck_url, form_data, page_text, select
from tests.support.http_players import HttpPlayer, play

pytestmark = pytest.mark.django_db


def revise(deck, by, *cards):
    authoring.merge_cards(deck=deck, cards=cards)
    return publishing.publish(deck=deck, by=by)


def test_history_shows_any_two_versions_word_by_word(client, deck, owner):
    revise(deck, owner, card("a", "Question one?"))
    revise(deck, owner, card("d"))
    assert page_text(client.get(deck_url("history", deck)), "ins") == "Question d?"
    both = client.get(deck_url("history", deck, "from=1&to=3"))
    assert (page_text(both, "del"), page_text(both, "ins")) == ("a", "one Question d?")


def test_a_visitor_s_history_has_no_draft_no_unapproved_version_and_no_black_card(client, make_deck, owner):
    deck = make_deck([card("a"), card("x", "Hidden black?", adult=True)], visibility="public")
    authoring.update_details(deck=deck, title="Hidden title")
    revise(deck, owner, card("b", "Hidden unapproved?"))
    authoring.merge_cards(deck=deck, cards=[card("c", "Hidden draft?")])
    page = client.get(deck_url("history", deck))
    assert ("Question a?" in page_text(page), "Hidden " in page.text) == (True, False)
    for query in ("to=2", "from=2", "to=draft", "from=draft", "from=source", "to=²"):
        assert client.get(deck_url("history", deck, query)).status_code == 404


def test_restoring_a_version_loses_no_unpublished_text(author, deck, owner):
    revise(deck, owner, card("b", "Published?"))
    authoring.merge_cards(deck=deck, cards=[card("a", "Reworded?"), card("d", "New?")])
    author.post(deck_url("restore", deck), {"version": 1})
    assert cards_in(deck) == (card("a"), card("b"), card("c"))
    assert {row.standard for row in Card.objects.deleted()} == {"Reworded?", "New?"}
    assert access.pack_of(deck.latest).cards[1] == card("b", "Published?")


def test_restoring_a_version_does_not_overwrite_what_is_saved_meanwhile(deck, monkeypatch):
    replace_draft = authoring.replace_draft

    def after_a_save(**arguments):
        authoring.merge_cards(deck=Deck.objects.get(), cards=[card("b", "Typed just now?")])
        replace_draft(**arguments)

    monkeypatch.setattr(authoring, "replace_draft", after_a_save)
    with pytest.raises(Stale):
        publishing.restore(deck=deck, version=deck.latest, keep_black=False)
    assert cards_in(deck)[1] == card("b", "Typed just now?")


@pytest.mark.slow
def test_a_play_test_deals_the_working_copy_as_it_was_when_the_game_began(author, make_deck, owner):
    deck = make_deck([card(f"n{n}", f"Published {n}?") for n in range(9)])
    authoring.merge_cards(deck=deck, cards=[card(f"n{n}", f"Drafted {n}?") for n in range(9)])
    button = form_data(author.get(deck_url("edit", deck)), "form[action='/r/new/']")
    host = HttpPlayer(author, "Ana")
    room = host.host(**button)
    people = [host, *(HttpPlayer(Client(), name, room).join() for name in ("Bo", "Cy"))]
    host.move("start")
    revise(deck, owner, *(card(f"n{n}", f"Revised {n}?") for n in range(9)))
    seen = []
    play(people, until=lambda page: seen.append(page.says()) or len(seen) == 4)
    assert [word for word in ("Published", "Drafted", "Revised") if word in " ".join(seen)] == ["Drafted"]


def test_a_public_deck_waits_for_review_and_an_unchanged_one_gets_no_new_version(author, deck):
    page = author.post(deck_url("publish", deck), {"visibility": "public"}, follow=True)
    deck.refresh_from_db()
    assert (deck.latest.number, deck.visibility, deck.approved) == (1, "public", None)
    assert "once a moderator approves" in page_text(page)
    assert "Waiting for review" in page_text(author.get("/decks/mine/"))


def test_nobody_publishes_a_change_that_they_were_not_shown(author, deck):
    authoring.merge_cards(deck=deck, cards=[card("d")])
    form = form_data(author.get(deck_url("publish", deck)), "form.panel", note="More")
    authoring.merge_cards(deck=deck, cards=[card("e", "Slipped in?")])
    page = author.post(deck_url("publish", deck), form)
    assert ("Slipped in?" in page_text(page, "ins"), deck.versions.count()) == (True, 1)
    author.post(deck_url("publish", deck), form_data(page, "form.panel"))
    assert Deck.objects.get().latest.note == "More"


def test_a_coauthor_publishes_but_does_not_choose_who_sees_the_deck(as_user, coauthor, deck):
    client = as_user(coauthor)
    client.post(
        deck_url("details", deck), form_data(client.get(deck_url("details", deck)), title="Ours", license="CC0-1.0")
    )
    client.post(deck_url("publish", deck), {"visibility": "public"})
    deck.refresh_from_db()
    assert (deck.visibility, deck.latest.license, deck.latest.title) == ("link", "CC0-1.0", "Ours")
    assert deck.latest.authors == ["owner", "coauthor"]


def test_two_people_changing_the_details_overwrite_nothing_silently(author, deck):
    page = author.get(deck_url("details", deck))
    author.post(deck_url("details", deck), form_data(page, title="Theirs", tags="Travel, food"))
    conflict = author.post(deck_url("details", deck), form_data(page, title="Mine", description="For the car"))
    assert "“Theirs”" in page_text(conflict, ".errorlist")
    author.post(deck_url("details", deck), form_data(conflict))
    deck.refresh_from_db()
    assert (deck.title, deck.tags, deck.description) == ("Mine", ["travel", "food"], "For the car")


def test_a_replaced_link_stops_working(author, client, deck):
    old = deck.get_absolute_url()
    page = author.post(deck_url("sharing", deck), {"action": "replace_link"}, follow=True)
    assert client.get(old).status_code == 404
    assert client.get(select(page, "input.address")[0].value).status_code == 200


def test_a_deleted_deck_waits_in_its_owner_s_bin(author, client, as_user, stranger, deck):
    assert "Kept until" in page_text(author.post(deck_url("delete", deck), follow=True))
    assert client.get(deck.get_absolute_url()).status_code == 404
    assert as_user(stranger).post("/decks/mine/bin/", {"deck": deck.slug}).status_code == 404
    author.post("/decks/mine/bin/", {"deck": deck.slug, "action": "restore"})
    assert client.get(deck.get_absolute_url()).status_code == 200
    author.post(deck_url("delete", deck))
    author.post("/decks/mine/bin/", {"deck": deck.slug, "action": "destroy"})
    assert not Deck.objects.exists()


def test_my_decks_runs_as_many_queries_for_200_decks_as_for_2(author, deck, owner):
    def count(more):
        Deck.objects.bulk_create(Deck(owner=owner, kind="number", title="T", latest=deck.latest) for _ in range(more))
        with CaptureQueriesContext(connection) as queries:
            assert select(author.get("/decks/mine/"), ".own-deck")
        return len(queries)

    assert count(1) == count(198)


def test_saying_that_one_is_18_on_the_publish_page_stays_there(make_deck, stranger, as_user):
    deck = make_deck([pack.Card(pack.Side("Whose bed?"), adult=True)], by=stranger)
    address = f"/decks/{deck.slug}/publish/"
    gate = as_user(stranger).get(address).text.partition('action="/accounts/adult/"')[2].partition("</form>")[0]
    assert f'name="next" value="{address}"' in gate
