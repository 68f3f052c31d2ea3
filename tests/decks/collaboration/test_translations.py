from dataclasses import replace

import pytest
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from decks import access, publishing
from decks.collaboration import side_by_side, translating
from decks.core import translated_cards
from decks.drafts import authoring, card_edits
from decks.errors import Refused
from decks.library import browse, translations
from decks.models import Visibility
from decks.models.moderation import CardRuling, Review
from decks.models.uploads import Upload
from decks.moderation import review
from decks.pack import Card, Kind, License, Pack, Side
from decks.transfer import upload_import, uploads

pytestmark = pytest.mark.django_db

TEA = Card(Side("Tea or coffee?", ("Tea", "Coffee")), Side("Your first job?"), id="tea")
PET = Card(Side("Your dream pet?"), id="pet")
THE = Card(Side("Thé ou café ?", ("Thé", "Café")), Side("Ton premier boulot ?"), id="tea")
ANIMAL = Card(Side("L’animal de tes rêves ?"), id="pet")


def shared(owner, cards, language="en", license=License.BY):
    pack = Pack(f"Deck {language}", Kind.PERSONAL, cards, language, license=license)
    deck = authoring.create_deck(owner=owner, pack=pack)
    publishing.publish(deck=deck, by=owner, visibility=Visibility.LINK)
    return deck


@pytest.fixture
def pair():
    owner = User.objects.create(username="author")
    original, french = shared(owner, (TEA, PET)), shared(owner, (THE, ANIMAL), "fr")
    translating.link(deck=french, original=original, by=owner)
    return original, french


def french_texts(original, **options):
    found = translations.current_sides(AnonymousUser(), original.latest, **options)
    return {sides["fr"].side.text for sides in found.values()}


def test_a_translation_is_current_until_its_original_is_reworded(pair):
    original, _french = pair
    assert french_texts(original) == {"Thé ou café ?", "Ton premier boulot ?", "L’animal de tes rêves ?"}
    authoring.merge_cards(deck=original, cards=[replace(TEA, extended=Side("Your worst job?"))])
    publishing.publish(deck=original, by=original.owner)
    assert french_texts(original) == {"L’animal de tes rêves ?"}


@pytest.mark.parametrize("how", ["marked", "black", "down"])
def test_what_hides_a_card_hides_its_translation_even_once_the_original_is_gone(pair, how):
    original, french = pair
    stamp = access.version_stamp(french.latest)
    if how == "marked":
        card_edits.set_black(deck=original, uids=["pet"], black=True, adult=True)
    else:
        CardRuling.objects.create(key=PET.standard.key, action=how)
    rulings = access.SideRulings([french.pk], [])
    assert (rulings.is_down if how == "down" else rulings.is_black)(french.pk, ANIMAL.standard.key)
    authoring.destroy_deck(deck=original)
    assert [card.uid for card in access.version_cards(french.latest)] == ["tea"]
    assert [card.uid for card in access.playtest_cards(french)] == ["tea"]
    assert access.version_cards(french.latest, adult=True).count() == (1 if how == "down" else 2)
    assert access.version_stamp(french.latest) != stamp


def listed(deck):
    version = publishing.publish(deck=deck, by=deck.owner, visibility=Visibility.PUBLIC)
    approve(version)
    deck.refresh_from_db()
    return deck


def approve(version):
    moderator = User.objects.get_or_create(username="moderator", is_moderator=True, is_adult=True)[0]
    review.approve(review=Review.objects.get(version=version), by=moderator)


def states(deck):
    source = side_by_side.source_for(deck, deck.owner)
    return {uid: pair.state for uid, pair in side_by_side.pairs(deck, source, deck.owner, adult=False).items()}


def type_in(deck, original, **texts):
    edit = card_edits.Edit(original.id, texts | {"original": translated_cards.wording(original)})
    [(result, pair)] = side_by_side.save(deck=deck, edits=[edit], by=deck.owner, adult=False)
    assert result.saved
    return pair


@pytest.fixture
def by_stranger():
    original = listed(shared(User.objects.create(username="author"), (TEA, PET), license=License.BY_SA))
    french = translating.start(original=original, language="fr", title="Thé", by=User.objects.create(username="zoe"))
    type_in(french, PET, standard=ANIMAL.standard.text)
    return original, french


