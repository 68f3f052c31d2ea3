"""Following a source: a fork's Source tab, and pulling into a copy that has been edited."""

from dataclasses import replace

import pytest

from decks import access, publishing
from decks.collaboration import coauthors, copying
from decks.core.source_changes import Comparison
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck, Visibility
from decks.models.following import Following
from decks.moderation import decisions, reporting
from decks.pack import Kind, License, Pack
from decks.transfer import pulling
from tests.support.deck_editing import card, cards_in, deck_url, form_data, ids, page_text, select, texts

A, B, C = card("a"), card("b"), card("c")


@pytest.fixture
def source(make_deck):
    return make_deck([A, B, C], license=License.BY)


@pytest.fixture
def fork(source, stranger):
    return copying.fork(version=source.latest, by=stranger, adult=False)


@pytest.fixture
def forker(as_user, stranger):
    return as_user(stranger)


def release(deck, *cards, **details):
    deck.refresh_from_db()
    authoring.replace_draft(deck=deck, pack=replace(deck.as_pack(cards), **details))
    publishing.publish(deck=deck, by=deck.owner)


def edit(deck, *cards, delete=()):
    authoring.merge_cards(deck=deck, cards=cards, delete=delete)


def tab(client, deck, query=""):
    return client.get(deck_url("source", deck, query))


def form_for(page, label, row=""):
    """Returns what the button with this label posts, in the row that has this text."""
    rows = [each for each in select(page, "main li" if row else "main") if row in each.text_content()]
    button = next(each for each in rows[0].cssselect("button") if label in each.text_content())
    once = {each.name: each.value for each in select(page, "[name=once]")}
    return once | {button.get("name"): button.get("value")}


def press(client, deck, label, row="", page=None):
    return client.post(deck_url("source", deck), form_for(page or tab(client, deck), label, row), follow=True)


def test_a_black_rewording_is_black_even_after_the_mark_itself_was_skipped(source, fork, forker, stranger):
    stranger.is_adult = True
    stranger.save()
    release(source, card("a", "Rude?", adult=True), B, C)
    press(forker, fork, "Skip", "Rude?")
    release(source, card("a", "Ruder?", adult=True), B, C)

    assert not Comparison(fork, stranger, adult=False).changes
    [change] = Comparison(fork, stranger, adult=True).changes
    assert change.diff.new == card("a", "Ruder?", adult=True)


def test_every_kind_of_change_is_taken_and_can_be_undone(source, fork, forker, stranger):
    stranger.is_adult = True
    stranger.save()
    new = (card("a", "Reworded?", adult=True), card("b", tags=("food",), source="Gran"), card("d"))
    release(source, *new)
    form = form_for(tab(forker, fork), "Take all")
    forker.post(deck_url("source", fork), form, follow=True)
    again = forker.post(deck_url("source", fork), form, follow=True)
    assert (cards_in(fork), "No change is waiting" in page_text(again)) == (new, True)
    undone = press(forker, fork, "Undo", page=again)
    assert (cards_in(fork), "Their changes (4)" in page_text(undone)) == ((A, B, C), True)


@pytest.mark.slow
def test_a_skipped_change_is_not_offered_again_in_either_direction(source, fork, forker):
    release(source, card("a", "Reworded?"), B, card("d"))
    press(forker, fork, "Skip all")
    release(source, card("a", "Reworded?", tags=("new",)), B, card("d"))
    assert "Their changes (1) Yours to offer (0)" in page_text(tab(forker, fork))
    press(forker, fork, "Take theirs", row="Question a")
    assert cards_in(fork) == (card("a", tags=("new",)), B, C)


@pytest.mark.slow
def test_a_card_changed_on_both_sides_is_a_choice(source, fork, forker):
    edit(fork, card("a", "Mine?"), card("b", "Mine too?"), delete=["c"])
    release(source, card("a", "Theirs?"), card("c", "Back?"), card("d"))
    press(forker, fork, "needs no choice")
    assert texts(fork) == ["Mine?", "Mine too?", "Question d?"]
    press(forker, fork, "Keep mine", row="Mine too")
    press(forker, fork, "Take theirs", row="Theirs")
    assert "Their changes (1)" in page_text(tab(forker, fork))
    assert texts(fork) == ["Theirs?", "Mine too?", "Question d?"]


