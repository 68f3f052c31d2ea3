"""A card that is black or taken down stays hidden in every translation, whatever is done before or after."""

from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from decks import access, publishing
from decks.collaboration import copying, side_by_side, suggestions, translating
from decks.core import translated_cards
from decks.drafts import authoring, card_edits, checks, overwritten_text, pairing, single_cards, tagging
from decks.models import Deck, Visibility
from decks.models.collaboration import CoAuthor
from decks.models.library import Listing
from decks.models.moderation import CardRuling
from decks.pack import Card, License, Side
from tests.support.api_client import ApiClient
from tests.support.import_page import Preview

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

TEA = Card(Side("Tea or coffee?"), id="tea")
RUDE, POLITE = Card(Side("Who is a zounderkite?"), id="who"), Card(Side("Who is kind?"), id="who")
THE, RUDE_FRENCH, POLITE_FRENCH = "Thé ou café ?", "Qui est un benêt ?", "Qui est gentil ?"
RULINGS = ["blacken", "card_down"]
WAYS_TO_HIDE = ["author", *RULINGS]


def translate(deck, original, text, was="", side="standard"):
    """Types a translation as its author, and returns whether it was saved."""
    cells = {side: text, "original": translated_cards.wording(original)}
    edit, deck = card_edits.Edit(original.id, cells, {side: [was]}), Deck.objects.get(pk=deck.pk)
    [(result, _pair)] = side_by_side.save(deck=deck, edits=[edit], by=deck.owner, adult=True)
    return result.saved


def publish(deck):
    deck.refresh_from_db()
    publishing.publish(deck=deck, by=deck.owner, visibility=Visibility.LINK)


def published(deck, *, adult=False):
    deck.refresh_from_db()
    return [side.text for card in access.pack_of(deck.latest, adult=adult).cards for side in card.sides]


@pytest.fixture
def original(make_deck):
    return make_deck([TEA, RUDE], visibility="link", license=License.BY)


@pytest.fixture
def empty(original, make_user):
    return translating.start(original=original, language="fr", title="En route", by=make_user("zoe", is_adult=True))


@pytest.fixture
def french(empty):
    assert translate(empty, TEA, THE)
    assert translate(empty, RUDE, RUDE_FRENCH)
    publish(empty)
    return empty


@pytest.fixture
def hide(original, report, decide):
    """Hides the original's rude card, and returns the decision if there is one."""

    def do(how):
        if how == "author":
            return card_edits.set_black(deck=original, uids=["who"], black=True, adult=True)
        return decide(report(deck=original.slug, card="who", version=1), how, "It is an insult.")

    return do


def test_a_translator_reads_why_the_original_was_taken_down_and_may_appeal(french, client_of, hide, undo):
    translator, standing = client_of(french.owner), f"/decks/{french.slug}/standing/"
    decision = hide("card_down")

    page = translator.get(standing).text
    assert all(words in page for words in ("It is an insult.", "benêt", "was about the original"))
    assert "Reword the side" not in page
    assert translator.post(standing, {"decision": decision.pk, "text": "It is a joke."}).status_code == 302

    undo(decision)
    assert "was granted" in str(french.owner.notices.latest("pk"))
    page = translator.get(standing).text
    assert "It is an insult." in page.partition("Other decisions")[2]
    assert "was about the original" not in page
    assert published(french) == [THE, RUDE_FRENCH]


def test_a_reworded_original_can_be_translated_while_the_old_translation_stays_down(original, french, hide, revise):
    hide("card_down")
    revise(original, [TEA, POLITE])
    assert not translate(french, POLITE, POLITE_FRENCH, was=RUDE_FRENCH)
    card_edits.delete(deck=french, uids=["who"], adult=True)
    assert translate(french, POLITE, POLITE_FRENCH)

    assert published(french, adult=True) == [THE]
    publish(french)
    assert published(french) == [THE, POLITE_FRENCH]


@pytest.mark.parametrize("how", RULINGS)
def test_a_new_translation_is_free_even_if_it_is_published_before_it_is_linked(original, french, hide, revise, how):
    hide(how)
    revise(original, [TEA, POLITE])
    revise(french, [Card(Side(THE), id="tea"), Card(Side(POLITE_FRENCH), id="who")])
    translating.link(deck=french, original=original, by=french.owner)  # the order in which starter decks are upgraded
    assert published(french) == [THE, POLITE_FRENCH]
    assert access.version_cards(french.versions.get(number=1)).count() == 1