def test_a_translation_keeps_the_licence_credits_the_authors_and_is_started_once(by_stranger):
    original, french = by_stranger
    assert (french.license, french.borrowed_license, french.credits) == (License.BY_SA, License.BY_SA, ["author"])
    assert translating.start(original=original, language="fr", title="", by=french.owner) == french
    reserved = shared(original.owner, (PET,), license=License.RESERVED)
    with pytest.raises(Refused, match="reserve all rights"):
        translating.start(original=reserved, language="fr", title="", by=french.owner)


@pytest.mark.slow
def test_a_translator_is_told_once_of_a_change_and_only_after_its_review(by_stranger, run_jobs):
    original, french = by_stranger
    assert type_in(french, TEA, standard="Thé ?").state == "unfinished"
    reworded = replace(PET, standard=Side("Your dream house?"))
    authoring.replace_draft(deck=original, pack=original.as_pack((reworded, Card(Side("New?"), id="new"))))
    version = publishing.publish(deck=original, by=original.owner)
    run_jobs()
    assert states(french) == {"tea": "unfinished", "pet": "current"}
    assert not french.owner.notices.exists()

    approve(version)
    run_jobs()
    approve(publishing.publish(deck=original, by=original.owner))
    run_jobs()
    assert french.owner.notices.count() == 1
    assert states(french) == {"pet": "changed", "new": "missing", "tea": "removed"}
    assert type_in(french, PET).state == "changed"  # from a page that showed the earlier wording
    assert type_in(french, reworded).state == "current"


def test_a_published_translation_stays_stale_until_its_correction_is_published(pair):
    original, french = pair
    reworded = replace(PET, standard=Side("Your dream house?"))
    authoring.merge_cards(deck=original, cards=[reworded])
    publishing.publish(deck=original, by=original.owner)
    authoring.merge_cards(deck=french, cards=[replace(ANIMAL, standard=Side("Ta maison ?"))])
    type_in(french, reworded)
    assert french_texts(original) == {"Thé ou café ?", "Ton premier boulot ?"}
    publishing.publish(deck=french, by=french.owner)
    assert "Ta maison ?" in french_texts(original)


@pytest.mark.slow
def test_the_library_shows_an_offered_translation_as_a_language_of_its_original(by_stranger, client):
    original, french = by_stranger
    listed(french)

    def tiles(own, **options):
        return [(tile.deck, tile.languages) for tile in browse.library_page(own, **options).tiles]

    assert original.owner.notices.filter(url__endswith="/translations/").count() == 1
    assert tiles("en", language="any") == [(original, 1), (french, 1)]
    assert french.slug not in client.get(original.get_absolute_url()).text
    translating.set_offered(original=original, deck=french, offered=True)
    assert tiles("en", language="any") == [(original, 2)]
    assert tiles("fr", language="any", sort="liked") == tiles("en", query="animal") == [(french, 2)]
    assert not browse.library_page("en").other_languages
    assert french.slug in client.get(original.get_absolute_url()).text
    decks = {deck["id"]: deck for deck in client.get("/api/v1/decks/").json()["results"]}
    assert decks[french.slug]["translation_of"] == original.slug
    assert decks[original.slug]["translations"] == [{"id": french.slug, "language": "fr", "title": "Thé"}]


def test_a_translation_never_gives_away_a_link(client):
    original = shared(User.objects.create(username="author"), (TEA, PET))
    french = translating.start(original=original, language="fr", title="", by=User.objects.create(username="zoe"))
    type_in(french, PET, standard="Animal ?")
    listed(french)
    assert original.slug not in client.get(french.get_absolute_url()).text
    assert client.get(f"/api/v1/decks/{french.slug}/").json()["translation_of"] is None
    publishing.replace_link(deck=original)
    with pytest.raises(Refused, match="not shared with you"):
        states(french)


def test_a_card_that_is_written_some_other_way_is_still_black_with_its_original(by_stranger):
    original, french = by_stranger
    card_edits.set_black(deck=original, uids=["tea"], black=True, adult=True)
    authoring.merge_cards(deck=french, cards=[THE])
    version = publishing.publish(deck=french, by=french.owner)
    assert [card.uid for card in access.version_cards(version)] == ["pet"]