def test_an_old_page_takes_nothing_that_it_did_not_show(source, fork, forker):
    release(source, card("a", "Theirs?"), B, C)
    page = tab(forker, fork)
    edit(fork, card("a", "Typed meanwhile?"))
    assert "changed since" in page_text(press(forker, fork, "Take", row="Theirs", page=page))
    assert texts(fork)[0] == "Typed meanwhile?"


@pytest.mark.slow
def test_authors_are_told_once_and_a_coauthor_may_answer(source, fork, forker, stranger, make_user, as_user, run_jobs):
    helper = make_user("helper")
    coauthors.invite(deck=fork, name="helper", by=stranger)
    coauthors.accept(deck=fork, user=helper)
    for more in ([], [card("d")], [card("d"), card("e")]):
        release(source, A, B, C, *more)
        run_jobs()
    assert [user.notices.filter(url=deck_url("source", fork)).count() for user in (stranger, helper)] == [1, 1]
    assert "Its source has changed" in page_text(forker.get("/decks/mine/"))
    press(as_user(helper), fork, "Take all")
    assert (ids(fork), "Its source has changed" in page_text(forker.get("/decks/mine/"))) == ("abcde", False)


@pytest.mark.slow
def test_black_and_unreviewed_cards_are_neither_shown_nor_taken(source, fork, forker, moderator):
    publishing.set_visibility(deck=source, by=moderator, visibility=Visibility.PUBLIC)
    release(source, A, B, C, card("d", "Unreviewed?"))
    assert "No change is waiting" in page_text(tab(forker, fork))
    publishing.set_visibility(deck=source, by=moderator, visibility=Visibility.LINK)
    release(source, card("a", "Rude?", adult=True), B, C, card("d"), card("e"))
    assert "Rude" not in tab(forker, fork).text
    press(forker, fork, "Take all")
    assert (ids(fork), cards_in(fork)[0]) == ("abcde", A)


def test_a_card_that_is_taken_down_is_neither_taken_nor_offered(source, fork, forker, moderator):
    edit(fork, card("n", "Vile?"))
    release(source, card("a", "Vile?"), B, C)
    target = reporting.card_target(access.version_cards(source.latest).get(uid="a"), version=source.latest)
    case = reporting.file_report(target=target, ground="spam", source="one")
    decisions.take_down_card(case=case, by=moderator, reason="Vile.")
    assert "Their changes (0) Yours to offer (0)" in page_text(tab(forker, fork))


@pytest.mark.slow
@pytest.mark.parametrize(
    "withdraw",
    [
        lambda deck: authoring.destroy_deck(deck=deck),
        lambda deck: publishing.set_visibility(deck=deck, by=None, visibility=Visibility.PRIVATE),
        lambda deck: publishing.replace_link(deck=deck),
        lambda deck: Deck.objects.filter(pk=deck.pk).update(taken_down=True),
    ],
)
def test_a_source_that_is_withdrawn_shows_and_gives_nothing(source, fork, forker, withdraw):
    release(source, A, B, C, card("d", "Secret?"))
    page = tab(forker, fork)
    withdraw(source)
    after = press(forker, fork, "Take", row="Secret", page=page)
    assert ("Secret" in after.text, "no source that you can see" in after.text, ids(fork)) == (False, True, "abc")


def test_a_fork_made_through_a_new_link_follows_its_source(source, stranger, forker):
    publishing.replace_link(deck=source)
    fork = copying.fork(version=source.latest, by=stranger, adult=False)
    release(source, A, B)
    assert "Their changes (1)" in page_text(tab(forker, fork))


