import pytest
from django.utils import timezone

from accounts import suspension, tokens
from decks import publishing
from decks.errors import Refused
from decks.models.moderation import AuditEntry

pytestmark = pytest.mark.django_db


def test_tokens_are_refused_during_a_suspension_and_work_after_it(report, decide, undo, owner, client):
    headers = {"Authorization": f"Bearer {tokens.issue(user=owner, name='bot', writes=True)[1]}"}
    decision = decide(report(author="owner"), "suspend")
    assert client.get("/api/v1/decks/?mine=true", headers=headers).status_code == 401
    undo(decision)
    assert client.get("/api/v1/decks/?mine=true", headers=headers).status_code == 200


def test_moderating_a_suspended_account_leads_to_lifting_the_suspension(make_deck, report, decide, desk, owner, client):
    deck = make_deck(visibility="public")
    decision = decide(report(author="owner"), "suspend", "Repeated spam.")
    assert client.get("/report/?author=owner").status_code == 404

    page = desk.get("/report/?author=owner", follow=True)
    assert "Repeated spam." in page.text
    address = page.request["PATH_INFO"]
    assert desk.post(address, {"reason": ""}).status_code == 400
    assert "owner is no longer suspended" in desk.post(address, {"reason": "Served."}, follow=True).text
    assert "is not suspended" in desk.post(address, {"reason": "Served."}, follow=True).text

    decision.refresh_from_db()
    assert decision.undone_at
    assert client.get(deck.get_absolute_url()).status_code == 200
    assert str(owner.notices.first()) == "Your account is no longer suspended: Served."


def test_a_suspension_that_no_decision_made_can_be_lifted_and_that_is_logged(owner, desk):
    suspension.suspend(user=owner)
    desk.post("/moderate/people/owner/", {"reason": "A slip."})
    owner.refresh_from_db()
    assert owner.is_active
    assert AuditEntry.objects.get().reason == "A slip."
    assert "A slip." in desk.get("/moderate/log/").text


def test_only_an_admin_lifts_a_moderators_suspension(colleague, desk, make_user, client_of):
    suspension.suspend(user=colleague)
    address, sent = "/moderate/people/colleague/", {"reason": "A friend."}
    assert "Ask an admin" in desk.post(address, sent).text
    assert client_of(make_user("root", is_superuser=True)).post(address, sent).status_code == 302


@pytest.mark.slow
def test_a_coauthor_is_told_that_the_owner_is_suspended(make_deck, report, decide, stranger, client_of):
    deck, coauthor = make_deck(visibility="public"), client_of(stranger)
    deck.coauthors.create(user=stranger, accepted_at=timezone.now())
    decide(report(author="owner"), "suspend")

    pages = [coauthor.get(f"/decks/{deck.slug}/{page}").text for page in ("", "standing/", "publish/")]
    pages.append(coauthor.post(f"/decks/{deck.slug}/publish/", follow=True).text)
    for page in pages:
        assert "owner is suspended" in page
        assert "is in the library" not in page
        assert "Play this deck" not in page
    with pytest.raises(Refused, match="owner is suspended"):
        publishing.publish(deck=deck, by=stranger)