def test_a_ruling_on_a_wording_that_came_and_went_spares_the_translation_before_and_after(
    original, french, revise, report, decide
):
    for card, was, text in ((POLITE, RUDE_FRENCH, POLITE_FRENCH), (RUDE, POLITE_FRENCH, RUDE_FRENCH)):
        revise(original, [TEA, card])
        assert translate(french, card, text, was=was)
        publish(french)
    decide(report(deck=original.slug, card="who", version=2), "card_down")
    assert published(french) == [THE, RUDE_FRENCH]
    assert access.version_cards(french.versions.get(number=2)).count() == 1


def test_typing_into_the_row_of_a_deleted_translation_brings_back_none_of_it(french):
    card_edits.save(
        deck=french, edits=[card_edits.Edit("who", {"extended": "Et où ?"}, {"extended": [""]})], adult=True
    )
    card_edits.delete(deck=french, uids=["who"], adult=True)
    assert translate(french, RUDE, POLITE_FRENCH)
    publish(french)
    assert published(french) == [THE, POLITE_FRENCH]
    assert [card.extended for card in overwritten_text.deleted_cards(french, adult=False)] == ["Et où ?"]


def test_a_deleted_translation_that_is_typed_again_comes_back(french):
    card_edits.delete(deck=french, uids=["who"], adult=True)
    assert translate(french, RUDE, RUDE_FRENCH)
    assert [card.standard for card in access.playtest_cards(french)] == [THE, RUDE_FRENCH]
    assert Deck.objects.get(pk=french.pk).draft_cards == 2


def test_a_translation_that_is_taken_down_cannot_be_typed_again(original, french, hide, revise):
    hide("card_down")
    revise(original, [TEA, POLITE])
    card_edits.delete(deck=french, uids=["who"], adult=True)
    assert not translate(french, POLITE, RUDE_FRENCH)
    assert published(french, adult=True) == [THE]


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_a_hidden_translation_that_is_typed_again_says_whether_another_wording_would_do(
    original, french, hide, revise, how
):
    card_edits.delete(deck=french, uids=["who"], adult=False)
    hide(how)
    revise(original, [TEA, POLITE])

    def error_for(text):
        edit = card_edits.Edit("who", {"standard": text, "original": translated_cards.wording(POLITE)})
        return side_by_side.save(deck=french, edits=[edit], by=french.owner, adult=False)[0][0].error

    assert ("Write another" if how == "card_down" else "black card") in str(error_for(RUDE_FRENCH))
    assert (error_for(POLITE_FRENCH) is None) == (how == "card_down")


def test_typing_many_deleted_translations_again_takes_no_more_queries_than_two(original, empty, revise):
    cards = [Card(Side(f"Why {number}?"), id=f"c{number}") for number in range(12)]
    revise(original, cards)

    def queries_to_type(some):
        typed = {card.id: {"standard": f"Et {card.id} ?", "original": translated_cards.wording(card)} for card in some}
        edits = [card_edits.Edit(uid, cells) for uid, cells in typed.items()]
        with CaptureQueriesContext(connection) as queries:
            side_by_side.save(deck=empty, edits=edits, by=empty.owner, adult=False)
        return len([query for query in queries if query["sql"].startswith("SELECT")])

    empty.refresh_from_db()
    queries_to_type(cards)
    card_edits.delete(deck=empty, uids=[card.id for card in cards], adult=False)
    assert queries_to_type(cards[:2]) >= queries_to_type(cards[2:])
    assert access.playtest_cards(empty).count() == 12


@pytest.mark.parametrize("how", ["author", "ruling"])
def test_hiding_a_retranslated_card_spares_another_that_shares_its_unchanged_side(original, empty, revise, how):
    tea, who = replace(TEA, extended=Side("Why?")), Card(Side("Who is knid?"), Side("Why on earth?"), id="who")
    revise(original, [tea, who])
    for card, text in ((tea, THE), (who, "Qui est gentl ?")):
        assert translate(empty, card, text)
        assert translate(empty, card, "Pourquoi ?", side="extended")
    publish(empty)
    who = replace(who, standard=POLITE.standard)
    revise(original, [tea, who])
    assert translate(empty, who, POLITE_FRENCH, was="Qui est gentl ?")
    publish(empty)

    if how == "author":
        card_edits.set_black(deck=original, uids=["who"], black=True, adult=True)
    else:
        CardRuling.objects.create(key=who.extended.key, action="down")
    assert published(empty) == [THE, "Pourquoi ?"]
    assert [card.uid for card in access.version_cards(empty.versions.get(number=1))] == ["tea"]


