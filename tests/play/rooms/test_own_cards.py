"""The cards that players wrote: in the pool, in reports and figures, and kept after the game."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from decks import access
from decks.models import Deck
from decks.models.insights import SideCounts
from decks.models.moderation import Case
from decks.moderation import decisions
from decks.pack import Side
from play import pools
from play.live import dispatch
from play.models import CardSet, Game, Group, GroupCard
from play.results import card_sets, deck_stats
from play.rooms import gateway, lifecycle
from play.rules.base import CardFace
from play.rules.room.own_cards import MAX_LENGTH
from tests.support.http_players import Page, play
from tests.support.rules_driver import make_pool

GHOST, SOCKS = "Whom would you haunt?", "Which socks are lucky?"


def code_of(person):
    return person.room.split("/")[2]


def write(person, *texts):
    form = person.look().form("add_card")
    assert form.typed == "question"
    for text in texts:
        assert not person.move(form, text)


def start(host):
    party = gateway.get_state(code_of(host)).party
    assert not host.move(f"start:{party.games}")
    return pools.load(gateway.get_state(code_of(host)).party.pool)


def written(pool):
    return {card[0].text for card in pool.cards if card[0].written}


def finish(host):
    """Ends the game, and returns the address at which its cards are kept."""
    assert not host.move("stop")
    return f"/games/{gateway.get_state(code_of(host)).tables[0].key}/cards/"


def keep(person, address, to):
    return Page(person.client.post(address, {"to": to}, follow=True).text).says("body")


def texts_of(deck):
    return sorted(access.working_cards(deck, adult=True).values_list("standard", flat=True))


def report(person, text):
    address = f"/report/?room={code_of(person)}&side={Side(text).key}"
    assert text in Page(person.client.get(address).text).says("main")
    assert person.post(address, {"ground": "abuse"}).status_code == 302
    return Case.objects.get()


@pytest.fixture
def played(gather, make_deck):
    """The players of a finished game for which Bo wrote two cards, and the address for keeping them."""
    people = gather(make_deck(12))
    write(people[1], GHOST, SOCKS)
    start(people[0])
    return people, finish(people[0])


@pytest.mark.slow
@pytest.mark.parametrize("sides", ["standard", "extended", "mixed"])
def test_g10_the_pool_is_the_players_cards_once_each_and_just_enough_that_look_the_same(gather, make_deck, sides):
    host, bo, cy = gather(make_deck(60, kind="number", language="fr"), sides=sides)
    assert "add_card" not in [form.verb for form in bo.look().forms("#turn")]
    write(bo, GHOST, "Standard question 3?", "Extended question 4?")
    write(cy, GHOST.lower())

    pool = start(host)

    texts = [side.text.lower() for card in pool.cards for side in card]
    assert (len(pool.cards), len(written(pool)), len(texts)) == (9, 3, len(set(texts)))
    assert {side.language for card in pool.cards for side in card} == {"fr"}
    assert {card[0].extended for card in pool.cards if card[0].written} == {sides == "extended"}
    assert all(len(card) == 2 for card in pool.cards[: pool.shape.double])


def test_b7_a_line_up_with_a_players_card_is_all_in_the_decks_language():
    own = pools.PoolSide(GHOST, "own", None, None, False, False, 0, language="en", written=True)
    pool = pools.Pool("with own", (*make_pool(3).cards, (own,))).read_in(["fr"])

    assert pool.read_alike([CardFace(1), CardFace(2)]).language == "fr"
    assert pool.read_alike([CardFace(1), CardFace(3)]).language == ""


@pytest.mark.slow
def test_a_pool_does_not_depend_on_who_wrote_which_card(gather, make_deck):
    deck, places = make_deck(7), set()
    for texts in ((GHOST, SOCKS), (SOCKS, GHOST)):
        host, *writers = gather(deck)
        for writer, text in zip(writers, texts, strict=True):
            write(writer, text)
        places.add(tuple((at, card) for at, card in enumerate(start(host).cards) if card[0].written))
    assert len(places) == 1


def test_a_pool_that_repeats_leave_short_is_refused_with_the_reason(gather, make_deck):
    host, bo, cy = gather(make_deck(7))
    write(bo, GHOST)
    write(cy, GHOST)
    assert host.move("start") == "Without repeats and hidden cards, there are too few. Cards missing: 1."


def test_the_longest_card_fits_in_a_socket_message_however_it_is_escaped():
    message = {"move": "add_card:400:personal", "question": "😀" * MAX_LENGTH, "nonce": "n" * 24}
    assert len(json.dumps(message)) <= dispatch.MAX_BYTES


def test_a_class_rooms_word_filter_stops_a_card_and_its_rewording(gather, make_deck):
    host, bo = gather(make_deck(12), 2, audience="class")
    write(bo, GHOST)
    for verb in ("add_card", "edit_card"):
        assert "word filter" in bo.move(verb, "Who is a fucking idiot?")
    assert "idiot" not in host.look().text


def test_the_host_can_turn_own_cards_off(gather, make_deck):
    (host,) = gather(make_deck(12), 1, own_cards="off")
    assert not host.look().all("[name=question]")
    assert host.look("setup/").all("[name=own_cards] [selected]")[0].get("value") == "off"


@pytest.mark.slow
def test_a_game_of_own_cards_adds_nothing_to_a_decks_figures_and_a_ruling_clears_its_recap(
    gather, make_deck, moderator
):
    people = host, bo, _ = gather(make_deck(12, kind="number"))
    for person in people:
        write(person, *(f"How many {thing} has {person.name} lost?" for thing in ("keys", "hats", "bets")))
    assert len(written(start(host))) == 9
    assert not host.move("last")
    play(people, avoid=["replace"])
    game = Game.objects.get()
    deck_stats.count_pending()
    assert (SideCounts.objects.count(), Deck.objects.get().plays, game.decks) == (0, 0, [])

    text = game.rounds.get().data["asked"][0]["side"]["text"]
    assert text in bo.client.get(game.get_absolute_url()).text
    decisions.take_down_card(case=report(bo, text), by=moderator, reason="Unkind.")

    assert text not in bo.client.get(game.get_absolute_url()).text


@pytest.mark.slow
def test_a_moderator_reads_a_reported_card_and_a_ruling_takes_it_out_for_good(gather, make_deck, moderator):
    host, bo, cy = gather(make_deck(12))
    write(bo, GHOST, SOCKS)
    pool, desk = start(host), Client()
    desk.force_login(moderator)
    case = report(cy, GHOST)
    assert GHOST in Page(desk.get(case.get_absolute_url()).text).says("main")

    decision = decisions.take_down_card(case=case, by=moderator, reason="Unkind.")

    assert GHOST in desk.get(decision.get_absolute_url()).text
    (down,) = gateway.get_state(code_of(host)).tables[0].game.taken_down
    assert pool.cards[down][0].text == GHOST
    keep(host, finish(host), "new")
    assert texts_of(Deck.objects.latest("pk")) == [SOCKS]
    host.move("again")
    write(bo, GHOST)
    assert not written(start(host))


@pytest.mark.slow
def test_one_press_keeps_the_cards_in_a_deck_that_can_be_played_and_a_second_adds_nothing(played):
    (host, bo, _), address = played
    assert host.look().all("#card_keeping form")[0].action == address
    assert address in host.client.get(address.removesuffix("cards/")).text
    assert address not in bo.look().text
    assert bo.post(address, {"to": "new"}).status_code == 403

    for _ in range(2):
        assert "The cards are kept in" in keep(host, address, "new")

    deck = Deck.objects.get(title__startswith="Our own cards")
    assert (texts_of(deck), deck.visibility, deck.latest.number) == ([SOCKS, GHOST], "private", 1)


@pytest.mark.slow
def test_the_cards_go_once_into_a_deck_of_that_game_that_the_host_can_edit(played, make_deck, moderator):
    (host, *_), address = played
    deck = make_deck(1)

    assert "2 cards are added" in keep(host, address, f"deck:{deck.slug}")
    assert "has these cards already" in keep(host, address, f"deck:{deck.slug}")
    assert len(texts_of(deck)) == 3
    for other in (make_deck(1, by=moderator), make_deck(1, kind="number")):
        assert "Choose a deck" in keep(host, address, f"deck:{other.slug}")


def test_a_full_account_is_refused_and_can_keep_the_cards_later(played, settings):
    (host, *_), address = played
    settings.PARLOUR_QUOTA_DECKS = 1
    assert "may own 1 deck" in keep(host, address, "new")
    assert Deck.objects.count() == 1
    settings.PARLOUR_QUOTA_DECKS = 2
    assert "The cards are kept in" in keep(host, address, "new")


@pytest.mark.slow
def test_withheld_rejected_waiting_and_struck_cards_are_never_kept(gather, make_deck):
    host, bo, cy = gather(make_deck(12), own_cards="approve")
    write(bo, "Withheld?", GHOST, "Struck?")
    write(cy, "WITHHELD?", "Rejected?", "Waiting?")
    assert not bo.move("withhold_card")
    for row in host.look().all("#card_review .written"):
        text, (passing, rejecting) = row.cssselect("span")[0].text, row.cssselect("[name=move]")
        if text != "Waiting?":
            assert not host.move((rejecting if text == "Rejected?" else passing).value)
    assert {text.lower() for text in written(start(host))} == {"withheld?", GHOST.lower(), "struck?"}
    card_sets.strike(game=Game.objects.get().pk, key=Side("Struck?").key)

    keep(host, finish(host), "new")

    assert texts_of(Deck.objects.latest("pk")) == [GHOST]


@pytest.mark.slow
def test_a_host_with_no_account_is_offered_one_and_keeps_the_cards_after_the_room_has_closed(gather, make_deck):
    host, bo, _ = gather(make_deck(12))
    write(bo, GHOST)
    assert not host.move("crown:2")
    start(bo)
    address = finish(bo)
    assert "You need an account" in keep(bo, address, "new")
    lifecycle.close(code_of(bo))
    card_sets.sweep()

    password = "a long and unusual phrase"
    signed_up = bo.post(
        f"/accounts/signup/?next={address}", {"username": "bob", "password1": password, "password2": password}
    )

    assert signed_up.headers["location"] == address
    keep(bo, address, "new")
    assert texts_of(Deck.objects.get(owner__username="bob")) == [GHOST]


@pytest.mark.slow
def test_a_groups_later_games_draw_on_the_cards_kept_for_it_until_they_are_removed(played):
    (host, bo, _), address = played
    assert "Only a group’s own hosts" in keep(host, address, "group")
    host.post(host.room + "group/", {"name": "Thursdays"})
    host.move("again")

    assert "2 cards are kept" in keep(host, address, "group")
    assert "has these cards already" in keep(host, address, "group")

    assert "14 cards" in bo.look().says("#plan")
    listing = f"/g/{Group.objects.get().slug}/cards/"
    assert bo.client.get(listing).status_code == 302
    host.post(listing, {"remove": Page(host.client.get(listing).text).all("[name=remove]")[0].get("value")})
    assert written(start(host)) == {GroupCard.objects.get().text}


@pytest.mark.slow
def test_the_cards_of_a_game_with_black_cards_are_kept_as_black(gather, make_deck):
    people = gather(make_deck(12), black="on")
    for seat, person in enumerate(people, 1):
        person.move(f"consent:{seat}:yes")
    write(people[1], GHOST)
    start(people[0])
    keep(people[0], finish(people[0]), "new")
    assert Deck.objects.latest("pk").cards.get().adult


@pytest.mark.slow
def test_a_crowd_shares_its_cards_which_cannot_be_kept_while_a_table_plays(gather, make_deck):
    host, *others = gather(make_deck(12), 6, tables="on", table_size=3)
    write(others[0], GHOST)
    assert written(start(host)) == {GHOST}
    address = finish(host)
    assert CardSet.objects.get().games.count() == 2
    Game.objects.exclude(pk=address.split("/")[2]).update(ended_at=None)

    assert "still playing" in keep(host, address, "new")
    assert Deck.objects.count() == 1


@pytest.mark.slow
def test_cards_that_nobody_kept_are_deleted_after_30_days_or_with_an_unfinished_game(played):
    (host, bo, _), _ = played
    host.move("again")
    write(bo, "Another?")
    start(host)
    Game.objects.exclude(ended_at=None).update(ended_at=timezone.now() - timedelta(days=31))
    card_sets.sweep()
    assert list(CardSet.objects.get().texts.values()) == ["Another?"]

    lifecycle.close(code_of(host))
    card_sets.sweep()
    assert not CardSet.objects.exists()
