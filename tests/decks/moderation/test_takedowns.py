import pytest
from allauth.account.models import EmailAddress

from decks import access, publishing
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck, Visibility
from decks.models.deleted import DeletedDeck
from decks.models.moderation import Appeal, AuditEntry
from decks.moderation import decisions, permissions
from decks.pack import Card, Side
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db

TEA = Card(Side("Tea or coffee?"), id="tea")
BAD = Card(Side("Who is a zounderkite?"), Side("Where do you nap?"), id="bad")


def visible_cards(deck, *, adult=True):
    deck.refresh_from_db()
    return [card.id for card in access.pack_of(deck.latest, adult=adult).cards]


def appeal(client, deck, decision, text="It is a joke between friends."):
    return client.post(f"/decks/{deck.slug}/standing/", {"decision": decision.pk, "text": text})


@pytest.fixture
def deck(make_deck):
    return make_deck([TEA, BAD], visibility="public")


@pytest.fixture
def fork(make_deck, deck, stranger):
    made = make_deck([TEA, BAD, Card(Side("My own?"), id="own")], visibility="public", by=stranger, title="A fork")
    Deck.objects.filter(pk=made.pk).update(forked_from=deck.latest)
    return made


@pytest.mark.slow
def test_a_card_goes_from_pages_search_old_versions_forks_and_pools_at_once(
    deck, fork, revise, report, decide, undo, client, stranger
):
    old = deck.latest
    revise(deck, description="A second version")

    def places():
        pages = [deck.get_absolute_url(), fork.get_absolute_url()]
        return [
            *("zounderkite" in client.get(page).text for page in pages),
            "Road trip" in client.get("/decks/?q=zounderkite").text,
            "A fork" in client.get("/decks/?q=zounderkite").text,
            access.version_cards(old, adult=True).filter(uid="bad").exists(),
            access.playtest_cards(deck, adult=True).filter(uid="bad").exists(),
        ]

    assert all(places())
    decision = decide(report(deck=deck.slug, card="bad"), "card_down")
    assert not any(places())
    assert "taken down a card in “A fork”" in str(stranger.notices.first())
    undo(decision)
    assert all(places())


@pytest.mark.slow
def test_the_author_keeps_their_working_copy_is_told_why_and_can_mend_it(
    deck, report, decide, revise, client_of, owner
):
    decide(report(deck=deck.slug, card="bad"), "card_down", "Name-calling.", sides=BAD.standard.key)

    assert authoring.draft_as_pack(deck).cards == (TEA, BAD)
    page = client_of(owner).get(owner.notices.first().url).text
    assert "Name-calling." in page
    assert BAD.standard.text in page

    revise(deck, [TEA, Card(Side("WHO IS  a Zounderkite?"), id="bad")])
    assert visible_cards(deck) == ["tea"]
    revise(deck, [TEA, Card(Side("Who is a delight?"), BAD.extended, id="bad")])
    assert visible_cards(deck) == ["tea", "bad"]


@pytest.mark.slow
def test_a_card_marked_black_is_for_adults_only_until_that_is_undone(deck, report, decide, undo):
    decision = decide(report(deck=deck.slug, card="bad"), "blacken")
    assert (visible_cards(deck, adult=False), visible_cards(deck)) == (["tea"], ["tea", "bad"])
    assert access.pack_of(deck.latest, adult=True).cards[1].adult
    undo(decision)
    assert visible_cards(deck, adult=False) == ["tea", "bad"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "again"), [("card_down", decisions.take_down_card), ("blacken", decisions.mark_black)]
)
def test_a_wording_cannot_be_ruled_on_twice(deck, fork, report, decide, undo, desk, moderator, action, again):
    case, other = report(deck=deck.slug, card="bad"), report(deck=fork.slug, card="bad")
    decision = decide(case, action)

    for each in (case, other):
        each.refresh_from_db()
        assert f'value="{action}"' not in desk.get(each.get_absolute_url()).text
        with pytest.raises(Refused, match="already"):
            again(case=each, by=moderator, reason="Once more.")
    undo(decision)
    assert visible_cards(deck, adult=False) == ["tea", "bad"]


@pytest.mark.slow
def test_a_granted_appeal_says_so_if_another_decision_keeps_the_card_down(deck, report, decide, client_of, owner, desk):
    case, author = report(deck=deck.slug, card="bad"), client_of(owner)
    front, back = (decide(case, "card_down", sides=key) for key in BAD.keys)
    for decision, held in ((front, True), (back, False)):
        appeal(author, deck, decision)
        desk.post(decision.get_absolute_url(), {"undo": "appeal", "reason": "Fair enough."})
        assert ("still applies" in author.get(f"/decks/{deck.slug}/standing/").text) == held
        assert ("bad" not in visible_cards(deck)) == held


