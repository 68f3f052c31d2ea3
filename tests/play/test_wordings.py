"""One table in several languages, and one question in several wordings."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from decks import publishing
from decks.collaboration import translating
from decks.drafts import authoring, card_edits
from decks.models import Deck, Visibility
from decks.models.moderation import CardRuling, Case
from decks.pack import Card, Side
from play import models, pool_building, pools
from play.live import takedowns
from play.live.hub import hub
from play.rendering import template_cache
from play.results import deck_stats
from play.rooms import card_preview
from play.rules.base import CardFace
from play.rules.games import GAMES
from play.rules.numbers.view import Board, LineupCard, TurnedCard
from play.rules.room.state import DeckSource, Setup
from play.views.rooms.reports import wordings_in
from tests.support.http_players import HttpPlayer, Page, play
from tests.support.similarity import stored_match
from tests.support.translated_decks import cards_in, make_linked

ALL = range(12)


def setup_of(*decks, **fields):
    sources = tuple(DeckSource(deck.pk, deck.title, link=deck.slug) for deck in decks)
    return Setup(decks[0].kind, GAMES[decks[0].kind].Options(), sources, "mixed", **fields)


def pool_of(*decks, black=False, **fields):
    return pool_building.build(setup_of(*decks, **fields), "circle", black=black, needed=1)


def read(pool, *languages):
    return [side.wording(pool.read_in(languages).language).text for card in pool.cards for side in card]


def remember_asked(*keys):
    game = models.Game.objects.create(key="earlier", circle="circle", kind="personal")
    models.RoundResult.objects.create(game=game, number=1, asked=" ".join(keys))


def test_a_card_is_read_in_the_original_unless_its_translation_is_current_and_no_blacker(make_deck):
    decks = make_linked(make_deck, size=4, fr=range(3))
    authoring.merge_cards(deck=decks["en"], cards=[Card(Side("Reworded?"), id="card1")])
    publishing.publish(deck=decks["en"], by=decks["en"].owner)
    card_edits.set_black(deck=decks["fr"], uids=["card2"], black=True, adult=True)

    pool = pool_of(decks["en"], black=True)

    assert read(pool, "fr") == ["fr0?", "Reworded?", "en2?", "en3?"]
    assert read(pool, "ja") == read(pool, "en") == ["en0?", "Reworded?", "en2?", "en3?"]
    pools.cached_pools.pop(pool.digest)
    assert pools.load(pool.digest).cards == pool.cards


@pytest.mark.slow
def test_a_translation_plays_each_question_once_alone_or_beside_others(make_deck):
    english, french, japanese = make_linked(make_deck, size=3, fr=[0, 1, 7], ja=[1, 2]).values()

    assert read(pool_of(french), "en") == ["en0?", "en1?", "fr7?"]
    assert read(pool_of(french), "ja") == ["fr0?", "ja1?", "fr7?"]
    assert read(pool_of(french, japanese), "en") == ["en0?", "en1?", "fr7?", "en2?"]
    assert read(pool_of(french, english), "fr") == ["fr7?", "fr0?", "fr1?", "en2?"]
    assert read(pool_of(french, english, off=(Side("en0?").key,)), "fr") == ["fr7?", "fr1?", "en2?"]


def test_a_deck_chosen_in_a_language_that_the_site_lacks_is_not_turned_back_into_english(make_deck):
    decks = make_linked(make_deck, size=1, de=[0], fr=[0])
    assert [read(pool_of(decks["de"]), language) for language in ("en", "fr")] == [["de0?"], ["fr0?"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chosen", "numbers", "reader", "expected"),
    [
        (["en"], (0, 1, 2), "fr", "fr"),
        (["en"], (0, 1, 3), "fr", "en"),
        (["fr", "ja"], (0, 1, 3), "fr", "en"),  # from two decks, which have only their original in common
        (["fr", "ja"], (0, 1, 3), "de", "en"),
    ],
)
def test_a_line_up_is_all_in_one_language(make_deck, chosen, numbers, reader, expected):
    decks = make_linked(make_deck, "number", size=4, fr=range(3), ja=[3])
    pool = pool_of(*(decks[language] for language in chosen)).read_in([reader])
    turned, *others = map(CardFace, numbers)
    board = Board((), (TurnedCard(turned, "Bo", 2, True, True), *map(LineupCard, others)), 2, 2)

    shown = Page(template_cache.render("en", pool, Board, board)).all(".card [lang]")

    assert [(span.get("lang"), span.text) for span in shown] == [(expected, f"{expected}{n}?") for n in numbers]
    assert [wording.text for wording in wordings_in(board, pool)] == [span.text for span in shown]


def rule_on(decks, language):
    """Mark the third card black in this language, and take the second down."""
    card_edits.set_black(deck=decks[language], uids=["card2"], black=True, adult=True)
    CardRuling.objects.create(key=Side(f"{language}1?").key, action="down")


@pytest.mark.slow
@pytest.mark.parametrize(("chosen", "ruled"), [("en", "en"), ("fr", "en"), ("fr", "fr")])
def test_a_ruling_or_a_black_mark_on_a_card_in_play_or_its_original_reaches_the_game(make_deck, chosen, ruled):
    decks = make_linked(make_deck, size=3, fr=range(3))
    pool = pool_of(decks[chosen])
    assert takedowns.rulings_by_pool({pool})[pool] == (set(), set(), None)
    rule_on(decks, ruled)
    assert takedowns.rulings_by_pool({pool})[pool][:2] == ({1}, {2})


@pytest.mark.slow
@pytest.mark.parametrize("chosen", ["en", "fr"])
def test_a_ruling_or_a_black_mark_on_another_translation_removes_only_that_wording(make_deck, chosen):
    decks = make_linked(make_deck, size=3, fr=range(3), ja=range(3))
    pool = pool_of(decks[chosen])
    rule_on(decks, "ja")
    down, black, shown = takedowns.rulings_by_pool({pool})[pool]
    assert (down, black, read(shown, "ja")) == (set(), set(), ["ja0?", f"{chosen}1?", f"{chosen}2?"])


def test_a_black_mark_on_an_original_that_was_never_published_reaches_the_game(make_deck):
    original = make_deck(cards_in("en", range(3)), published=False)
    french = make_deck(cards_in("fr", range(3)), language="fr")
    translating.link(deck=french, original=original, by=french.owner)
    pool = pool_of(french)
    assert takedowns.rulings_by_pool({pool})[pool].black == set()
    card_edits.set_black(deck=original, uids=["card2"], black=True, adult=True)
    assert takedowns.rulings_by_pool({pool})[pool].black == {2}


def test_a_translation_of_a_deck_that_was_taken_down_without_its_copies_can_be_played(make_deck):
    decks = make_linked(make_deck, size=2, fr=range(2))
    Deck.objects.filter(pk=decks["en"].pk).update(taken_down=True)
    pool = pool_of(decks["fr"])
    assert (read(pool, "en"), takedowns.rulings_by_pool({pool})[pool].down) == (["fr0?", "fr1?"], set())


def seat_everyone(host, deck, *languages):
    room = host.host(deck.slug, turns=1, share_ties="on")
    guests = [HttpPlayer(Client(headers={"accept-language": code}), code, room).join() for code in languages]
    assert not host.move("start")
    return [host, *guests]


def languages_on(page, within="main"):
    return set(re.findall(r"\b(en|fr|ja|de)\d+\?", page.says(within)))


@pytest.mark.slow
def test_each_player_reads_cards_tapped_answers_and_the_recap_in_their_own_language(make_deck, host):
    decks = make_linked(make_deck, fr=ALL, de=ALL)
    people = seat_everyone(host, decks["fr"], "fr-CA", "de-AT,de;q=0.9")
    play(people, until=lambda page: page.phase == "answering")
    chair = next(person for person in people if person.look().forms("#prompt .choices"))
    assert not chair.move(chair.look().forms("#prompt .choices")[1])

    assert [languages_on(person.look()) for person in people] == [{"en"}, {"fr"}, {"de"}]
    assert [person.look().says(".so-far q") for person in people] == ["Coffee", "Café", "Kaffee"]

    link = Page(people[2].client.get(people[2].room + "report/").text).all("a.card")[0]
    people[2].post(link.get("href"), {"ground": "abuse"})
    assert (Case.objects.get().deck, Case.objects.get().card.standard) == (decks["de"], link.text)

    play(people)
    game = models.Game.objects.get()
    recaps = [Page(person.client.get(game.get_absolute_url()).text) for person in people]
    assert [languages_on(recap) for recap in recaps] == [{"en"}, {"fr"}, {"de"}]
    assert [recap.all(".said q")[0].text_content() for recap in recaps] == ["Coffee", "Café", "Kaffee"]

    tallies = deck_stats.tally_rounds(game.kind, game.rounds.values_list("data", flat=True))
    assert {deck for deck, _key in tallies} == {decks["en"].pk} <= set(game.decks)
    assert {key for _deck, key in tallies} <= {card.standard.key for card in cards_in("en", ALL)}
    supplies = [pool_building.count_supply(setup_of(deck), game.circle) for deck in decks.values()]
    assert supplies[0].asked > 0
    assert supplies[0] == supplies[1] == supplies[2]

    first = game.rounds.get(number=1).data["asked"][0]["side"]
    CardRuling.objects.create(key=first["translations"]["de"][1], action="down")
    assert Page(people[2].client.get(game.get_absolute_url()).text).all(".exchange bdi")[0].get("lang") == "en"


@pytest.mark.slow
def test_a_game_goes_on_in_the_original_while_its_translation_is_taken_down(make_deck, host):
    decks = make_linked(make_deck, fr=ALL)
    people = seat_everyone(host, decks["en"], "fr", "fr-CA")
    play(people, until=lambda page: page.phase == "answering")
    for taken_down, language in ((True, "en"), (False, "fr")):
        Deck.objects.filter(pk=decks["fr"].pk).update(taken_down=taken_down)
        hub.call(takedowns.enforce, [scheduler.live for scheduler in hub.schedulers.values()])
        assert (people[1].look().phase, languages_on(people[1].look())) == ("answering", {language})


@pytest.mark.slow
def test_a_translation_that_its_original_does_not_offer_has_figures_of_its_own(make_deck, host):
    english, french = make_linked(make_deck, fr=ALL).values()
    translating.set_offered(original=english, deck=french, offered=False)
    play(seat_everyone(host, french, "fr", "fr-CA"))
    game = models.Game.objects.get()
    tallies = deck_stats.tally_rounds(game.kind, game.rounds.values_list("data", flat=True))
    assert {deck for deck, _key in tallies} == set(game.decks) == {french.pk}
    assert pool_building.count_supply(setup_of(english), game.circle).asked > 0


def test_a_theme_counts_a_question_once_if_either_wording_has_it(make_deck, settings, tmp_path):
    deck = make_deck([Card(Side("Dream job?"), tags=("work",)), Card(Side("Ideal job?"), tags=("work", "hopes"))])
    stored_match(settings, tmp_path, "Dream job?", "Ideal job?")
    assert card_preview.theme_counts(setup_of(deck).sources, adult=False) == {"work": 1, "hopes": 1}


def test_a_pool_and_its_counts_have_one_wording_of_a_question(make_deck, settings, tmp_path):
    first = make_deck([Card(Side("Best film?"), adult=True), Card(Side("Dream job?")), Card(Side("First pet?"))])
    second = make_deck(
        [Card(Side("Ideal job?"), Side("Worst meal?")), Card(Side("Top film?")), Card(Side("Last pet?"))]
    )
    stored_match(settings, tmp_path, "Dream job?", "Ideal job?")
    stored_match(settings, tmp_path, "Best film?", "Top film?")
    stored_match(settings, tmp_path, "First pet?", "Last pet?", score=0.86)
    setup = setup_of(first, second, black=True)

    expected = ["Dream job?", "First pet?", "Worst meal?", "Top film?", "Last pet?"]
    assert read(pool_of(first, second, black=True)) == read(pool_of(first, second)) == expected
    assert (
        pool_building.count_supply(setup, "").cards == card_preview.tally(setup, setup.sources, adult=True).cards == 5
    )


def test_a_filler_makes_up_its_number_with_other_questions(make_deck, settings, tmp_path):
    own, filler = make_deck([Card(Side("Dream job?"))]), make_deck([Card(Side("Ideal job?")), Card(Side("Pet?"))])
    stored_match(settings, tmp_path, "Dream job?", "Ideal job?")
    setup = setup_of(own, filler)
    setup = replace(setup, sources=(replace(setup.sources[1], filler=1), setup.sources[0]))
    for _ in range(8):  # a filler's cards come in a random order
        assert [card[0].text for card in pool_building.selected_cards(setup, adult=False)] == ["Dream job?", "Pet?"]


def test_a_question_asked_in_other_words_is_not_fresh_in_any_language(make_deck, settings, tmp_path):
    decks = make_linked(make_deck, size=2, fr=range(2))
    stored_match(settings, tmp_path, "en0?", "Asked last week?")
    remember_asked(Side("Asked last week?").key)
    for deck in decks.values():
        assert read(pool_of(deck), "en") == ["en1?"]
        supply = pool_building.count_supply(setup_of(deck), "circle")
        assert (supply.cards, supply.fresh, supply.asked) == (2, 1, 1)


def test_a_second_game_reads_a_decks_translations_again_only_once_they_have_changed(make_deck):
    decks = make_linked(make_deck, size=2, fr=range(2))
    pool_of(decks["en"])
    with CaptureQueriesContext(connection) as second:
        assert read(pool_of(decks["en"]), "fr") == ["fr0?", "fr1?"]
    publishing.set_visibility(deck=decks["fr"], by=decks["fr"].owner, visibility=Visibility.PRIVATE)

    assert sum("decks_frozencard" in query["sql"] for query in second) == 1
    assert read(pool_of(decks["en"]), "fr") == ["en0?", "en1?"]
