"""What happens to a running game's cards when a moderator or their author acts on them."""

import time
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from decks import publishing
from decks.drafts import authoring
from decks.models.moderation import Case
from decks.moderation import decisions, reporting
from decks.pack import Card, Kind, Pack, Side
from play import pools
from play.live import takedowns
from play.rooms import gateway
from tests.support.http_players import HttpPlayer, play

CARDS = [Card(Side(f"Question {number}?"), id=f"card{number}") for number in range(10)]


@pytest.fixture
def deck(make_deck):
    return make_deck(CARDS)


def state(person):
    return gateway.get_state(person.room.split("/")[2])


def card_held(person, seat=2):
    room = state(person)
    return pools.load(room.party.pool).cards[room.tables[0].game.hand(seat)[0]][0].text


def report(deck, text):
    return reporting.file_report(target=reporting.card_target(deck.cards.get(standard=text)), ground="abuse", source="")


@pytest.mark.parametrize("decide", [decisions.take_down_card, decisions.mark_black])
@pytest.mark.slow
def test_a_card_that_is_ruled_on_is_on_no_page_for_the_rest_of_the_game_or_the_next(gather, deck, moderator, decide):
    people = host, bo, _ = gather(deck, turns=1, share_ties="on")
    host.move("start")
    text = card_held(bo)
    assert text in bo.look().text

    decide(case=report(deck, text), by=moderator, reason="Not for a party.")

    def over(page):
        assert not any(text in person.look().text for person in people)
        return page.phase == "over"

    play(people, until=over)
    assert not host.move("again")
    assert not host.move("start")
    assert text not in [card[0].text for card in pools.load(state(host).party.pool).cards]


def test_a_card_that_its_author_marks_black_leaves_a_game_without_black_cards(gather, deck, owner):
    host, bo, _ = gather(deck)
    host.move("start")
    text = card_held(bo)

    marked = tuple(replace(card, adult=card.standard.text == text) for card in CARDS)
    authoring.replace_draft(deck=deck, pack=Pack(deck.title, Kind.PERSONAL, marked))
    publishing.publish(deck=deck, by=owner)

    assert text not in bo.look().text


def test_a_card_that_goes_black_stays_in_a_game_whose_players_agreed_to_black_cards(gather, deck, moderator):
    people = host, bo, _ = gather(deck, black="on")
    for seat, person in enumerate(people, 1):
        person.move(f"consent:{seat}:yes")
    host.move("start")
    text = card_held(bo)

    decisions.mark_black(case=report(deck, text), by=moderator, reason="For adults.")

    assert text in bo.look().text


@pytest.mark.slow
def test_a_deck_that_is_taken_down_leaves_the_game_to_its_other_decks(gather, deck, make_deck, moderator):
    other = make_deck([Card(Side(f"Other {number}?")) for number in range(9)])
    host, bo, _ = gather([deck.slug, other.slug])
    host.move("start")

    target = reporting.ReportTarget(Case.Kind.DECK, f"deck:{deck.pk}", deck=deck, version=deck.latest)
    case = reporting.file_report(target=target, ground="abuse", source="")
    decisions.take_down_deck(case=case, by=moderator, reason="Abuse.", copies=False)

    assert [form.label.count("Other") for form in bo.look().forms()] == [1, 1, 1]


@pytest.mark.slow
def test_checking_unchanged_pools_takes_as_many_queries_for_three_as_for_one(gather, make_deck):
    found = []
    for size in (9, 10, 11):
        host = gather(make_deck(size))[0]
        host.move("start")
        found.append(pools.load(state(host).party.pool))

    def queries(some):
        takedowns.rulings_by_pool(set(some))
        with CaptureQueriesContext(connection) as made:
            takedowns.rulings_by_pool(set(some))
        return len(made)

    assert queries(found) == queries(found[:1]) == 3


TAKE_DOWN = """
from accounts.models import User
from decks.moderation import decisions, reporting
from decks.models import FrozenCard
card = FrozenCard.objects.filter(standard={text!r}).first()
case = reporting.file_report(target=reporting.card_target(card), ground="abuse", source="")
decisions.take_down_card(case=case, by=User.objects.get(username={by!r}), reason="Abuse.")
print("done")
"""


@pytest.mark.own_database
def test_a_server_learns_of_a_card_that_another_process_took_down_and_remembers_it_after_a_restart(new_server):
    server = new_server().start()
    try:
        moderator = server.add_user("--moderator")
        ana = HttpPlayer.at(server, "Ana").sign_in(moderator)
        ana.host("by-the-numbers")
        people = [ana, *(HttpPlayer.at(server, name, ana.room).join() for name in ("Bo", "Cy"))]
        ana.move("start")
        writer = next(person for person in people if person.look().phase == "writing")
        text = writer.look().all("#secret .card span[dir]")[0].text_content().strip()

        assert server.python(TAKE_DOWN.format(text=text, by=moderator)) == "done"

        while text in writer.look().says():
            time.sleep(0.2)
        server.kill()
        server.start()
        page = writer.look()
        assert (page.phase, text in page.says()) == ("writing", False)
    finally:
        server.stop()
    assert "Traceback" not in server.log.read_text()