@pytest.mark.slow
@pytest.mark.parametrize("visibility", ["public", "link"])
def test_a_deck_that_is_taken_down_cannot_be_seen_published_or_played(
    make_deck, visibility, report, decide, undo, client, client_of, owner
):
    deck = make_deck([TEA], visibility=visibility)
    decision = decide(report(deck=deck.slug), "deck_down", "All of it is spam.")

    assert client.get(deck.get_absolute_url()).status_code == 404
    assert "Road trip" not in client.get("/decks/").text
    assert not access.playable_decks(owner).exists()
    with pytest.raises(Refused, match="taken this deck down"):
        publishing.publish(deck=deck, by=owner)
    with pytest.raises(Refused, match="taken this deck down"):
        publishing.set_visibility(deck=deck, by=owner, visibility=Visibility.LINK)
    assert "All of it is spam." in client_of(owner).get(f"/decks/{deck.slug}/standing/").text
    page = client_of(owner).get(deck.get_absolute_url()).text
    assert not any(offer in page for offer in ("Play this deck", "Copy this deck", "Add cards to a deck"))
    assert authoring.draft_as_pack(deck).cards == (TEA,)

    undo(decision)
    assert TEA.standard.text in client.get(deck.get_absolute_url()).text


@pytest.mark.slow
def test_a_decks_takedown_reaches_forks_and_later_copies_and_spares_what_it_borrowed(
    deck, fork, make_deck, report, decide
):
    unrelated = make_deck([TEA])
    decide(report(deck=deck.slug), "deck_down")
    assert visible_cards(fork) == ["tea", "own"]
    assert visible_cards(unrelated) == ["tea"]
    assert visible_cards(make_deck([TEA, BAD])) == ["tea"]


@pytest.mark.slow
def test_what_an_earlier_copy_spared_goes_when_the_copy_is_taken_down_too(deck, fork, make_deck, report, decide):
    copy = make_deck([BAD, Card(Side("My own?"))])
    decide(report(deck=deck.slug), "deck_down")
    assert visible_cards(fork) == ["bad", "own"]
    decide(report(deck=copy.slug), "deck_down")
    assert visible_cards(fork) == ["own"]


@pytest.mark.slow
def test_a_fork_that_a_moderator_spared_keeps_what_another_deck_borrowed(deck, fork, make_deck, report, decide):
    decide(report(deck=deck.slug), "deck_down", copies="")
    spam = make_deck([TEA, Card(Side("Buy pills?"))])
    decide(report(deck=spam.slug), "deck_down")
    assert visible_cards(fork) == ["tea", "bad", "own"]


def test_a_deck_can_be_taken_down_without_its_cards(deck, fork, report, decide):
    decide(report(deck=deck.slug), "deck_down", copies="")
    assert visible_cards(fork) == ["tea", "bad", "own"]


@pytest.mark.slow
def test_suspension_hides_all_of_an_accounts_content_in_one_step(
    deck, make_deck, submit, report, decide, undo, client, client_of, owner
):
    pages = [deck.get_absolute_url(), make_deck().get_absolute_url(), "/people/owner/"]
    submit()
    signed_in = client_of(owner)

    decision = decide(report(author="owner"), "suspend", "Repeated spam.")

    assert {client.get(page).status_code for page in pages} == {404}
    assert "Road trip" not in client.get("/decks/?q=road").text
    assert not permissions.waiting_reviews().exists()
    assert signed_in.get(f"/decks/{deck.slug}/standing/").status_code == 302
    assert "Repeated spam." in str(owner.notices.first())

    undo(decision)
    assert {client.get(page).status_code for page in pages} == {200}
    assert "Road trip" in client.get("/decks/?q=road").text
    assert permissions.waiting_reviews().exists()


def test_only_an_admin_suspends_a_moderator_and_nobody_suspends_an_admin(report, desk, colleague, make_user, client_of):
    admin = make_user("boss", is_superuser=True)
    sent = {"turn": 0, "action": "suspend", "reason": "Because."}
    for name in ("colleague", "boss"):
        assert desk.post(report(author=name).get_absolute_url(), sent).status_code == 400
    assert client_of(admin).post(report(author="colleague").get_absolute_url(), sent).status_code == 302
    colleague.refresh_from_db()
    assert not colleague.is_active