@pytest.mark.slow
def test_a_new_licence_binds_the_changes_made_under_it(source, fork, forker):
    release(source, A, B, C, card("d"))
    page = tab(forker, fork)
    for license, reason in [(License.RESERVED, "reserve all rights"), (License.BY_SA, "choose that licence")]:
        release(source, A, B, C, card("d"), license=license)
        assert (reason in page_text(press(forker, fork, "Take", "Question d", page)), ids(fork)) == (True, "abc")
    authoring.update_details(deck=fork, license=License.BY_SA)
    press(forker, fork, "Take", "Question d")
    assert (ids(fork), fork.borrowed_license) == ("abcd", License.BY_SA)


@pytest.mark.slow
def test_own_changes_are_offered_once_and_do_not_come_back(source, fork, forker, author):
    mine = (card("a", "Better?", tags=("food",)), card("n", source="Gran"))
    edit(fork, *mine, card("x", adult=True))
    page = tab(forker, fork, "show=ours")
    forker.post(deck_url("source", fork), {"offer": select(page, "[name=offer]")[0].get("value")})
    assert source.suggestions.count() == 1
    press(forker, fork, "Offer all", page=page)
    assert source.suggestions.count() == 2
    for _each in range(2):
        inbox = deck_url("inbox", source)
        author.post(inbox, form_data(author.get(inbox), "main li form", action="accept"))
    assert cards_in(source) == (mine[0], B, C, mine[1])
    publishing.publish(deck=source, by=source.owner)
    assert "Their changes (0) Yours to offer (0)" in page_text(tab(forker, fork))


def pull(owner, *cards, version=1, **options):
    pack = Pack("Far", Kind.PERSONAL, cards, version=version)
    return pulling.save_copy(owner=owner, source="https://parlour.example.org/decks/far/", pack=pack, **options)


@pytest.mark.slow
@pytest.mark.parametrize("has_record", [True, False])
def test_pulling_again_keeps_a_published_edit_and_lets_the_author_choose(owner, author, has_record):
    pull(owner, A)
    deck, _result = pull(owner, A, B, version=2)
    if not has_record:
        Following.objects.all().delete()
    release(deck, card("a", "Mine?"), B)
    assert pull(owner, A, B, version=2)[1] == pulling.PullResult.UNCHANGED
    theirs = (card("a", "Theirs?"), C)
    for _night in range(2):
        with pytest.raises(Refused, match="3 changes wait"):
            pull(owner, *theirs, version=3)
    assert (texts(deck), owner.notices.count()) == (["Mine?", "Question b?"], 1)
    press(author, deck, "need no choice")
    press(author, deck, "Keep mine", row="Mine")
    assert (pull(owner, *theirs, version=3)[1], texts(deck)) == (pulling.PullResult.UNCHANGED, ["Mine?", "Question c?"])


def test_an_edited_copy_is_not_called_up_to_date_when_its_sources_details_have_changed(owner):
    sent = Pack("Theirs", Kind.PERSONAL, (A,))
    deck, _result = pulling.save_copy(owner=owner, source="https://example.org/decks/a/", pack=sent)
    authoring.update_details(deck=deck, title="Mine")
    packs = (sent, replace(sent, description="New."))
    results = [pulling.save_copy(owner=owner, source=deck.source_url, pack=pack)[1] for pack in packs]
    assert results == [pulling.PullResult.UNCHANGED, pulling.PullResult.DETAILS_KEPT]


def test_a_copy_that_has_taken_everything_updates_by_itself_again(owner, author):
    deck, _result = pull(owner, A)
    edit(deck, card("a", "Mine?"))
    with pytest.raises(Refused):
        pull(owner, card("a", "Theirs?"))
    press(author, deck, "Take theirs", row="Theirs")
    assert (pull(owner, B)[1], ids(deck)) == (pulling.PullResult.UPDATED, "b")


def test_black_cards_that_a_pull_is_not_sent_are_neither_removed_nor_overwritten(owner):
    owner.is_adult = True
    owner.save()
    deck, _result = pull(owner, A, card("x", adult=True))
    edit(deck, card("x", "Mine?", adult=True))
    pull(owner, A, without_black=True)
    pull(owner, A, card("x", adult=True))
    assert texts(deck) == ["Question a?", "Mine?"]