@pytest.mark.parametrize("reworded", [False, True])
def test_a_side_stays_tied_to_its_earlier_original_until_it_is_reworded(original, empty, revise, reworded):
    old, new = replace(RUDE, extended=Side("Why on earth?")), replace(POLITE, extended=Side("Why?"))
    revise(original, [TEA, old])
    assert translate(empty, old, RUDE_FRENCH)
    assert translate(empty, old, "Pourquoi ?", side="extended")
    publish(empty)
    revise(original, [TEA, new])
    assert translate(empty, new, POLITE_FRENCH, was=RUDE_FRENCH)
    if reworded:
        assert translate(empty, new, "Et pourquoi ?", was="Pourquoi ?", side="extended")
    publish(empty)

    CardRuling.objects.create(key=old.extended.key, action="down")
    assert published(empty) == ([POLITE_FRENCH, "Et pourquoi ?"] if reworded else [])


def test_a_side_that_outlasts_two_originals_stays_tied_to_both(original, empty, revise):
    card, typed = Card(Side("Who?"), Side("Why on earth?"), id="who"), {"standard": "Qui ?", "extended": "Pourquoi ?"}
    revise(original, [TEA, card])
    assert all(translate(empty, card, text, side=side) for side, text in typed.items())
    for front, back, side, text in (
        ("When?", "Why?", "standard", "Quand ?"),
        ("How?", "Why?", "standard", "Comment ?"),
        ("How?", "Where?", "extended", "Où ?"),
    ):
        if text != "Où ?":
            publish(empty)
        card = Card(Side(front), Side(back), id="who")
        revise(original, [TEA, card])
        assert translate(empty, card, text, was=typed[side], side=side)
        typed[side] = text

    assert published(empty) == ["Quand ?", "Pourquoi ?"]
    CardRuling.objects.create(key=Side("Why?").key, action="down")
    assert published(empty) == []


@pytest.mark.parametrize("ruled", ["Who?", "Why?"])
@pytest.mark.parametrize("order", [("standard", "extended"), ("extended", "standard")])
@pytest.mark.parametrize("in_turn", [False, True])
def test_both_sides_of_an_earlier_translation_stay_tied_to_theirs(original, empty, revise, ruled, order, in_turn):
    card, new = Card(Side("Who?"), Side("Why?"), id="who"), Card(Side("When?"), Side("Where?"), id="who")
    before, after = {"standard": "Qui ?", "extended": "Pourquoi ?"}, {"standard": "Quand ?", "extended": "Où ?"}
    revise(original, [TEA, card])
    assert translate(empty, TEA, THE)
    assert all(translate(empty, card, text, side=side) for side, text in before.items())
    publish(empty)
    for side in order:
        if card != new:
            card = replace(card, **{side: getattr(new, side)}) if in_turn else new
            revise(original, [TEA, card])
        assert translate(empty, card, after[side], was=before[side], side=side)

    CardRuling.objects.create(key=Side(ruled).key, action="down")
    assert published(empty) == [THE]
    publish(empty)
    assert published(empty) == [THE, *after.values()]


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_a_translation_stays_tied_to_an_original_whose_choices_changed_first(original, french, revise, hide, how):
    with_choices = Card(Side(RUDE.standard.text, ("You", "Me")), id="who")
    revise(original, [TEA, with_choices])
    assert translate(french, with_choices, "Qui est un nigaud ?", was=RUDE_FRENCH)
    hide(how)
    revise(original, [TEA, POLITE])
    card_edits.delete(deck=french, uids=["who"], adult=True)
    assert translate(french, POLITE, POLITE_FRENCH)

    assert published(french) == [THE]
    publish(french)
    assert published(french) == [THE, POLITE_FRENCH]


def test_a_sheet_ties_a_translation_to_the_original_and_to_no_third_language(empty, client_of):
    sheet = f"id,English,French,German\ntea,Tea or coffee?,{THE},Tee oder Kaffee?\n"
    Preview(client_of(empty.owner), sheet, "fr.csv", deck=empty.slug).accept()
    publish(empty)
    CardRuling.objects.create(key=Side("Tee oder Kaffee?").key, action="down")
    assert published(empty) == [THE]


