import json

import pytest

from accounts import personal_data
from decks.drafts import authoring
from decks.models.moderation import Case, CitedCard, Report
from decks.moderation import personal_data as moderation_personal_data
from decks.pack import Card, Side

pytestmark = pytest.mark.django_db

TEA = Card(Side("Tea or coffee?"), Side("Which mug is yours?"), id="tea")
BLACK = Card(Side("A question for adults?"), adult=True, id="black")


def test_a_guest_can_report_a_deck_a_card_and_an_author(make_deck, client, report, desk):
    deck = make_deck([TEA], visibility="public")
    for address, shown in [
        ({"deck": deck.slug}, "Road trip"),
        ({"deck": deck.slug, "card": "tea"}, TEA.extended.text),
        ({"author": "OWNER"}, "@owner"),
    ]:
        assert shown in client.get("/report/", address).text
        page = desk.get(report(text="Please look.", **address).get_absolute_url()).text
        assert shown in page
        assert "Please look." in page
    assert Case.objects.count() == 3


def test_reports_on_one_thing_are_grouped_and_each_person_counts_once(make_deck, report, client_of, stranger, desk):
    deck, insistent = make_deck([TEA]), client_of(stranger)
    report(deck=deck.slug, card="tea", by=insistent, text="First try.")
    report(deck=deck.slug, card="tea", by=insistent, text="Second try.")
    case = report(deck=deck.slug, card="tea")

    assert list(Case.objects.all()) == [case]
    assert sorted(case.reports.values_list("text", flat=True)) == ["", "Second try."]
    assert "Reported by 2 people" in desk.get("/moderate/").text


def test_reports_are_rate_limited_and_what_was_typed_is_kept(make_deck, report, client, settings, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_800_000_000)
    settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"reports": "2/hour"}
    deck = make_deck()
    report(deck=deck.slug), report(deck=deck.slug)

    answer = client.post(f"/report/?deck={deck.slug}", {"ground": "spam", "text": "My words."})

    assert (answer.status_code, answer["Retry-After"]) == (429, "3600")
    assert "My words." in answer.text
    assert Report.objects.count() == 2


def test_nobody_can_report_what_they_cannot_see(make_deck, client):
    hidden, shared = make_deck([TEA], visibility="private"), make_deck([BLACK])
    for address in [
        {"deck": hidden.slug},
        {"deck": shared.slug, "card": "black"},
        {"deck": shared.slug, "version": "9" * 30},
        {"deck": "a\0b"},
        {"author": "nobody"},
    ]:
        assert client.post("/report/", {"ground": "spam"}, query_params=address).status_code == 404


@pytest.mark.parametrize("sent", [{"text": "Hm."}, {"ground": "other"}, {"ground": "spam", "text": "x" * 1001}])
def test_a_report_must_say_what_is_wrong(make_deck, client, sent):
    answer = client.post(f"/report/?deck={make_deck().slug}", sent)
    assert answer.status_code == 400
    assert "errorlist" in answer.text


@pytest.mark.parametrize("back", ["https://elsewhere.example/", "//elsewhere.example/", "javascript:go()"])
def test_the_way_back_stays_on_the_site(client, back):
    assert client.get("/report/sent/", {"back": back}).context["back"] == "/"


def test_the_reported_person_never_learns_who_reported(make_deck, report, decide, client_of, owner, stranger, desk):
    deck = make_deck([TEA])
    case = report(deck=deck.slug, card="tea", by=client_of(stranger), text="My own turn of phrase.")
    assert "stranger" not in desk.get(case.get_absolute_url()).text
    decide(case, "card_down")

    author = client_of(owner)
    seen = [author.get(f"/decks/{deck.slug}/{page}").text for page in ("", "standing/")]
    seen += [*map(str, owner.notices.all()), moderation_personal_data.download(owner)["moderation.json"].decode()]
    assert [text for text in seen if "stranger" in text or "turn of phrase" in text] == []
    assert [str(notice) for notice in stranger.notices.all()] == ["A moderator has acted on your report. Thank you."]


def test_a_moderator_cannot_read_or_decide_reports_about_themselves(make_deck, report, desk, moderator, colleague):
    own, other = report(deck=make_deck(by=moderator).slug), report(deck=make_deck().slug)
    assert desk.get(own.get_absolute_url()).status_code == 404
    assert desk.get(report(author="moderator").get_absolute_url()).status_code == 404
    assert [item for _, item in desk.get("/moderate/").context["items"]] == [other]


def test_the_evidence_outlives_an_edit_and_the_deck(make_deck, report, revise, desk, decide, owner):
    deck = make_deck([TEA])
    case = report(deck=deck.slug, card="tea")
    revise(deck, [Card(Side("Something mild?"), id="tea")])
    authoring.bin_deck(deck=deck)
    authoring.destroy_deck(deck=deck)

    assert TEA.standard.text in desk.get(case.get_absolute_url()).text
    assert decide(case, "suspend").person == owner


