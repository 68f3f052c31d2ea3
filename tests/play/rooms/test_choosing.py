"""The deck chooser: who is playing, which decks are offered, and the themes that a room plays."""

from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from decks import publishing
from decks.caching import results
from decks.collaboration import collection_edits
from decks.drafts import authoring
from decks.library import favourites
from decks.moderation import decisions, reporting
from decks.pack import Card, Side
from play import models, pools
from play.rooms import gateway, lifecycle
from tests.support.http_players import Page

HTMX = {"HX-Request": "true"}


def cards(word, count, *tags, **fields):
    return [Card(Side(f"{word} {number}?"), tags=tags, **fields) for number in range(count)]


def party_of(host):
    return gateway.get_state(host.room.split("/")[2]).party


def dealt_words(host):
    assert not host.move("start")
    return sorted({card[0].text.split()[0] for card in pools.load(party_of(host).pool).cards})


def titles(page):
    return [title.text for title in page.all(".deck-choice b")]


def ticked(page, name):
    return [box.get("value") for box in page.all(f"[name={name}][checked]")]


def fields_of(page, **changes):
    """What a browser would post from the chooser's form."""
    fields = {}
    for name, value in page.all("#chooser")[0].getparent().form_values():
        fields.setdefault(name, []).append(value)
    return fields | changes


def new_room(host, **query):
    return Page(host.client.get("/r/new/", query).text)


def refresh(host, page, path="/r/new/", **changes):
    return Page(host.post(path, fields_of(page, refresh="on", **changes)).text)


@pytest.fixture
def themed(make_deck):
    return make_deck(
        [
            *cards("Food", 9, "food"),
            *cards("Travel", 6, "travel"),
            *cards("Bill", 3, "food", "money"),
            *cards("Plain", 2),
            *cards("Cheeky", 4, "spicy", "food", adult=True),
        ]
    )


@pytest.mark.slow
def test_a_crowd_is_offered_the_decks_that_suit_it_with_the_best_one_ticked(host, make_deck, stranger):
    family = make_deck(9, by=stranger, visibility="public", title="Family table", audience=("family",))
    make_deck(by=stranger, visibility="public", title="Coffee break", audience=("work",))
    make_deck(by=stranger, title="Unlisted", audience=("family",))
    make_deck(title="Mine")

    page = refresh(host, new_room(host, audience="work"), audience="family")

    assert (titles(page), ticked(page, "deck")) == (["Family table", "Mine"], [family.slug])
    assert not models.Room.objects.exists()
    host.room = host.post("/r/new/", fields_of(page)).headers["location"]
    assert (party_of(host).setup.audience, party_of(host).setup.sources[0].deck) == ("family", family.pk)


@pytest.mark.slow
def test_a_collection_ticks_its_decks_for_one_game_in_place_of_the_others(host, owner, make_deck):
    decks = [make_deck(title="First"), make_deck(kind="number"), make_deck(published=False), make_deck(title="Last")]
    collection = collection_edits.create(owner=owner, title="Camp", decks=decks)
    page = new_room(host, deck=make_deck(title="Other").slug)
    keys = [box.get("value") for box in page.all("[name=collection]")]
    assert keys == [f"{collection.slug}:personal", f"{collection.slug}:number"]

    assert ticked(refresh(host, page, collection=keys[0]), "deck") == [decks[0].slug, decks[3].slug]


def test_when_no_deck_suits_the_page_says_so_and_shows_the_rest(host, make_deck):
    make_deck(title="Coffee break", audience=("work",))
    page = new_room(host, audience="class")
    assert "No deck here says that it suits" in page.says("#shelves")
    assert titles(page) == ["Coffee break"]


def test_decks_come_as_mine_my_favourites_my_language_and_the_rest(host, owner, make_deck, stranger):
    for title, language in (("Liked", "de"), ("English", "en"), ("French", "fr")):
        deck = make_deck(by=stranger, visibility="public", title=title, language=language)
        if title == "Liked":
            favourites.add(user=owner, deck=deck)
    make_deck(title="Mine")
    assert titles(new_room(host)) == ["Mine", "Liked", "English", "French"]


