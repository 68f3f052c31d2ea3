"""A site with something in every state, for the tests that walk all of its routes."""

from dataclasses import dataclass, replace

from django.test import Client
from django.utils import timezone

from accounts import invitations, tokens
from accounts.models import User
from decks import access, publishing
from decks.collaboration import coauthors, copying, suggestions
from decks.drafts import authoring
from decks.library import favourites
from decks.models import Visibility
from decks.models.moderation import Case, Decision, Review
from decks.models.uploads import Upload
from decks.moderation import appeals, decisions, reporting, review
from decks.pack import Card, Kind, License, Pack, Side
from play.models import Game, Group, RoundResult, Seat
from tests.support.http_players import HttpPlayer

# Each is a word of its own, and a search for their first letters asks for all that should be hidden.
OPEN = "openmark"
DRAFT, DRAFT_TITLE, PENDING, BLACK, DOWN, GONE = HIDDEN = (
    "xqdraft",
    "xqheading",
    "xqpending",
    "xqblack",
    "xqdown",
    "xqgone",
)
ROLES = {
    "stranger": {},
    "coauthor": {},
    "owner": {"is_adult": True},
    "moderator": {"is_moderator": True, "is_adult": True},
    "admin": {"is_superuser": True, "is_staff": True},
}


@dataclass
class SeededSite:
    values: dict  # for the parameters of routes
    decks: list  # the ids of the listed deck, a fork of it, a private deck and one that is taken down
    secrets: dict  # each role's API token

    def browser(self, role):
        """Any role but those of `ROLES` is a guest."""
        if role not in ROLES:
            return Client()
        client = Client(headers={"Authorization": f"Bearer {self.secrets[role]}"})
        client.force_login(User.objects.get(username=role))
        return client


def store_game(players, decks, dress):
    """A finished game with a shared recap, in which every card of these decks was asked before any ruling on it."""
    details = {"host": players[0], "shared": True, "ended_at": timezone.now(), "decks": [deck.pk for deck in decks]}
    game = Game.objects.create(key="played", circle="played", kind="personal", **details)
    for number, user in enumerate(players, 1):
        Seat.objects.create(game=game, number=number, name=dress(user.username)[:24], user=user)
    sides = [
        {"text": row.standard, "key": row.standard_key, "deck": deck.pk, "black": row.adult, "extended": False}
        for deck in decks
        for row in access.all_version_cards(deck.approved)
    ]
    asked = [{"side": side, "by": 2, "answers": [(1, dress("answer"))]} for side in sides]
    empty = {name: [] for name in ("points", "bots", "refused", "offered", "guesses", "dummies", "thumbs")}
    data = {"chair": 1, "outcome": "found", "target": 2, "asked": asked, "scores": [(1, 0), (2, 0)], **empty}
    RoundResult.objects.create(game=game, number=1, data=data)
    return game