def test_a_paired_card_can_be_confirmed_once_the_original_of_its_back_is_ordinary_again(
    original, french, hide, revise, moderator
):
    pairing.pair(deck=french, uids=["tea", "who"], adult=True)
    publish(french)
    publishing.set_visibility(deck=french, by=moderator, visibility=Visibility.PUBLIC)
    hide("author")
    assert translate(french, TEA, THE, was=THE)
    assert published(french) == []

    revise(original, [TEA, RUDE])
    assert translate(french, TEA, THE, was=THE)
    assert published(french) == [THE, RUDE_FRENCH]
    assert Listing.objects.values_list("cards", "black").get(deck=french) == (1, 0)


@pytest.mark.parametrize("how", ["author", "blacken"])
def test_a_black_wording_stays_black_once_both_are_reworded(original, french, hide, revise, how):
    hide(how)
    revise(original, [TEA, POLITE])
    assert translate(french, POLITE, POLITE_FRENCH, was=RUDE_FRENCH)

    assert (published(french), published(french, adult=True)) == ([THE], [THE, RUDE_FRENCH])
    first = french.latest
    publish(french)
    assert published(french) == [THE, POLITE_FRENCH]
    assert [card.standard for card in access.version_cards(first)] == [THE]


@pytest.mark.parametrize("how", RULINGS)
def test_a_late_ruling_reaches_the_earlier_translation_until_it_is_undone(
    original, french, hide, revise, undo, client_of, how
):
    revise(original, [TEA, POLITE])
    assert translate(french, POLITE, POLITE_FRENCH, was=RUDE_FRENCH)
    decision = hide(how)

    assert published(french) == [THE]
    assert [card.standard for card in access.playtest_cards(french)] == [THE, POLITE_FRENCH]
    assert "Appeal against this" in client_of(french.owner).get(f"/decks/{french.slug}/standing/").text
    assert french.owner.notices.filter(message__contains="moderator").count() == 1
    undo(decision)
    assert published(french) == [THE, RUDE_FRENCH]


def test_a_translator_can_confirm_that_a_wording_is_ordinary_again(original, french, hide, revise):
    hide("author")
    revise(original, [TEA, POLITE])
    assert published(french) == [THE]
    assert translate(french, POLITE, RUDE_FRENCH, was=RUDE_FRENCH)
    assert published(french) == [THE, RUDE_FRENCH]


def test_a_black_wording_that_was_never_published_stays_black_among_the_deleted_cards(original, empty, hide, revise):
    assert translate(empty, RUDE, RUDE_FRENCH)
    hide("author")
    revise(original, [TEA, POLITE])
    assert translate(empty, POLITE, POLITE_FRENCH, was=RUDE_FRENCH)
    assert [overwritten_text.deleted_cards(empty, adult=adult).count() for adult in (False, True)] == [0, 1]


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
@pytest.mark.parametrize("then", ["reworded", "deleted", "private"])
def test_a_sheet_from_before_a_card_was_hidden_brings_a_hidden_translation(
    original, empty, hide, revise, client_of, how, then
):
    translator = client_of(empty.owner)
    sheet = translator.get(f"/decks/{empty.slug}/translation/sheet/?format=csv").content.decode()
    hide(how)
    if then == "private":
        publishing.set_visibility(deck=original, by=original.owner, visibility=Visibility.PRIVATE)
    else:
        revise(original, [TEA, POLITE] if then == "reworded" else [TEA])
    filled = sheet.replace("coffee?,", f"coffee?,{THE}").replace("zounderkite?,", f"zounderkite?,{RUDE_FRENCH}")
    Preview(translator, filled, "fr.csv", deck=empty.slug).accept()
    publish(empty)
    assert published(empty) == [THE]


@pytest.mark.parametrize(("before", "after"), [("author", ""), ("", "author"), ("blacken", ""), ("", "card_down")])
def test_a_translation_that_becomes_another_cards_back_is_hidden_with_its_original(french, hide, before, after):
    if before:
        hide(before)
    assert pairing.pair(deck=french, uids=["tea", "who"], adult=True) == 1
    publish(french)
    if after:
        hide(after)
    assert published(french) == []


