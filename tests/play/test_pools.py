"""Opening a room, and which cards it comes to play with."""

import pytest
from django.test import Client

from decks import publishing
from decks.drafts import authoring
from decks.models import Visibility
from decks.moderation import decisions, reporting
from decks.pack import Card, Kind, Pack, Side
from play import models, pools
from play.rooms import gateway
from tests.support.http_players import HttpPlayer, Page, play


def cards(word, count, **fields):
    return [Card(Side(f"{word} {number}?"), **fields) for number in range(count)]


def dealt(host):
    """Starts the game, and gives every text in its pool."""
    assert not host.move("start")
    pool = pools.load(gateway.get_state(host.room.split("/")[2]).party.pool)
    return sorted(side.text for card in pool.cards for side in card)


def texts(*lists):
    return sorted(card.standard.text for listed in lists for card in listed)


def trouble(host, **fields):
    response = host.post("/r/new/", fields)
    assert response.status_code == 200
    return Page(response.text).says("main")


@pytest.mark.slow
@pytest.mark.parametrize(("deck", "game"), [("in-your-head", "In Your Head"), ("by-the-numbers", "By the Numbers")])
def test_a_deck_is_all_that_a_new_room_needs(starters, host, deck, game):
    response = host.client.post("/r/new/", {"deck": deck}, follow=True)
    page = Page(response.text)
    assert (page.phase, page.scores) == ("lobby", {"owner": 0})
    assert game in page.says("#bar")


def test_decks_that_cannot_be_played_are_refused_with_the_cause(host, make_deck, stranger):
    own = make_deck().slug
    assert "at least one deck" in trouble(host)
    assert "private, has gone" in trouble(host, deck="no\0thing")
    assert "private, has gone" in trouble(host, deck=make_deck(by=stranger, visibility="private").slug)
    assert "not published yet" in trouble(host, deck=make_deck(published=False, visibility="private").slug)
    assert "different games" in trouble(host, deck=[own, make_deck(kind="number").slug])
    assert "no black cards" in trouble(host, deck=own, classroom="on", black="on")
    assert "valid choice" in trouble(host, deck=own, timers="never")
    assert "or equal to 5" in trouble(host, deck=own, turns=99)
    assert not models.Room.objects.exists()


def test_a_text_that_is_in_two_decks_is_in_the_pool_once(gather, make_deck):
    again = [Card(Side("QUESTION 3?")), Card(Side("Its other side is new?"), Side("Question 4?"))]
    decks = [make_deck(cards("Question", 9)).slug, make_deck(again).slug]
    assert dealt(gather(decks, sides="mixed")[0]) == sorted([*texts(cards("Question", 9)), "Its other side is new?"])


def test_a_card_taken_down_while_the_lobby_waits_stays_out(gather, make_deck, moderator):
    deck = make_deck(cards("Question", 10))
    host, *_ = gather(deck)
    case = reporting.file_report(
        target=reporting.card_target(deck.cards.get(standard="Question 9?")), ground="abuse", source=""
    )
    decisions.take_down_card(case=case, by=moderator, reason="Abuse.")
    assert dealt(host) == texts(cards("Question", 9))


def test_a_deck_that_goes_while_the_lobby_waits_leaves_a_count_of_what_is_missing(gather, make_deck, stranger):
    theirs = make_deck(cards("Theirs", 5), by=stranger)
    host, *_ = gather([theirs.slug, make_deck(cards("Mine", 5)).slug])
    publishing.set_visibility(deck=theirs, by=stranger, visibility=Visibility.PRIVATE)

    assert "Cards missing: 4" in host.move("start")
    assert "4 more cards are needed" in host.look().says("#plan")


@pytest.mark.slow
def test_a_pool_holds_ten_thousand_cards_and_no_more(host, make_deck):
    full, black = make_deck(cards("Many", 10_000)).slug, make_deck(cards("Black", 1, adult=True)).slug
    more = make_deck(cards("One more", 1)).slug

    assert "more than 10,000 cards" in trouble(host, deck=[full, more])
    assert "more than 10,000 cards" in trouble(host, deck=[full, black], black="on")

    host.host([full, black])
    assert "10,000 cards" in host.look().says("#plan")
    assert "more than 10,000 cards" in host.post(f"{host.room}setup/", {"keep": "0", "deck": more}).text
    assert "10,000 cards" in host.look().says("#plan")


def test_cards_that_the_host_switches_off_stay_out_and_can_be_switched_on_again(gather, make_deck):
    host, *_ = gather(make_deck(cards("Question", 11)))
    keys = [box.value for box in host.look("cards/").all("[name=seen]")]

    host.post(f"{host.room}cards/", {"seen": keys, "on": keys[:8]})
    assert "1 more card is needed" in host.look().says("#plan")
    assert [box.checked for box in host.look("cards/").all("[name=on]")] == [True] * 8 + [False] * 3
    host.post(f"{host.room}cards/", {"seen": [keys[8], "unknown"], "on": keys[8]})

    assert dealt(host) == texts(cards("Question", 9))
    assert host.client.get(f"{host.room}cards/").status_code == 403


