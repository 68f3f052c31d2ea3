import pytest

from decks import access, publishing
from decks.drafts import authoring
from decks.library import browse, listing, search, search_index
from decks.models import Deck, Visibility
from decks.models.library import Listing, Term
from decks.models.moderation import CardRuling
from decks.pack import Card, Kind, Pack, Side

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["rare", "common"])
def rare_or_common_terms(request, monkeypatch):
    """Runs each test on both code paths, for rare words and for common ones, which must give the same results."""
    if request.param == "common":
        monkeypatch.setattr(search, "COMMON_TERM_DECKS", 1)


@pytest.fixture
def make_public_deck(make_deck):
    def make(title, *cards, **details):
        cards = [card if isinstance(card, Card) else Card(Side(card)) for card in cards or ["Anything?"]]
        return make_deck(cards, title=title, visibility="public", **details)

    return make


def search_titles(query="", order="relevance", **filters):
    parts = search.match(access.listed_decks(), query=query, **filters).in_order(order)
    return [deck.approved.title for part in parts for deck in part]


@pytest.mark.slow
def test_a_word_counts_most_in_a_title_then_a_tag_a_description_and_a_card(make_public_deck, rare_or_common_terms):
    make_public_deck("Tagged", tags=("otter",))
    make_public_deck("Otter facts")
    make_public_deck("Carded", "Would you wrestle an otter?")
    make_public_deck("Described", description="All about the otter.")
    make_public_deck("Unrelated")
    assert search_titles("otter") == ["Otter facts", "Tagged", "Described", "Carded"]


@pytest.mark.slow
def test_texts_are_found_however_they_are_typed(make_public_deck, rare_or_common_terms):
    hits = {
        "Quel CAFÉ préfères-tu ?": ["cafe", "Café", "cafe\u0301", "PREFERES", "préf", "tu quel"],
        "Un cœur ou un oeuf ?": ["coeur", "œuf"],
        "Welche Straße?": ["STRASSE"],
        "How many mugs?": ["mug", "mugs", "ｍｕｇ", '"mugs"'],
        "Твоя любимая ёлка?": ["ЛЮБИМАЯ", "елка"],
        "好きなラーメンは何ですか？": ["好き", "ラーメン", "らーめん", "ﾗｰﾒﾝ", "何", "好きなラーメン", "好き　何"],
        "猫とSNSを見る？": ["猫", "sns", "SNSを見る"],
        "Pizza 🍕?": ["🍕"],
    }
    for number, text in enumerate(hits):
        make_public_deck(f"Deck {number}", text)
    for number, queries in enumerate(hits.values()):
        assert {query: search_titles(query) for query in queries} == {query: [f"Deck {number}"] for query in queries}


def test_a_half_typed_word_finds_every_ending_once_with_the_best_first(make_public_deck, rare_or_common_terms):
    make_public_deck("Carnival")
    make_public_deck("Both", "Carrot or carpet?")
    make_public_deck("One", "Carrot?")
    first, *rest = search_titles("car")
    assert (first, sorted(rest)) == ("Carnival", ["Both", "One"])


def test_the_extended_side_and_choices_are_searched(make_public_deck):
    make_public_deck("Seats", Card(Side("Where?", ("Window", "Aisle")), Side("Cockpit?")))
    assert search_titles("aisle") == search_titles("cockpit") == ["Seats"]


def test_a_deck_needs_every_word(make_public_deck, rare_or_common_terms):
    make_public_deck("Both", "Otter?", "Badger?")
    make_public_deck("One", "Otter?")
    assert search_titles("badger otter") == ["Both"]
    assert search_titles("otter weasel") == []


def test_japanese_characters_must_stand_side_by_side(make_public_deck, rare_or_common_terms):
    make_public_deck("Apart", "東京が好き？", "京都が好き？")
    make_public_deck("Together", "東京都が好き？")
    assert search_titles("東京都") == ["Together"]


@pytest.mark.slow
@pytest.mark.parametrize("query", ["%", "_", "'", '"', "\\", "* OR (", ":kind:personal", "x" * 5000])
def test_marks_in_a_query_are_only_text(make_public_deck, query):
    make_public_deck("Otters")
    assert search_titles(query) == []


def test_filters_combine(make_public_deck, rare_or_common_terms, moderator):
    make_public_deck("Québec", "Otter?", language="fr-CA", tags=("Été",))
    make_public_deck("Paris", "Otter?", language="fr", kind="number")
    make_public_deck("London", tags=("été", "work"), by=moderator)
    assert search_titles(language="fr") == ["Paris", "Québec"]
    assert search_titles(language="fr-ca") == ["Québec"]
    assert search_titles(tag="ete") == ["London", "Québec"]
    assert search_titles("otter", kind="personal", language="fr", tag="été") == ["Québec"]
    assert search_titles(author="MODERATOR") == ["London"]