@pytest.mark.parametrize("how", RULINGS)
def test_a_ruling_reaches_the_copies_of_a_translation(french, stranger, hide, how):
    fork = copying.fork(version=french.latest, by=stranger, adult=False)
    publish(fork)
    cards = access.pack_of(fork.latest).cards
    second = copying.add_cards(source=fork.latest, cards=cards, into=None, by=french.owner).deck
    publish(second)
    hide(how)
    assert (published(fork), published(second)) == ([THE], [THE])
    assert access.SideRulings([second.pk], []).is_down(second.pk, Side(RUDE_FRENCH).key) == (how == "card_down")


@pytest.mark.parametrize("how", ["author", "blacken"])
def test_the_inbox_and_a_report_hide_a_translation_of_a_black_card(
    french, stranger, make_user, report, hide, client_of, how
):
    CoAuthor.objects.create(deck=french, user=stranger, accepted_at=timezone.now())
    old = Card(Side(RUDE_FRENCH), id="who")
    suggestions.suggest(deck=french, card=Card(Side(RUDE_FRENCH, ("Toi", "Moi")), id="who"), sender=None, rewords=old)
    case, moderator = report(deck=french.slug, card="who"), client_of(make_user("young", is_moderator=True))

    def shown():
        pages = client_of(stranger).get(f"/decks/{french.slug}/inbox/"), moderator.get(case.get_absolute_url())
        return ["benêt" in page.text for page in pages]

    assert shown() == [True, True]
    hide(how)
    assert shown() == [False, False]


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_a_suggestion_stays_hidden_once_its_card_is_translated_afresh(
    original, french, stranger, hide, revise, client_of, how
):
    CoAuthor.objects.create(deck=french, user=stranger, accepted_at=timezone.now())
    old, new = Card(Side(RUDE_FRENCH), id="who"), Card(Side("Qui est un nigaud ?"), id="who")
    suggestions.suggest(deck=french, card=new, sender=None, rewords=old)
    co_author, inbox = client_of(stranger), f"/decks/{french.slug}/inbox/"
    assert "nigaud" in co_author.get(inbox).text

    hide(how)
    revise(original, [TEA, POLITE])
    card_edits.delete(deck=french, uids=["who"], adult=True)
    assert translate(french, POLITE, POLITE_FRENCH)
    assert "nigaud" not in co_author.get(inbox).text


def restore_as_new_card(deck):
    """Deletes the rude card, and restores its one earlier wording."""
    deck.refresh_from_db()
    card_edits.delete(deck=deck, uids=["who"], adult=True)
    wording = overwritten_text.deleted_cards(deck, adult=True).get(wording_of="who")
    assert card_edits.undelete(deck=deck, uids=[wording.uid], adult=True) == 1
    publish(deck)


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_an_earlier_wording_that_becomes_a_card_is_hidden_with_its_original(empty, hide, how):
    assert translate(empty, RUDE, RUDE_FRENCH)
    assert translate(empty, RUDE, "Qui est un nigaud ?", was=RUDE_FRENCH)
    restore_as_new_card(empty)
    assert published(empty) == [RUDE_FRENCH]
    hide(how)
    assert published(empty) == []


def test_an_earlier_wording_that_becomes_a_card_is_spared_by_a_ruling_on_a_later_original(original, empty, revise):
    assert translate(empty, RUDE, RUDE_FRENCH)
    revise(original, [TEA, POLITE])
    assert translate(empty, POLITE, POLITE_FRENCH, was=RUDE_FRENCH)
    restore_as_new_card(empty)
    CardRuling.objects.create(key=POLITE.standard.key, action="down")
    assert published(empty) == [RUDE_FRENCH]


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_a_translation_that_is_put_back_without_ids_is_hidden_with_its_original(french, hide, revise, how):
    revise(french, [Card(Side(THE)), Card(Side(RUDE_FRENCH))])
    assert published(french) == [THE, RUDE_FRENCH]
    hide(how)
    assert published(french) == [THE]


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_a_card_that_is_added_under_its_originals_id_is_hidden_with_it(empty, hide, how):
    for card in (Card(Side(THE), id="tea"), Card(Side(RUDE_FRENCH), id="who")):
        single_cards.add(deck=empty, card=card, adult=True)
    hide(how)
    publish(empty)
    assert published(empty) == [THE]


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_a_translation_from_a_page_that_was_left_open_is_hidden_with_what_that_showed(
    original, empty, hide, revise, how
):
    hide(how)
    revise(original, [TEA, POLITE])
    assert translate(empty, RUDE, RUDE_FRENCH)
    publish(empty)
    assert published(empty) == []
    card_edits.delete(deck=empty, uids=["who"], adult=True)
    assert translate(empty, POLITE, POLITE_FRENCH)
    publish(empty)
    assert published(empty) == [POLITE_FRENCH]