def test_a_dismissal_can_be_undone_and_a_new_report_reopens_the_case(make_deck, report, decide, undo, desk, owner):
    deck = make_deck()
    case = report(deck=deck.slug)
    dismissal = decide(case, "dismiss")
    assert "Nothing is waiting" in desk.get("/moderate/").text
    assert not owner.notices.exists()

    undo(dismissal)
    assert "Reported by 1 person" in desk.get("/moderate/").text

    decide(case, "dismiss")
    assert report(deck=deck.slug) == case


def test_two_moderators_cannot_both_decide_one_case(make_deck, report, decide, client_of, colleague, client):
    deck = make_deck()
    case = report(deck=deck.slug)
    decide(case, "dismiss")

    late = client_of(colleague).post(case.get_absolute_url(), {"turn": 0, "action": "deck_down", "reason": "Mine."})

    assert late.status_code == 409
    assert "Mine." in late.text
    assert case.decisions.count() == 1
    assert client.get(deck.get_absolute_url()).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("action", ["dismiss", "blacken", "card_down", "deck_down", "suspend"])
def test_every_decision_needs_a_reason(make_deck, report, desk, action):
    case = report(deck=make_deck([TEA]).slug, card="tea")
    sent = {"turn": 0, "action": action, "reason": "\ufeff", "sides": TEA.standard.key}
    assert "Give a reason." in desk.post(case.get_absolute_url(), sent).text
    assert not case.decisions.exists()


def test_a_moderator_who_reports_something_goes_straight_to_deciding_it(make_deck, desk):
    answer = desk.post(f"/report/?deck={make_deck().slug}", {"ground": "spam"})
    assert answer.url == Case.objects.get().get_absolute_url()


def test_a_reporter_can_download_their_reports_and_be_forgotten(make_deck, report, decide, client_of, stranger):
    decide(report(deck=make_deck().slug, by=client_of(stranger), text="My words."), "dismiss")
    held = json.loads(moderation_personal_data.download(stranger)["moderation.json"])
    assert [each["text"] for each in held["reports"]] == ["My words."]

    moderation_personal_data.forget(stranger)

    assert list(Report.objects.values_list("reporter", "source", "text")) == [(None, "", "")]


def test_one_wording_reported_in_two_decks_offers_each_decks_own_author(make_deck, report, decide, owner, stranger):
    first, second = make_deck([TEA]), make_deck([TEA], by=stranger)
    cases = [report(deck=deck.slug, card="tea") for deck in (first, second)]
    assert [case.deck for case in cases] == [first, second]
    assert [decide(case, "suspend").person for case in cases] == [owner, stranger]


@pytest.mark.slow
def test_a_reporter_is_not_told_that_nothing_was_wrong_with_a_card_that_is_already_down(
    make_deck, report, decide, client_of, stranger
):
    later = report(deck=make_deck([TEA]).slug, card="tea", by=client_of(stranger))
    decide(report(deck=make_deck([TEA]).slug, card="tea"), "card_down")
    decide(later, "dismiss")
    assert "already been dealt with" in str(stranger.notices.get())


def test_a_second_tap_is_not_blamed_on_another_moderator(make_deck, report, decide, desk):
    case = report(deck=make_deck().slug)
    decide(case, "dismiss")
    again = desk.post(case.get_absolute_url(), {"turn": 0, "action": "dismiss", "reason": "Fine."})
    assert "You have already decided this" in again.text


@pytest.mark.slow
@pytest.mark.parametrize("dismissed_first", [True, False])
def test_a_deleted_accounts_card_is_erased_once_its_report_is_dismissed(
    make_deck, report, decide, undo, desk, owner, stranger, dismissed_first
):
    case = report(deck=make_deck([TEA]).slug, card="tea")
    decide(report(deck=make_deck([Card(Side("Theirs?"), id="theirs")], by=stranger).slug, card="theirs"), "dismiss")
    if dismissed_first:
        dismissal = decide(case, "dismiss")
    personal_data.delete_account(user=owner)
    if not dismissed_first:
        assert TEA.standard.text in desk.get(case.get_absolute_url()).text
        dismissal = decide(case, "dismiss")

    assert [card.standard for card in CitedCard.objects.all()] == ["Theirs?"]
    undo(dismissal)
    assert "This card was erased" in desk.get(case.get_absolute_url()).text


def test_a_deleted_accounts_card_is_kept_only_while_a_ruling_on_it_stands(make_deck, report, decide, undo, owner):
    takedown = decide(report(deck=make_deck([TEA]).slug, card="tea"), "card_down")
    personal_data.delete_account(user=owner)
    moderation_personal_data.delete_expired()
    assert CitedCard.objects.exists()
    undo(takedown)
    assert not CitedCard.objects.exists()