def test_a_translation_takes_its_originals_range():
    owner, card = User.objects.create(username="author"), Card(Side("How many socks?", range=(2, 40)), id="socks")
    original = authoring.create_deck(owner=owner, pack=Pack("Socks", Kind.NUMBER, (card,)))
    french = translating.start(original=original, language="fr", title="", by=owner)
    assert type_in(french, card, standard="Combien de chaussettes ?").card.standard.range == (2, 40)


def test_the_page_works_as_a_plain_form_and_overwrites_nobody(by_stranger, client):
    _original, french = by_stranger
    client.force_login(french.owner)
    address = f"/decks/{french.slug}/translation/"
    seen = {f"{row.pair.uid}:seen": row.seen for row in client.get(address).context["rows"]}
    assert client.post(address, seen | {"pet:standard": "Premier ?"}).status_code == 302
    late = client.post(address, seen | {"pet:standard": "Second ?"}).text
    assert "somebody changed this to “Premier ?”" in late
    assert ">Second ?</textarea>" in late


def import_file(user, data, deck=None):
    upload = Upload.objects.create(user=user, name="list.csv", data=data.encode(), deck=deck)
    upload_import.run(upload=upload, reading=uploads.read(upload))


@pytest.mark.slow
def test_a_file_in_two_languages_imports_as_a_deck_and_its_translation():
    owner = User.objects.create(username="author")
    import_file(owner, "English,French\nYour dream pet?,Ton animal ?\nYour first job?,")
    original, french = owner.decks.order_by("pk")
    assert (original.language, french.language, french.translation.original) == ("en", "fr", original)
    assert list(states(french).values()) == ["current", "missing"]
    assert translations.current_sides(owner, original.latest)[PET.standard.key]["fr"].side.text == "Ton animal ?"


@pytest.mark.slow
def test_a_sheet_clears_a_mark_only_if_it_shows_the_originals_present_wording(pair, client):
    original, french = pair
    client.force_login(french.owner)
    sheet = client.get(f"/decks/{french.slug}/translation/sheet/?format=csv").content.decode()
    authoring.merge_cards(deck=original, cards=[replace(PET, standard=Side("Your dream house?"))])
    publishing.publish(deck=original, by=original.owner)
    import_file(french.owner, sheet.replace("boulot", "travail").replace("tes rêves", "vos rêves"), french)
    french.refresh_from_db()
    assert states(french) == {"tea": "current", "pet": "changed"}
    import_file(french.owner, "en,fr\nYour dream house?,Ta maison ?", french)
    assert states(french) == {"tea": "current", "pet": "current"}
    texts = [card.sides[-1].text for card in authoring.draft_as_pack(french).cards]
    assert texts == ["Ton premier travail ?", "Ta maison ?"]


@pytest.mark.slow
def test_a_sheet_undoes_no_edit_made_after_it_was_downloaded(pair, client):
    _original, french = pair
    client.force_login(french.owner)
    sheet = client.get(f"/decks/{french.slug}/translation/sheet/?format=csv").content.decode()
    authoring.merge_cards(deck=french, cards=[replace(ANIMAL, standard=Side("Ton animal idéal ?"))])
    import_file(french.owner, sheet.replace("boulot", "travail"), french)
    texts = [card.sides[-1].text for card in authoring.draft_as_pack(french).cards]
    assert texts == ["Ton premier travail ?", "Ton animal idéal ?"]


@pytest.mark.slow
def test_a_sheets_new_cards_are_current_as_soon_as_they_are_there(pair):
    original, french = pair
    authoring.merge_cards(deck=original, cards=[Card(Side("Your best day?"), id="day")])
    publishing.publish(deck=original, by=original.owner)
    import_file(french.owner, "id,standard_en,standard_fr\nday,Your best day?,Ton meilleur jour ?", french)
    assert states(french)["day"] == "current"


def test_a_translations_sides_cannot_be_swapped(pair):
    with pytest.raises(Refused, match="order of its original"):
        card_edits.swap_sides(deck=pair[1], uids=["tea"], adult=False)