def translate_into_german(deck, user):
    german = translating.start(original=deck, language="de", title="Unterwegs", by=user)
    assert translate(german, Card(Side(THE), id="tea"), "Tee oder Kaffee?")
    assert translate(german, Card(Side(RUDE_FRENCH), id="who"), "Wer ist ein Trottel?")
    publish(german)
    return german


@pytest.mark.parametrize("how", ["author", "blacken"])
def test_a_card_that_is_black_through_a_deleted_original_has_a_black_translation(original, french, hide, how):
    hide(how)
    authoring.destroy_deck(deck=original)
    french.refresh_from_db()
    assert published(translate_into_german(french, french.owner)) == ["Tee oder Kaffee?"]


@pytest.mark.parametrize("how", RULINGS)
def test_a_ruling_reaches_the_translation_of_a_copied_translation(french, stranger, hide, how):
    fork = copying.fork(version=french.latest, by=stranger, adult=False)
    publish(fork)
    german = translate_into_german(fork, french.owner)
    hide(how)
    assert published(german) == ["Tee oder Kaffee?"]


def test_a_translation_with_one_side_is_hidden_with_either_side_of_its_original(original, empty, revise, stranger):
    who = Card(Side("Who?"), RUDE.standard, id="who")
    revise(original, [TEA, who])
    assert translate(empty, TEA, THE)
    assert translate(empty, who, RUDE_FRENCH)
    publish(empty)
    fork = copying.fork(version=empty.latest, by=stranger, adult=False)
    publish(fork)
    CardRuling.objects.create(key=RUDE.standard.key, action="down")
    assert (published(empty), published(fork)) == ([THE], [THE])


@pytest.mark.parametrize("ordinary_again", [False, True])
def test_the_tab_counts_a_row_that_only_an_adult_sees(original, french, hide, revise, client_of, ordinary_again):
    hide("author")
    if ordinary_again:
        revise(original, [TEA, RUDE])
    french.owner.is_adult = False
    french.owner.save()
    assert (
        "1 black card, for adults, is hidden." in client_of(french.owner).get(f"/decks/{french.slug}/translation/").text
    )


def put_back(deck, revise, *, without=()):
    deck.refresh_from_db()
    revise(deck, [row.as_card() for row in access.working_cards(deck, adult=True) if row.uid not in without])


@pytest.mark.parametrize("how", WAYS_TO_HIDE)
def test_text_deleted_from_the_wrong_row_does_not_hide_the_right_one(empty, hide, revise, how):
    assert translate(empty, RUDE, THE)
    card_edits.delete(deck=empty, uids=["who"], adult=True)
    assert translate(empty, TEA, THE)
    hide(how)
    put_back(empty, revise)
    assert published(empty) == [THE]


@pytest.mark.parametrize("deleted_first", [True, False])
def test_removing_a_hidden_translation_spares_a_card_with_the_same_side(original, empty, hide, revise, deleted_first):
    assert translate(empty, RUDE, THE)
    assert translate(empty, TEA, THE)
    hide("blacken")
    if deleted_first:
        card_edits.delete(deck=empty, uids=["who"], adult=True)
    put_back(empty, revise, without=["who"])
    assert published(empty) == [THE]


@pytest.mark.parametrize("how", RULINGS)
def test_a_deleted_translation_that_comes_back_under_a_new_id_is_hidden(french, hide, revise, how):
    card_edits.delete(deck=french, uids=["who"], adult=True)
    revise(french, [Card(Side(THE), id="tea"), Card(Side(RUDE_FRENCH), id="new")])
    hide(how)
    assert published(french) == [THE]


def test_a_card_added_while_its_black_original_is_down_stays_black_when_that_is_undone(empty, hide, undo):
    decision = hide("card_down")
    hide("author")
    for card in (Card(Side(THE), id="tea"), Card(Side(RUDE_FRENCH), id="who")):
        single_cards.add(deck=empty, card=card, adult=True)
    publish(empty)
    undo(decision)
    assert published(empty) == [THE]
    assert published(empty, adult=True) == [THE, RUDE_FRENCH]


