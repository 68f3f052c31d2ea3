import pytest
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, connection, transaction

from decks.drafts import authoring
from decks.models.moderation import AuditEntry
from decks.moderation import decisions

pytestmark = pytest.mark.django_db

EDITS = {
    "sqlite": ["REPLACE INTO decks_auditentry SELECT * FROM decks_auditentry"],
    "postgresql": ["TRUNCATE decks_auditentry"],
}


def test_the_database_refuses_to_edit_the_log(make_deck, report, decide):
    decide(report(deck=make_deck().slug), "dismiss", "It is fine.")
    edits = ["UPDATE decks_auditentry SET reason = ''", "DELETE FROM decks_auditentry", *EDITS[connection.vendor]]
    for edit in edits:
        with pytest.raises(DatabaseError, match="cannot be edited"), transaction.atomic():
            connection.cursor().execute(edit)
    assert AuditEntry.objects.get().reason == "It is fine."


def test_the_log_outlives_the_deck_and_the_moderator(make_deck, report, decide, undo, moderator, colleague, client_of):
    deck = make_deck(title="Short-lived")
    undo(decide(report(deck=deck.slug), "deck_down", "Spam."))
    authoring.bin_deck(deck=deck)
    authoring.destroy_deck(deck=deck)
    moderator.delete()

    reader = client_of(colleague)
    lines = reader.get("/moderate/log/").context["page"]
    assert [(line.moderator, line.action, line.subject, line.person, line.reason) for line in lines] == [
        ("moderator", "undo", "Short-lived", "owner", "A mistake."),
        ("moderator", "deck_down", "Short-lived", "owner", "Spam."),
    ]
    assert reader.get(f"/moderate/decisions/{lines[0].decision_number}/").status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize(("query", "lines"), [("OWNER", 1), ("road", 1), ("fine", 1), ("%", 0), ("a\0b", 0)])
def test_the_log_can_be_searched(make_deck, report, decide, desk, query, lines):
    decide(report(deck=make_deck().slug), "dismiss", "It is fine.")
    assert len(desk.get("/moderate/log/", {"q": query}).context["page"]) == lines


def test_the_verbs_refuse_anyone_but_a_moderator(make_deck, report, stranger, client):
    deck = make_deck()
    with pytest.raises(PermissionDenied):
        decisions.take_down_deck(case=report(deck=deck.slug), by=stranger, reason="I dislike it.")
    assert client.get(deck.get_absolute_url()).status_code == 200


def test_featuring_and_appointing_are_in_the_log(make_deck, desk, make_user, stranger, client_of):
    deck, admin = make_deck(visibility="public"), client_of(make_user("root", is_superuser=True))
    for featured in ("on", "on", "off"):
        desk.post(f"/decks/{deck.slug}/feature/", {"featured": featured})
    for role in ("moderator", "moderator", "member"):
        admin.post(f"/accounts/people/{stranger.pk}/", {"action": "appoint", "role": role})

    log = desk.get("/moderate/log/")
    assert [(line.moderator, line.action, line.subject, line.person) for line in log.context["page"][:4]] == [
        ("root", "member", "", "stranger"),
        ("root", "moderator", "", "stranger"),
        ("moderator", "unfeature", "Road trip", "owner"),
        ("moderator", "feature", "Road trip", "owner"),
    ]
    assert "Made a moderator" in log.text