def test_enter_in_the_search_box_searches_and_keeps_the_ticked_deck(host, make_deck, stranger):
    own = make_deck(title="Mine")
    for title in ("Coffee break", "Tea time"):
        make_deck(by=stranger, visibility="public", title=title)

    response = host.post("/r/new/", fields_of(new_room(host, deck=own.slug), q="coffee"))

    assert titles(Page(response.text)) == ["Mine", "Coffee break"]
    assert not models.Room.objects.exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("audience", "classroom", "black"), [("class", True, False), ("work", True, False), ("adults", False, True)]
)
def test_who_is_playing_settles_chat_and_black_cards(host, themed, audience, classroom, black):
    host.host(themed.slug, audience=audience)
    assert (party_of(host).classroom, party_of(host).setup.black) == (classroom, black)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"audience": "family", "black": "on"}, "A room for a family has no black cards."),
        ({"audience": "adults", "classroom": "on"}, "has no black cards"),
        ({"audience": "cats"}, "valid choice"),
        ({"tag": "spicy"}, "No card in those decks fits those themes."),
        ({"tag": ["food", "x" * 41]}, "at most 40 characters"),
        ({"tag": [f"-{number}" for number in range(51)]}, "at most 50 themes"),
    ],
)
def test_a_choice_that_cannot_be_played_is_refused_with_the_cause(host, themed, fields, cause):
    assert cause in Page(host.post("/r/new/", {"deck": themed.slug, **fields}).text).says("[role=alert]")


def test_a_link_comes_up_with_its_themes_ticked_and_the_count_that_the_room_will_have(host, themed):
    page = new_room(host, deck=themed.slug, tag=["Food", "travel", "-money"])
    assert ticked(page, "tag") == ["food", "travel", "-money"]
    assert page.says("#tally") == "In Your Head 15 cards. Enough for 5 players."
    assert {sample.text.split()[0] for sample in page.all(".samples span")} == {"Food", "Travel"}

    host.room = host.post("/r/new/", fields_of(page)).headers["location"]

    assert host.look().says("#plan .chip").startswith("food travel 15 cards")


def test_a_refresh_drops_the_themes_of_an_unticked_deck_and_sends_no_covers(host, themed, make_deck):
    fields = fields_of(new_room(host, deck=themed.slug, tag="food"), deck=make_deck(4).slug)
    page = Page(host.client.post("/r/new/", fields, headers=HTMX).text)
    assert page.says("[hx-swap-oob$=tally]") == "In Your Head 4 cards. A game needs at least 9 cards."
    assert not page.all("[name=tag], .cover")


def test_in_the_lobby_a_theme_goes_with_the_only_deck_that_has_it(host, themed, make_deck):
    host.host([themed.slug, make_deck(9).slug], tag="food")
    page = refresh(host, host.look("setup/"), f"{host.room}setup/", keep="1")
    assert (page.all("[name=tag], [name=keep_tag]"), page.all("[data-cards]")[0].get("data-cards")) == ([], "9")


def test_large_counts_have_a_thousands_separator(host, make_deck):
    page = new_room(host, deck=make_deck(1001).slug)
    assert "1,001 cards." in page.says("#tally")
    assert "1001" not in page.says("main")


def test_themes_counts_and_samples_leave_out_black_and_taken_down_cards(host, owner, make_deck, moderator):
    deck = make_deck(
        [*cards("Food", 1, "food"), *cards("Cheeky", 1, "spicy", "food", adult=True), *cards("Rude", 1, "insults")]
    )
    case = reporting.file_report(
        target=reporting.card_target(deck.cards.get(standard="Rude 0?")), ground="abuse", source=""
    )
    decisions.take_down_card(case=case, by=moderator, reason="Abuse.")

    def shown(audience):
        page = new_room(host, deck=deck.slug, audience=audience)
        return page.says(".theme bdi, .theme small, .samples span"), "1 black card, if" in page.says("#tally")

    assert shown("") == ("food 1 Food 0?", False)
    assert shown("adults") == ("food 2 spicy 1 Food 0? Cheeky 0?", True)
    owner.is_adult = False
    owner.save()
    assert shown("adults") == ("food 1 Food 0?", False)


def test_a_deck_of_black_cards_does_not_look_empty_to_a_host_who_has_not_said_their_age(host, owner, make_deck):
    deck = make_deck(cards("Cheeky", 12, adult=True))
    owner.is_adult = False
    owner.save()
    page = new_room(host, deck=deck.slug, audience="adults")
    assert "Black cards only" in page.says(".deck-choice")
    assert page.says("#tally span") == "Black cards are not counted here."


def test_the_lobby_names_no_theme_that_only_black_cards_carry(gather, themed):
    _, bo, _ = gather(themed, black="on", tag=["food", "spicy"])
    assert bo.look().says("[data-theme]") == "food"


def test_a_guest_who_hosts_keeps_the_themes_of_an_unlisted_deck_without_seeing_them(gather, themed):
    host, bo, _ = gather(themed, tag="-money")
    host.move("crown:2")

    page = bo.look("setup/")
    assert not any(word in page.says("main") for word in ("money", "travel", "Food 0"))
    assert bo.post(f"{bo.room}setup/", fields_of(page)).status_code == 302
    assert party_of(bo).setup.tags == ("-money",)