def test_a_save_from_a_page_left_open_ties_only_the_side_that_it_wrote(original, empty, hide, revise):
    old, new = (replace(card, extended=Side("Why?")) for card in (RUDE, POLITE))
    revise(original, [TEA, old])
    assert translate(empty, old, RUDE_FRENCH)
    assert translate(empty, old, "Pourquoi", side="extended")
    revise(original, [TEA, new])
    assert translate(empty, new, POLITE_FRENCH, was=RUDE_FRENCH)
    hide("card_down")
    assert translate(empty, old, "Pourquoi ?", was="Pourquoi", side="extended")
    publish(empty)
    assert published(empty) == [POLITE_FRENCH, "Pourquoi ?"]


@pytest.mark.parametrize("marks", [(True, False), (False, True), (False, True, False)])
def test_a_save_from_a_page_left_open_is_black_if_its_wording_last_was(original, empty, revise, marks):
    for black in marks:
        revise(original, [TEA, replace(POLITE, adult=black)])
    revise(original, [TEA, Card(Side("Who is next?"), id="who")])
    assert translate(empty, POLITE, POLITE_FRENCH)
    publish(empty)
    assert published(empty) == ([] if marks[-1] else [POLITE_FRENCH])


def test_a_restored_wording_goes_down_with_an_original_that_is_itself_a_translation(french, stranger):
    fork, rude = copying.fork(version=french.latest, by=stranger, adult=False), Card(Side(RUDE_FRENCH), id="who")
    publish(fork)
    german = translating.start(original=fork, language="de", title="Unterwegs", by=french.owner)
    assert translate(german, rude, "Wer ist ein Trottel?")
    assert translate(german, rude, "Wer ist ein Depp?", was="Wer ist ein Trottel?")
    restore_as_new_card(german)
    assert published(german) == ["Wer ist ein Trottel?"]
    CardRuling.objects.create(key=rude.standard.key, action="down")
    assert published(german) == []


def test_a_card_added_while_its_original_is_down_keeps_the_mark_that_the_original_inherited(original, french, hide):
    hide("author")
    authoring.destroy_deck(deck=original)
    french.refresh_from_db()
    german = translating.start(original=french, language="de", title="Unterwegs", by=french.owner)
    ruling = CardRuling.objects.create(key=Side(RUDE_FRENCH).key, action="down")
    for card in (Card(Side("Tee?"), id="tea"), Card(Side("Trottel?"), id="who")):
        single_cards.add(deck=german, card=card, adult=True)
    publish(german)
    ruling.delete()
    assert published(german) == ["Tee?"]


def test_what_is_cached_of_a_draft_follows_its_originals_black_mark_at_once(french, hide):
    api, path = ApiClient.of(french.owner), f"decks/{french.slug}"

    def read():
        french.refresh_from_db()
        return {
            "tags": tagging.counts(french, adult=False).tags,
            "health": checks.deck_health(french, adult=False) == checks.compute_health(french, False),
            "exported": len(api.get(f"{path}/export.json?version=draft").json()["cards"]),
        }

    tagging.add(deck=french, uids=["who"], tags=["rude"], adult=True)
    assert read() == {"tags": {"rude": 1}, "health": True, "exported": 2}
    tag = api.get(f"{path}/draft/?adult=exclude")["ETag"]
    hide("author")
    assert read() == {"tags": {}, "health": True, "exported": 1}
    assert api.get(f"{path}/draft/?adult=exclude")["ETag"] != tag


def test_the_hints_on_a_draft_follow_its_originals_black_mark_at_once(empty, hide, client_of):
    assert translate(empty, RUDE, "Qui dort nu ?")
    empty.owner.is_adult = False
    empty.owner.save()
    translator, standing = client_of(empty.owner), f"/decks/{empty.slug}/standing/"
    assert "Qui dort nu" in translator.get(standing).text
    hide("author")
    assert "Qui dort nu" not in translator.get(standing).text


def test_a_sheet_with_an_earlier_wording_keeps_the_mark_that_the_original_inherited(original, french, hide, client_of):
    hide("author")
    authoring.destroy_deck(deck=original)
    french.refresh_from_db()
    german = translating.start(original=french, language="de", title="Unterwegs", by=french.owner)
    card_edits.delete(deck=french, uids=["who"], adult=True)
    publish(french)
    sheet = f"id,French,German\ntea,{THE},Tee?\nwho,{RUDE_FRENCH},Trottel?\n"
    Preview(client_of(french.owner), sheet, "de.csv", deck=german.slug).accept()
    publish(german)
    assert published(german) == ["Tee?"]