@pytest.mark.slow
def test_top_up_adds_just_the_missing_number_and_again_when_another_player_comes(gather, make_deck):
    filler = make_deck([*cards("Filler", 30), *cards("Black", 30, adult=True), *cards("Mine", 5)], title="Spare")
    host, *_ = gather(make_deck(cards("Mine", 5)))
    assert "Cards missing: 4" in host.move("start:0")

    assert "Pick one of these" in host.post(f"{host.room}top-up/", {"deck": "nothing"}).text
    host.post(f"{host.room}top-up/", {"deck": filler.slug})
    assert "9 cards" in host.look().says("#plan")
    HttpPlayer(Client(), "Di", host.room).join()
    host.post(f"{host.room}top-up/", {"deck": filler.slug})

    assert [text.split()[0] for text in dealt(host)] == ["Filler"] * 7 + ["Mine"] * 5


@pytest.mark.slow
def test_play_again_keeps_the_people_and_leaves_out_used_cards_while_enough_remain(gather, make_deck):
    people = gather(make_deck(cards("Question", 10), kind="number"), rounds=1, sides="standard")
    host, used, sizes = people[0], [], []
    for _ in range(3):
        pool = dealt(host)
        sizes.append(len(pool))
        assert not used or used[-1] not in pool
        play(people, avoid=["replace"])
        used.append(models.RoundResult.objects.last().data["asked"][0]["side"]["text"])
        assert not host.move("again")
        assert people[2].look().scores == {"Ana": 0, "Bo": 0, "Cy": 0}

    assert sizes == [10, 9, 9]
    assert used[0] in pool


@pytest.fixture
def mixed(make_deck):
    return make_deck([*cards("Plain", 9), *cards("Black", 20, adult=True)])


def test_black_cards_stay_out_unless_proposed(gather, mixed):
    host, bo, _ = gather(mixed)
    assert bo.move("consent:2:yes")
    assert "Black 0" not in host.look("cards/").text
    assert dealt(host) == texts(cards("Plain", 9))


@pytest.mark.slow
@pytest.mark.parametrize("last", ["no", None])
def test_anything_short_of_every_yes_keeps_black_cards_out_and_nobody_learns_who_declined(gather, mixed, last):
    host, bo, cy = gather(mixed, black="on")
    host.move("consent:1:yes")
    bo.move("consent:2:yes")
    if last:
        cy.move("consent:3:yes")
        agreed = host.look().says(), bo.look().says()
        cy.move("consent:3:no")
        assert (host.look().says(), bo.look().says()) == agreed
    assert dealt(host) == texts(cards("Plain", 9))


@pytest.mark.slow
def test_a_pool_that_relies_on_black_cards_can_be_topped_up_and_the_offer_tells_nobodys_answer(gather, make_deck):
    filler = make_deck(cards("Filler", 30), title="Spare")
    host, bo, cy = gather(make_deck([*cards("Plain", 5), *cards("Black", 20, adult=True)]), black="on")
    for seat, person in enumerate((host, bo, cy), 1):
        person.move(f"consent:{seat}:yes")
    agreed = host.look().says()
    cy.move("consent:3:no")
    assert host.look().says() == agreed
    assert "If the black cards stay out, 4 more cards are needed. Choose more cards" in agreed
    assert "Cards missing: 4" in host.move("start")

    host.post(f"{host.room}top-up/", {"deck": filler.slug})

    assert "Choose more cards" not in host.look().says()
    assert [text.split()[0] for text in dealt(host)] == ["Filler"] * 4 + ["Plain"] * 5


@pytest.mark.slow
def test_with_every_yes_black_cards_go_in_and_whoever_comes_later_confirms_first(gather, make_deck):
    people = gather(make_deck(cards("Cheeky", 9, adult=True)), black="on")
    for seat, person in enumerate(people, 1):
        person.move(f"consent:{seat}:yes")
    assert dealt(people[0]) == texts(cards("Cheeky", 9))
    people[1].move("ask")
    watcher, tv = (
        HttpPlayer(Client(), "Di", people[0].room).join(watch="on"),
        HttpPlayer(Client(), "", f"{people[0].room}screen/"),
    )

    for late in (watcher, tv):
        page = late.look()
        assert page.phase == "consent"
        assert "Cheeky" not in page.text
        assert not late.move(page.forms()[0])
        assert "Cheeky" in late.look().text