@pytest.mark.slow
def test_a_rematch_plays_the_same_themes_from_the_deck_as_it_has_been_edited(gather, themed, owner):
    host, *_ = gather(themed, tag=["food", "-money"])
    assert dealt_words(host) == ["Food"]
    draft = authoring.draft_as_pack(themed)
    added = (*cards("Soup", 2, "food"), *cards("Train", 2, "travel"))
    authoring.replace_draft(deck=themed, pack=replace(draft, cards=(*draft.cards, *added)))
    publishing.publish(deck=themed, by=owner)

    assert not host.move("stop:1")
    assert not host.move("again")

    assert dealt_words(host) == ["Food", "Soup"]


@pytest.mark.slow
def test_the_podium_leads_to_the_other_game_and_nothing_changes_until_it_is_saved(gather, themed, make_deck):
    host, bo, _ = gather(themed)
    numbers = make_deck(20, kind="number")
    host.move("start")
    host.move("stop:1")
    assert not bo.look().all("#turn a[href$='/setup/']")
    path = host.look().all("#turn a[href$='/setup/']")[0].get("href")

    assert host.client.get(path).status_code == 200
    assert bo.look().phase == "over"
    host.post(path, {"deck": numbers.slug})

    assert (bo.look().phase, party_of(bo).setup.kind) == ("lobby", "number")


@pytest.mark.slow
def test_a_short_pool_takes_just_the_missing_cards_and_none_that_is_left_out(gather, themed, make_deck):
    host, *_ = gather(themed, tag=["travel", "-money"])
    spare = make_deck([*cards("Spare", 5), *cards("Debt", 30, "money")])

    host.post(f"{host.room}setup/", fields_of(host.look("setup/"), deck=spare.slug, fill="on"))

    assert "9 cards" in host.look().says("#plan")
    assert dealt_words(host) == ["Spare", "Travel"]


@pytest.mark.parametrize("path", ["", "setup/"])
def test_a_lobby_names_a_deck_that_has_gone_and_can_start_once_it_is_back(gather, make_deck, path):
    deck = make_deck(30, kind="number")
    host, guest, _third = gather(deck)
    start = host.look().form("start")
    authoring.bin_deck(deck=deck)
    assert "too small" in host.move(start)
    assert "“Road trip” is no longer available." in guest.look().says("#plan")

    authoring.unbin_deck(deck=deck)
    assert "more cards are needed" not in host.look(path).says("body")
    assert "no longer available" not in guest.look().says("#plan")
    assert host.move("start") == ""


def test_all_the_cards_that_match_are_switched_off_across_pages(gather, make_deck):
    host, *_ = gather(make_deck([*cards("Crème", 40, "food"), *cards("Soup", 9, "food"), *cards("Crème car", 2)]))
    found = "cards/?q=creme&tag=food"
    assert (host.look(found).says("#found"), len(host.look(found).all("[name=on]"))) == ("40 cards.", 20)

    host.post(host.room + found, {"all": "off"})
    assert host.look("cards/").says("#found") == "51 cards. 40 are switched off."
    host.post(f"{host.room}cards/?q=39", {"all": "on"})

    assert party_of(host).setup.supply.cards == 12


def test_a_group_remembers_the_choice_and_its_settings_change_it_but_not_the_rules(gather, themed):
    host, *_ = gather(themed, tag="food", audience="friends", timers="brisk")
    host.post(f"{host.room}group/", {"name": "Fridays"})
    lifecycle.close(party_of(host).code)
    path = models.Group.objects.get().get_absolute_url()
    page = Page(host.client.get(f"{path}settings/").text)
    assert (ticked(page, "audience"), ticked(page, "tag")) == (["friends"], ["food"])

    host.post(f"{path}settings/", fields_of(page, tag=["travel", "money"]))
    host.room = host.post(f"{path}meet/", {}).headers["location"]

    setup = party_of(host).setup
    assert (setup.tags, setup.audience, setup.timers, setup.supply.cards) == (
        ("money", "travel"),
        "friends",
        "brisk",
        9,
    )


@pytest.mark.slow
def test_the_chooser_runs_as_many_queries_for_many_decks_as_for_few(host, make_deck, stranger):
    counts = []
    for _ in range(2):
        for _ in range(2):
            make_deck(1)
            make_deck(1, by=stranger, visibility="public")
        results.clear()
        with CaptureQueriesContext(connection) as queries:
            new_room(host)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_markup_in_a_theme_stays_text_wherever_a_room_shows_it(host, make_deck):
    tag = """"'><x-y>{{ 7|add:42 }}"""
    deck = make_deck(cards("Odd", 20, tag))
    pages = [new_room(host, deck=deck.slug)]
    pages.append(Page(host.client.post("/r/new/", fields_of(pages[0], tag=tag), headers=HTMX).text))
    host.host(deck.slug, tag=tag)
    pages += [host.look(path) for path in ("", "setup/", "cards/")]
    for page in pages:
        assert (tag in page.tree.text_content(), page.all("x-y")) == (True, [])
    assert [box.get("value") for box in pages[0].all("[name=tag]")] == [tag, f"-{tag}"]