@pytest.mark.slow
def test_each_order(make_public_deck, rare_or_common_terms):
    for title, likes, plays in [("Old", 5, 9), ("Middle", 7, 1), ("New", 1, 5)]:
        Deck.objects.filter(pk=make_public_deck(title).pk).update(likes=likes, plays=plays, featured=title == "New")
    assert search_titles("anything", "newest") == ["New", "Middle", "Old"]
    assert search_titles("anything", "liked") == ["Middle", "Old", "New"]
    assert search_titles("anything", "played") == ["Old", "New", "Middle"]
    assert search_titles("anything", "featured") == ["New", "Middle", "Old"]


def test_publishing_again_does_not_make_a_deck_new(make_public_deck, moderator):
    old = make_public_deck("Old", by=moderator)
    make_public_deck("New")
    authoring.merge_cards(deck=old, cards=[Card(Side("More?"))])
    publishing.publish(deck=old, by=moderator)
    assert search_titles(order="newest") == ["New", "Old"]


def test_drafts_unapproved_versions_and_unlisted_decks_are_never_found(make_public_deck, make_deck, owner):
    deck = make_public_deck("Approved", "Otter?")
    authoring.replace_draft(deck=deck, pack=Pack("Badger", Kind.PERSONAL, (Card(Side("Badger?")),), tags=("badger",)))
    assert search_titles("badger") == []
    publishing.publish(deck=deck, by=owner)
    for visibility in ("private", "link"):
        make_deck(title="Badger", visibility=visibility)
    assert search_titles("badger") == search_titles(tag="badger") == []
    assert search_titles("otter") == ["Approved"]


def test_a_deck_that_leaves_the_library_leaves_the_index(make_public_deck, owner):
    publishing.set_visibility(deck=make_public_deck("Hidden"), by=owner, visibility=Visibility.LINK)
    authoring.bin_deck(deck=make_public_deck("Binned"))
    assert search_titles("anything") == []
    assert not Term.objects.exists()


def test_black_cards_are_searched_only_for_adults(make_public_deck, rare_or_common_terms, settings):
    make_public_deck("Party", "東京と京都？", Card(Side("Tequila in 東京都?"), adult=True))
    for query in ("tequila", "teq", "東京都"):
        assert (search_titles(query), search_titles(query, adult=True)) == ([], ["Party"])
    settings.PARLOUR_ADULT = False
    assert search_titles("tequila", adult=True) == []


def test_black_cards_do_not_move_a_deck_up(make_public_deck, rare_or_common_terms):
    make_public_deck("Padded", "Otter?", *(Card(Side(f"Otter {n}?"), adult=True) for n in range(5)))
    make_public_deck("Honest", "Otter?", "Another otter?")
    assert search_titles("otter") == ["Honest", "Padded"]


@pytest.mark.parametrize(("action", "for_adults"), [("black", ["Party"]), ("down", [])])
def test_a_ruling_reaches_search_and_the_cover(make_public_deck, action, for_adults):
    deck = make_public_deck("Party", "Tequila?", "Water?")
    CardRuling.objects.create(key=Side("Tequila?").key, action=action)
    listing.refresh(deck)
    assert (search_titles("tequila"), search_titles("tequila", adult=True)) == ([], for_adults)
    assert [tile.text for tile in browse.tile_page([access.listed_decks()]).tiles] == ["Water?"]


def test_a_result_shows_the_side_that_matched(make_public_deck):
    deck = make_public_deck("Animals", "Badger?", Card(Side("Stoat?"), Side("An otter?")))
    assert browse.tile_page([access.listed_decks()], query="otter").tiles == [browse.DeckTile(deck, "An otter?", True)]


def test_a_large_deck_is_indexed_after_the_commit(make_public_deck, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(listing, "MAX_CARDS_INDEXED_INLINE", 1)
    monkeypatch.setattr(search_index, "TERM_BATCH_SIZE", 2)
    with django_capture_on_commit_callbacks(execute=True):
        make_public_deck("Large", "Otter?", "Badger?", "Stoat?")
        assert (search_titles("large"), search_titles("stoat")) == (["Large"], [])
    assert search_titles("large otter badger stoat") == ["Large"]


def test_indexing_that_a_crash_interrupted_is_finished_at_the_next_start(make_public_deck, monkeypatch):
    monkeypatch.setattr(listing, "MAX_CARDS_INDEXED_INLINE", 1)
    make_public_deck("Large", "Otter?", "Badger?")
    assert not Listing.objects.get().indexed
    monkeypatch.undo()
    listing.refresh_stale()
    assert search_titles("badger") == ["Large"]


def test_black_cards_are_indexed_when_a_site_turns_them_on(make_public_deck, settings):
    settings.PARLOUR_ADULT = False
    make_public_deck("Party", "Water?", Card(Side("Tequila?"), adult=True))
    settings.PARLOUR_ADULT = True
    listing.refresh_stale()
    assert search_titles("tequila", adult=True) == ["Party"]