def seed_site(dress=str):
    """`dress` turns a word into what people type. It may be cut to 24 characters."""
    people = {
        name: User.objects.create_user(name, display_name=dress(name)[:24], **fields)
        for name, fields in (ROLES | {"forker": {"is_adult": True}}).items()
    }
    owner, moderator, stranger, forker = (people[name] for name in ("owner", "moderator", "stranger", "forker"))

    def card(mark, uid, **more):
        sides = (Side(dress(f"{mark} {uid} {side}?"), (dress(f"{mark} yes"), "no")) for side in ("front", "back"))
        return Card(*sides, id=uid, **more)

    def pack(mark, *cards):
        details = {"description": dress(mark), "tags": (dress(mark)[:40],), "authors": (dress("credited"),)}
        return Pack(dress(mark), Kind.PERSONAL, cards, license=License.BY, **details)

    def publish(deck, mark, *cards):
        authoring.replace_draft(deck=deck, pack=pack(mark, *cards))
        version = publishing.publish(deck=deck, by=owner, note=dress(mark), visibility=Visibility.PUBLIC)
        return Review.objects.get(version=version)

    def report(target):
        return reporting.file_report(
            target=target, ground="other", text=dress("report"), reporter=stranger, source="one"
        )

    def report_card(deck, uid):
        found = access.version_cards(deck.approved, adult=True).get(uid=uid)
        return report(reporting.card_target(found, version=deck.approved))

    def report_deck(deck):
        return report(reporting.ReportTarget(Case.Kind.DECK, f"deck:{deck.pk}", deck=deck, version=deck.approved))

    # What must be hidden comes first, where a cover or a preview would take it from.
    cards = [card(DOWN, "down"), card(BLACK, "black", adult=True), card(BLACK, "ruled"), card(OPEN, "open")]
    listed = authoring.create_deck(owner=owner, pack=pack(OPEN, *cards))
    coauthors.invite(deck=listed, name="coauthor", by=owner)
    coauthors.accept(deck=listed, user=people["coauthor"])
    review.approve(review=publish(listed, OPEN, *cards), by=moderator)
    rejected = publish(listed, PENDING, card(PENDING, "rejected"), *cards)
    review.reject(review=rejected, by=moderator, reason=dress("reason"), notes={"rejected": dress("note")})
    review.approve(review=publish(listed, OPEN, *cards, card(OPEN, "later")), by=moderator, reason=dress("welcome"))
    listed.refresh_from_db()
    decisions.set_featured(deck=listed, by=moderator, featured=True)
    favourites.add(user=stranger, deck=listed)

    fork = copying.fork(version=listed.approved, by=forker, adult=True)
    publishing.publish(deck=fork, by=forker, visibility=Visibility.LINK)
    takedown = decisions.take_down_card(case=report_card(listed, "down"), by=moderator, reason=dress("reason"))
    blackening = decisions.mark_black(case=report_card(listed, "ruled"), by=moderator, reason=dress("reason"))
    appeals.submit(decision_id=takedown.pk, deck=listed, by=owner, text=dress("appeal"))
    declined = appeals.submit(decision_id=blackening.pk, deck=listed, by=owner, text=dress("appeal"))
    appeals.decline(appeal=declined, by=moderator, reason=dress("answer"))
    report_deck(listed)
    report(reporting.author_target("owner"))

    cards += [card(PENDING, "pending"), card(BLACK, "newblack", adult=True)]
    publish(listed, PENDING, *cards)
    authoring.update_details(deck=listed, title=dress(f"{DRAFT} earlier"), description=dress(f"{DRAFT} earlier"))
    draft = pack(DRAFT, card(DRAFT, "draft"), *cards)
    authoring.replace_draft(deck=listed, pack=replace(draft, title=dress(DRAFT_TITLE)))
    coauthors.set_invite_link(deck=listed, on=True)
    suggestions.set_collect_link(deck=listed, brief=dress("brief"), example=dress("example"))
    suggestions.suggest(deck=listed, card=card(BLACK, "sent", adult=True), sender=forker)
    suggestions.suggest(
        deck=listed, card=card(DRAFT, "collected"), sender=None, name=dress("name")[:24], note=dress("note")
    )

    private = authoring.create_deck(owner=owner, pack=pack(DRAFT, card(DRAFT, "private")))
    publishing.publish(deck=private, by=owner)

    gone = authoring.create_deck(owner=owner, pack=pack(GONE, card(GONE, "gone")))
    review.approve(review=publish(gone, GONE, card(GONE, "gone")), by=moderator)
    gone.refresh_from_db()
    favourites.add(user=stranger, deck=gone)
    game = store_game([stranger, owner], [listed, gone], dress)
    decisions.take_down_deck(case=report_deck(gone), by=moderator, reason=dress("reason"), copies=False)

    for author in (owner, people["coauthor"]):
        lines = f"{dress(DRAFT)} one?\n{dress(DRAFT)} two?".encode()
        Upload.objects.create(user=author, name=dress("list") + ".txt", data=lines, deck=listed)

    host = HttpPlayer(Client(), dress("host")[:24])
    host.client.force_login(stranger)
    code = host.host(listed.slug, black="on").split("/")[-2]
    assert not host.move("say", dress("chat"))
    host.post(f"/report/?room={code}", {"ground": "spam"})
    host.post(f"/r/{code}/group/", {"name": dress("group")})

    decks = [deck.slug for deck in (listed, fork, private, gone)]
    invitation = invitations.invite(by=people["admin"], note=dress("note"))
    values = {
        "deck_id": decks[:1],
        "id": decks[:1],
        "name": ["owner"],
        "review_id": list(Review.objects.values_list("pk", flat=True)),
        "case_id": list(Case.objects.values_list("pk", flat=True)),
        "decision_id": list(Decision.objects.values_list("pk", flat=True)),
        ("decks:collect", "token"): [listed.collect_link.token],
        ("decks:invitation", "token"): [listed.invite_link.token],
        ("decks:preview", "token"): list(Upload.objects.values_list("token", flat=True)),
        "code": [code],
        "key": [game.key],
        "slug": [Group.objects.get().slug],
        "secret": [invitation.split("/")[-2]],
        "pk": [owner.pk],
        "object_id": [owner.pk],
        "app_label": ["accounts"],
        # These show nothing of a deck, so any value will do.
        ("play:claim", "token"): ["1"],
        ("account_confirm_email", "key"): ["1"],
        ("account_reset_password_from_key", "key"): ["1"],
        **{name: ["1"] for name in ("content_type_id", "uidb36", "url")},
    }
    secrets = {name: tokens.issue(user=user, name=dress("token"), writes=True)[1] for name, user in people.items()}
    return SeededSite(values, decks, secrets)