@pytest.mark.slow
def test_a_granted_appeal_undoes_the_decision(deck, report, decide, client_of, owner, desk):
    author, decision = client_of(owner), decide(report(deck=deck.slug, card="bad"), "card_down")
    appeal(author, deck, decision)
    assert decision.get_absolute_url() in desk.get("/moderate/?only=appeals").text
    assert "a joke between friends" in desk.get(decision.get_absolute_url()).text

    desk.post(decision.get_absolute_url(), {"undo": "appeal", "reason": "Fair enough."})

    assert visible_cards(deck) == ["tea", "bad"]
    assert "Your appeal was granted: Fair enough." in author.get(f"/decks/{deck.slug}/standing/").text
    assert AuditEntry.objects.latest("pk").action == "grant"


def test_an_author_can_appeal_once_and_one_moderator_answers(deck, report, decide, client_of, owner, desk, colleague):
    author, decision = client_of(owner), decide(report(deck=deck.slug), "deck_down")
    appeal(author, deck, decision)
    desk.post(decision.get_absolute_url(), {"decline": Appeal.objects.get().pk, "reason": "It stands."})

    late = client_of(colleague).post(decision.get_absolute_url(), {"undo": "appeal", "reason": "Let it back."})
    again = appeal(author, deck, decision, "Please?")

    assert "Another moderator has just answered" in late.text
    assert "can be appealed once" in again.text
    assert "Your appeal was declined: It stands." in again.text
    assert not access.listed_decks().exists()


def test_only_those_whom_a_decision_falls_on_can_appeal(deck, make_deck, report, decide, client_of, stranger):
    decision, other = decide(report(deck=deck.slug, card="bad"), "card_down"), client_of(stranger)
    assert appeal(other, deck, decision).status_code == 403
    assert appeal(other, make_deck([TEA], by=stranger), decision).status_code == 400
    assert not Appeal.objects.exists()


def test_a_granted_appeal_puts_a_rejected_version_back_in_the_queue(submit, desk, client_of, owner):
    item = submit()
    desk.post(item.get_absolute_url(), {"action": "reject", "reason": "No."})
    decision = item.deck.decisions.get()
    appeal(client_of(owner), item.deck, decision)
    desk.post(decision.get_absolute_url(), {"undo": "appeal", "reason": "I misread it."})
    assert list(permissions.waiting_reviews()) == [item]


@pytest.mark.slow
@pytest.mark.parametrize("action", ["card_down", "blacken"])
def test_a_ruling_changes_cached_exports_their_etags_and_the_feed(deck, report, decide, undo, client, action):
    address = f"/api/v1/decks/{deck.slug}/export.json?version=1"
    before, cursor = client.get(address), client.get("/api/v1/changes/").json()["cursor"]
    assert client.get(address, headers={"If-None-Match": before["ETag"]}).status_code == 304

    decision = decide(report(deck=deck.slug, card="bad"), action)

    after = client.get(address, headers={"If-None-Match": before["ETag"]})
    assert [card["id"] for card in after.json()["cards"]] == ["tea"]
    assert client.get("/api/v1/changes/", {"cursor": cursor}).json()["results"] == [
        {"id": deck.slug, "change": "changed"}
    ]
    undo(decision)
    assert client.get(address, headers={"If-None-Match": after["ETag"]}).content == before.content


def test_the_author_is_told_by_mail_where_mail_is_set_up(deck, report, decide, owner, settings, run_jobs, mailoutbox):
    settings.PARLOUR_MAIL = True
    EmailAddress.objects.create(user=owner, email="owner@mail.example", primary=True, verified=True)

    decide(report(deck=deck.slug, card="bad"), "card_down")

    run_jobs()
    [mail] = mailoutbox
    assert mail.to == ["owner@mail.example"]
    assert f"/decks/{deck.slug}/standing/" in mail.body
    assert "zounderkite" not in mail.subject + mail.body


def test_a_moderator_cannot_reinstate_a_colleague_whom_an_admin_suspended(report, desk, colleague, make_user):
    admin = make_user("root", is_superuser=True)
    decision = decisions.suspend(case=report(author="colleague"), by=admin, reason="Abuse of the role.")
    assert desk.post(decision.get_absolute_url(), {"undo": "decision", "reason": "A friend."}).status_code == 404
    assert permissions.decisions_for(admin).filter(pk=decision.pk).exists()


def test_a_suspended_person_is_shown_why_whatever_they_were_told_since(deck, report, decide, client):
    case = report(deck=deck.slug)
    decide(case, "suspend", "Repeated spam.")
    decide(case, "deck_down")
    assert "Repeated spam." in client.post("/accounts/login/", {"login": "owner", "password": PASSWORD}).text


def test_no_new_deck_gets_the_id_of_one_that_was_taken_down_and_deleted(make_deck):
    next_id = make_deck().pk + 1  # as after a restore
    DeletedDeck.objects.create(number=next_id, taken_down=True, down_keys=[], black_keys=[])
    assert make_deck().pk > next_id
    assert not Deck.objects.filter(pk=next_id).exists()