@pytest.mark.slow
def test_a_site_with_black_cards_off_neither_asks_nor_deals_them(gather, mixed, settings):
    proposed = gather(mixed, black="on")
    for seat, person in enumerate(proposed, 1):
        person.move(f"consent:{seat}:yes")
    settings.PARLOUR_ADULT = False
    assert dealt(proposed[0]) == texts(cards("Plain", 9))

    host, bo, _ = gather(mixed, black="on")
    assert not Page(host.client.get("/r/new/").text).all("[name=black]") + host.look("setup/").all("[name=black]")
    assert not bo.look().forms()
    assert dealt(host) == texts(cards("Plain", 9))


@pytest.mark.slow
def test_no_guest_is_shown_an_unlisted_decks_link_or_its_cards_even_when_hosting(gather, make_deck):
    deck = make_deck(cards("Secret", 9))
    people = host, bo, _ = gather(deck, rounds=1, share_ties="on")
    host.move("crown:2")

    pages = [bo.look(path) for path in ("", "screen/", "setup/", "cards/")] + [Page(Client().get(bo.room).text)]
    assert "shown only to whoever chose it" in pages[3].text
    assert not any("Secret" in page.text for page in pages)
    assert bo.post(f"{bo.room}setup/", {"keep": "0", "rounds": 1, "share_ties": "on"}).status_code == 302
    play([bo, host, people[2]], until=lambda page: pages.append(page) or page.phase == "over")
    pages.append(Page(bo.client.get(models.Game.objects.get().get_absolute_url()).text))
    assert not any(deck.slug in page.text for page in pages)


@pytest.mark.slow
@pytest.mark.parametrize("draft", ["on", ""])
def test_a_guest_who_hosts_is_shown_only_the_approved_cards_of_a_listed_deck(gather, make_deck, owner, draft):
    deck = make_deck(cards("Approved", 9), visibility="public")
    authoring.replace_draft(deck=deck, pack=Pack(deck.title, Kind.PERSONAL, tuple(cards("Unreviewed", 9))))
    if not draft:
        publishing.publish(deck=deck, by=owner)
    host, bo, _ = gather(deck, draft=draft)
    assert "Unreviewed 0" in host.look("cards/").text

    host.move("crown:2")

    assert "Unreviewed" not in bo.look("cards/").text
    assert "Approved 0" in bo.look("cards/").text


def test_a_play_test_deals_the_working_copy_and_is_not_counted(gather, make_deck):
    deck = make_deck(cards("Draft", 9), published=False, visibility="private")
    assert dealt(gather(deck, draft="on")[0]) == texts(cards("Draft", 9))
    assert not models.Game.objects.get().counts


def test_only_an_author_can_play_test(gather, make_deck, stranger):
    deck = make_deck(cards("Published", 9), by=stranger)
    authoring.replace_draft(deck=deck, pack=Pack(deck.title, Kind.PERSONAL, tuple(cards("Draft", 9))))
    assert dealt(gather(deck, draft="on")[0]) == texts(cards("Published", 9))


@pytest.mark.slow
def test_replacing_a_decks_link_takes_it_from_the_rooms_of_all_but_its_authors(gather, make_deck, stranger):
    theirs, own = make_deck(cards("Theirs", 9), by=stranger), make_deck(cards("Mine", 9))
    host, *_ = gather([theirs.slug, own.slug])
    assert "Theirs 0?" in host.look("cards/").text

    for deck in (theirs, own):
        publishing.replace_link(deck=deck)

    assert "Theirs 0?" not in host.look("cards/").text
    assert dealt(host) == texts(cards("Mine", 9))


def test_a_start_meant_for_another_game_stores_no_pool(gather, make_deck):
    host, *_ = gather(make_deck(9))
    assert "moved on" in host.move("start:7")
    assert not models.Pool.objects.exists()


@pytest.mark.slow
def test_a_small_deck_repeats_no_question_while_it_has_a_fresh_one(gather, make_deck):
    people = gather(make_deck(cards("Question", 15), kind="number"), count=4)
    for _ in range(3):
        play(people, avoid=["replace"])
        assert not people[0].move("again")
    asked = list(models.RoundResult.objects.values_list("asked", flat=True))
    assert len(set(asked)) == len(asked) == 12


@pytest.mark.slow
def test_settings_that_are_saved_with_a_change_of_game_are_kept(gather, make_deck):
    host, *_ = gather(make_deck(20))
    fields = {"deck": make_deck(20, kind="number").slug, "sides": "extended", "hand": 99, "scores": "9, 1"}
    assert host.look("setup/").all("[name=scores]")[0].value == "4, 3, 2, 1, 0, 0"

    assert "or equal to 2" in host.post(f"{host.room}setup/", fields | {"turns": 3}).text
    host.post(f"{host.room}setup/", fields | {"turns": 2})

    setup = gateway.get_state(host.room.split("/")[2]).party.setup
    assert (setup.kind, setup.sides, setup.options.turns, setup.options.scores) == ("number", "extended", 2, "9, 1")
