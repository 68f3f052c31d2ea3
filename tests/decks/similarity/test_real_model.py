"""Comparing by meaning, with the default model."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import tokens
from bench import meanings
from decks.collaboration import suggestions
from decks.drafts import authoring
from decks.models.similarity import Embedding, SimilarPair
from decks.similarity import model_files, pairs, upkeep
from tests.support.deck_editing import card, deck_url, page_text, save, select
from tests.support.import_page import Preview
from tests.support.server import parlour
from tests.support.similarity import real_model

pytestmark = pytest.mark.slow

BEEN, VISITED = "How many countries have you been to?", "How many countries have you visited?"
OTHERS = [
    "What is your favourite book?",
    "What is your favourite boat?",
    "What is the best advice you have been given?",
    "What is the worst advice you have been given?",
    "Would you pick 🍕?",
]


@pytest.fixture
def model(settings):
    settings.PARLOUR_MODEL = real_model()
    return model_files.installed()


@pytest.fixture
def duplicates(client, owner):
    headers = {"Authorization": f"Bearer {tokens.issue(user=owner, name='test', writes=False)[1]}"}
    return lambda deck: client.get(f"/api/v1/decks/{deck.slug}/draft/duplicates/", headers=headers).json()


def test_rewordings_are_grouped_and_an_edit_embeds_one_card(model, make_deck, duplicates, run_jobs, author):
    deck = make_deck([card("a", BEEN), card("b", VISITED), *(card(f"n{at}", text) for at, text in enumerate(OTHERS))])
    assert duplicates(deck)["state"] == "working"
    assert select(author.get(deck_url("tidy", deck)), "progress")
    run_jobs()
    assert duplicates(deck) == {"state": "ready", "by": "meaning", "groups": [["a", "b"]]}
    before = set(Embedding.objects.values_list("pk", flat=True))
    save(author, deck, "c", standard="What's your favorite book?")
    assert duplicates(deck)["state"] == "working"
    run_jobs()
    assert sorted(duplicates(deck)["groups"]) == [["a", "b"], ["n0", "c"]]
    assert Embedding.objects.exclude(pk__in=before).count() == 1


def test_what_the_model_cannot_read_is_compared_by_spelling(model, make_deck, duplicates, run_jobs):
    french = make_deck(
        [card("a", "Quel est ton plat préféré ?"), card("b", "Quel est ton plat prefere")], language="fr"
    )
    assert duplicates(french) == {"state": "ready", "by": "spelling", "groups": [["a", "b"]]}
    mislabelled = make_deck(
        [card("a", "好きな寿司は？"), card("b", "好きな映画は？"), card("c", "🍕?"), card("d", "🐙?")]
    )
    duplicates(mislabelled)
    run_jobs()
    assert duplicates(mislabelled) == {"state": "ready", "by": "meaning", "groups": []}


def test_old_decks_are_embedded_when_a_model_comes_and_swept_when_they_go(make_deck, settings, run_jobs):
    deck = make_deck([card("a", BEEN), card("b", VISITED)])
    Embedding.objects.create(model="another", key="k", compared=True)
    settings.PARLOUR_MODEL = real_model()
    upkeep.schedule()
    run_jobs()
    Embedding.objects.update(made_at=timezone.now() - timedelta(days=1))
    upkeep.delete_unused()
    assert (Embedding.objects.count(), SimilarPair.objects.count()) == (2, 1)
    deck.binned_at = timezone.now()
    deck.save(update_fields=["binned_at"])
    authoring.destroy_deck(deck=deck)
    upkeep.delete_unused()
    assert (Embedding.objects.count(), SimilarPair.objects.count()) == (0, 0)


def test_the_preview_and_the_inbox_point_out_other_words(model, make_deck, author, stranger, run_jobs):
    deck = make_deck([card("a", BEEN)])
    preview = Preview(author, f"Who cuts your hair?\n{VISITED}", deck=deck.slug)
    assert "without waiting" in preview.text
    run_jobs()
    assert page_text(preview.send().response, ".incoming > :first-child q") == BEEN
    suggestions.suggest(deck=deck, card=card("new", "How many countries have you travelled to?"), sender=stranger)
    assert select(author.get(deck_url("inbox", deck)), "progress")
    run_jobs()
    assert page_text(author.get(deck_url("inbox", deck)), ".in-other-words q") == BEEN


def test_more_like_a_tag_goes_by_subject(model, make_deck, author, run_jobs):
    food = [card("a", "Which pizza topping is best?", tags=["food"]), card("b", "What do you cook?", tags=["food"])]
    deck = make_deck([*food, card("c", "Which planet is best?"), card("d", "Your last meal?")])
    author.get(url := deck_url("more_like_this", deck, "tag=food"))
    run_jobs()
    assert select(author.get(url), ".question")[0].text == "Your last meal?"


def test_meaning_finds_three_times_what_spelling_does_on_held_out_pairs(model):
    labelled = meanings.labelled("held_out")
    found = meanings.found_by_meaning(labelled, meanings.cosines(model, labelled), pairs.LIKELY)
    assert len(labelled) >= 200
    assert sum(found) >= 0.8 * len(found)
    assert sum(found) >= 3 * sum(meanings.found_by_spelling(labelled))


def test_the_command_says_where_the_model_is_or_what_is_missing(tmp_path):
    def run(name):
        return parlour("model", env={"PARLOUR_DATA": str(tmp_path), "PARLOUR_MODEL": name}, check=False)

    assert real_model() in run(real_model()).stdout
    assert "needs a tokenizer.json" in run(str(tmp_path)).stderr
