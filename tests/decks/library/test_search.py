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
def either_way(request, monkeypatch):
    """Search takes another path for a word that many decks have, and both must find the same."""
    if request.param == "common":
        monkeypatch.setattr(search, "COMMON_TERM_DECKS", 1)


@pytest.fixture
def public(make_deck):
    def make(title, *cards, **details):
        cards = [card if isinstance(card, Card) else Card(Side(card)) for card in cards or ["Anything?"]]
        return make_deck(cards, title=title, visibility="public", **details)

    return make


def found(query="", order="relevance", **filters):
    parts = search.match(access.listed_decks(), query=query, **filters).in_order(order)
    return [deck.approved.title for part in parts for deck in part]


def test_a_word_counts_most_in_a_title_then_a_tag_a_description_and_a_card(public, either_way):
    public("Tagged", tags=("otter",))
    public("Otter facts")
    public("Carded", "Would you wrestle an otter?")
    public("Described", description="All about the otter.")
    public("Unrelated")
    assert found("otter") == ["Otter facts", "Tagged", "Described", "Carded"]


def test_texts_are_found_however_they_are_typed(public, either_way):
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
        public(f"Deck {number}", text)
    for number, queries in enumerate(hits.values()):
        assert {query: found(query) for query in queries} == {query: [f"Deck {number}"] for query in queries}


def test_a_half_typed_word_finds_every_ending_once_with_the_best_first(public, either_way):
    public("Carnival")
    public("Both", "Carrot or carpet?")
    public("One", "Carrot?")
    first, *rest = found("car")
    assert (first, sorted(rest)) == ("Carnival", ["Both", "One"])


def test_the_extended_side_and_choices_are_searched(public):
    public("Seats", Card(Side("Where?", ("Window", "Aisle")), Side("Cockpit?")))
    assert found("aisle") == found("cockpit") == ["Seats"]


def test_a_deck_needs_every_word(public, either_way):
    public("Both", "Otter?", "Badger?")
    public("One", "Otter?")
    assert found("badger otter") == ["Both"]
    assert found("otter weasel") == []


def test_japanese_characters_must_stand_side_by_side(public, either_way):
    public("Apart", "東京が好き？", "京都が好き？")
    public("Together", "東京都が好き？")
    assert found("東京都") == ["Together"]


@pytest.mark.parametrize("query", ["%", "_", "'", '"', "\\", "* OR (", ":kind:personal", "x" * 5000])
def test_marks_in_a_query_are_only_text(public, query):
    public("Otters")
    assert found(query) == []


def test_filters_combine(public, either_way, moderator):
    public("Québec", "Otter?", language="fr-CA", tags=("Été",))
    public("Paris", "Otter?", language="fr", kind="number")
    public("London", tags=("été", "work"), by=moderator)
    assert found(language="fr") == ["Paris", "Québec"]
    assert found(language="fr-ca") == ["Québec"]
    assert found(tag="ete") == ["London", "Québec"]
    assert found("otter", kind="personal", language="fr", tag="été") == ["Québec"]
    assert found(author="MODERATOR") == ["London"]


def test_each_order(public, either_way):
    for title, likes, plays in [("Old", 5, 9), ("Middle", 7, 1), ("New", 1, 5)]:
        Deck.objects.filter(pk=public(title).pk).update(likes=likes, plays=plays, featured=title == "New")
    assert found("anything", "newest") == ["New", "Middle", "Old"]
    assert found("anything", "liked") == ["Middle", "Old", "New"]
    assert found("anything", "played") == ["Old", "New", "Middle"]
    assert found("anything", "featured") == ["New", "Middle", "Old"]


def test_publishing_again_does_not_make_a_deck_new(public, moderator):
    old = public("Old", by=moderator)
    public("New")
    authoring.merge_cards(deck=old, cards=[Card(Side("More?"))])
    publishing.publish(deck=old, by=moderator)
    assert found(order="newest") == ["New", "Old"]


def test_drafts_unapproved_versions_and_unlisted_decks_are_never_found(public, make_deck, owner):
    deck = public("Approved", "Otter?")
    authoring.replace_draft(deck=deck, pack=Pack("Badger", Kind.PERSONAL, (Card(Side("Badger?")),), tags=("badger",)))
    assert found("badger") == []
    publishing.publish(deck=deck, by=owner)
    for visibility in ("private", "link"):
        make_deck(title="Badger", visibility=visibility)
    assert found("badger") == found(tag="badger") == []
    assert found("otter") == ["Approved"]


def test_a_deck_that_leaves_the_library_leaves_the_index(public, owner):
    publishing.set_visibility(deck=public("Hidden"), by=owner, visibility=Visibility.LINK)
    authoring.bin_deck(deck=public("Binned"))
    assert found("anything") == []
    assert not Term.objects.exists()


def test_black_cards_are_searched_only_for_adults(public, either_way, settings):
    public("Party", "東京と京都？", Card(Side("Tequila in 東京都?"), adult=True))
    for query in ("tequila", "teq", "東京都"):
        assert (found(query), found(query, adult=True)) == ([], ["Party"])
    settings.PARLOUR_ADULT = False
    assert found("tequila", adult=True) == []


def test_black_cards_do_not_move_a_deck_up(public, either_way):
    public("Padded", "Otter?", *(Card(Side(f"Otter {n}?"), adult=True) for n in range(5)))
    public("Honest", "Otter?", "Another otter?")
    assert found("otter") == ["Honest", "Padded"]


@pytest.mark.parametrize(("action", "for_adults"), [("black", ["Party"]), ("down", [])])
def test_a_ruling_reaches_search_and_the_cover(public, action, for_adults):
    deck = public("Party", "Tequila?", "Water?")
    CardRuling.objects.create(key=Side("Tequila?").key, action=action)
    listing.refresh(deck)
    assert (found("tequila"), found("tequila", adult=True)) == ([], for_adults)
    assert [tile.text for tile in browse.tile_page([access.listed_decks()]).tiles] == ["Water?"]


def test_a_result_shows_the_side_that_matched(public):
    deck = public("Animals", "Badger?", Card(Side("Stoat?"), Side("An otter?")))
    assert browse.tile_page([access.listed_decks()], query="otter").tiles == [browse.DeckTile(deck, "An otter?", True)]


def test_a_large_deck_is_indexed_after_the_commit(public, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(listing, "MAX_CARDS_INDEXED_INLINE", 1)
    monkeypatch.setattr(search_index, "TERM_BATCH_SIZE", 2)
    with django_capture_on_commit_callbacks(execute=True):
        public("Large", "Otter?", "Badger?", "Stoat?")
        assert (found("large"), found("stoat")) == (["Large"], [])
    assert found("large otter badger stoat") == ["Large"]


def test_indexing_that_a_crash_interrupted_is_finished_at_the_next_start(public, monkeypatch):
    monkeypatch.setattr(listing, "MAX_CARDS_INDEXED_INLINE", 1)
    public("Large", "Otter?", "Badger?")
    assert not Listing.objects.get().indexed
    monkeypatch.undo()
    listing.refresh_stale()
    assert found("badger") == ["Large"]


def test_black_cards_are_indexed_when_a_site_turns_them_on(public, settings):
    settings.PARLOUR_ADULT = False
    public("Party", "Water?", Card(Side("Tequila?"), adult=True))
    settings.PARLOUR_ADULT = True
    listing.refresh_stale()
    assert found("tequila", adult=True) == ["Party"]
