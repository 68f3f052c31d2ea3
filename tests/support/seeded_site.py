"""A site with something in every state, for the tests that walk all of its routes."""

from dataclasses import dataclass, replace
from datetime import time, timedelta

from django.test import Client
from django.utils import timezone

from accounts import invitations, notice_mail, tokens
from accounts.branding import editing
from accounts.models import Scope, SitePage, User
from decks import access, publishing
from decks.collaboration import coauthors, collection_edits, copying, suggestions, translating
from decks.covers import Cover
from decks.drafts import authoring
from decks.library import collections, favourites
from decks.models import Visibility
from decks.models.following import Following
from decks.models.moderation import Case, Decision, Review
from decks.models.uploads import Upload
from decks.moderation import appeals, collection_review, decisions, reporting, review
from decks.pack import Card, Kind, License, Pack, Side
from play.models import CardSet, Game, Group, GroupCard, RoundResult, Seat
from play.social import contacts, evenings, members
from tests.support.http_players import HttpPlayer
from webhooks.models import Event

# Marker words. Those that must be hidden share a prefix, so that one search looks for them all.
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
        """Returns a client with this role's session and API token. A role that is not in `ROLES` is a guest."""
        if role not in ROLES:
            return Client()
        client = Client(headers={"Authorization": f"Bearer {self.secrets[role]}"})
        client.force_login(User.objects.get(username=role))
        return client


def store_written_cards(game, group, deck, as_typed):
    """Has players write one card of their own and each of the deck's, hidden or not, and keeps them for the group."""
    rows = access.all_version_cards(deck.approved)
    cards = [(row.standard_key, row.standard, row.adult) for row in rows] + [("written", as_typed("written"), False)]
    card_set = CardSet.objects.create(texts={key: text for key, text, black in cards if not black}, language="en")
    Game.objects.filter(pk=game.pk).update(card_set=card_set)
    for key, text, black in cards:
        GroupCard.objects.create(group=group, kind="personal", key=key, text=text, black=black)


def store_game(players, decks, as_typed):
    """Stores a finished game with a shared recap, in which every card of these decks was asked."""
    details = {"host": players[0], "shared": True, "ended_at": timezone.now(), "decks": [deck.pk for deck in decks]}
    game = Game.objects.create(key="played", circle="played", kind="personal", **details)
    for number, user in enumerate(players, 1):
        Seat.objects.create(game=game, number=number, name=as_typed(user.username)[:24], user=user)
    sides = [
        {"text": row.standard, "key": row.standard_key, "deck": deck.pk, "black": row.adult, "extended": False}
        for deck in decks
        for row in access.all_version_cards(deck.approved)
    ]
    asked = [{"side": side, "by": 2, "answers": [(1, as_typed("answer"))]} for side in sides]
    empty = {name: [] for name in ("points", "bots", "refused", "offered", "guesses", "dummies", "thumbs")}
    data = {"chair": 1, "outcome": "found", "target": 2, "asked": asked, "scores": [(1, 0), (2, 0)], **empty}
    RoundResult.objects.create(game=game, number=1, data=data)
    return game


def store_collections(people, decks, as_typed):
    """Stores a collection of these decks in each state. The public one has a newer text that waits for review."""

    def describe(collection, mark, visibility):
        texts = {"title": as_typed(mark), "description": as_typed(mark)}
        collection_edits.update(collection=collection, visibility=visibility, **texts)
        return collection

    public, link, private, gone = (
        describe(collection_edits.create(owner=people["owner"], title=str(n), decks=decks), *state)
        for n, state in enumerate([(OPEN, "public"), (OPEN, "link"), (DRAFT, "private"), (GONE, "link")])
    )
    collection_review.approve(collection=public, wording=collection_review.wording_key(public), by=people["moderator"])
    describe(public, PENDING, "public")
    shown = collections.as_shown(people["stranger"], gone)
    target = reporting.ReportTarget(Case.Kind.COLLECTION, f"collection:{gone.pk}", person=gone.owner, collection=shown)
    case = reporting.file_report(target=target, ground="spam", source="one")
    decisions.take_down_collection(case=case, by=people["moderator"], reason=as_typed("reason"))
    rejected = describe(collection_edits.create(owner=people["owner"], title="4", decks=decks), OPEN, "public")
    wording = collection_review.wording_key(rejected)
    collection_review.reject(collection=rejected, wording=wording, by=people["moderator"], reason=as_typed("reason"))
    return [public, link, private, gone, rejected]


def store_members(group, people, as_typed):
    """Gives the group a co-host, a weekly evening, a claim, and an invitation from somebody who is blocked."""
    owner, name = people["owner"], as_typed("guest")[:24]
    group.cohosts.add(owner)
    members.join(group=group, user=owner)
    day = timezone.localdate() + timedelta(days=2)
    evenings.plan(group=group, by=owner, day=day, at=time(20), zone="Europe/Paris", weekly=True)
    group.claims.create(user=owner, name=name)
    group.invites.create(sender=people["forker"], sender_name=name, recipient=people["admin"])
    contacts.block(user=owner, other=people["forker"].pk, name=name)


def seed_site(as_typed=str):
    """Fills the database. `as_typed` turns a word into the text that users type, which may be cut to 24 characters."""
    people = {
        name: User.objects.create_user(name, display_name=as_typed(name)[:24], **fields)
        for name, fields in (ROLES | {"forker": {"is_adult": True}}).items()
    }
    owner, moderator, stranger, forker = (people[name] for name in ("owner", "moderator", "stranger", "forker"))

    def card(mark, uid, **more):
        sides = (Side(as_typed(f"{mark} {uid} {side}?"), (as_typed(f"{mark} yes"), "no")) for side in ("front", "back"))
        labels = {"tags": ("shared", as_typed(f"{mark} tag")[:40]), "source": as_typed(f"{mark} source")}
        return Card(*sides, id=uid, **labels | more)

    def relabelled(cards, mark):
        """The cards, with nothing changed but the open one's tags and source."""
        labels = card(mark, "open").optional
        return [replace(each, **labels) if each.id == "open" else each for each in cards]

    def pack(mark, *cards):
        details = {"description": as_typed(mark), "tags": (as_typed(mark)[:40],), "authors": (as_typed("credited"),)}
        look = {"audience": ("family",), "cover": Cover("blue", "rings", "moon")}
        return Pack(as_typed(mark), Kind.PERSONAL, cards, license=License.BY, **details, **look)

    def publish(deck, mark, *cards):
        authoring.replace_draft(deck=deck, pack=pack(mark, *cards))
        version = publishing.publish(deck=deck, by=owner, note=as_typed(mark), visibility=Visibility.PUBLIC)
        return Review.objects.get(version=version)

    def report(target):
        return reporting.file_report(
            target=target, ground="other", text=as_typed("report"), reporter=stranger, source="one"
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
    review.reject(review=rejected, by=moderator, reason=as_typed("reason"), notes={"rejected": as_typed("note")})
    review.approve(review=publish(listed, OPEN, *cards, card(OPEN, "later")), by=moderator, reason=as_typed("welcome"))
    listed.refresh_from_db()
    decisions.set_featured(deck=listed, by=moderator, featured=True)
    favourites.add(user=stranger, deck=listed)

    fork = copying.fork(version=listed.approved, by=forker, adult=True)
    publishing.publish(deck=fork, by=forker, visibility=Visibility.LINK)
    # Each card of the translation must be hidden as its original is, though it has no mark or ruling of its own.
    marks = {"down": DOWN, "black": BLACK, "ruled": BLACK, "open": OPEN}
    translated = [replace(card(mark, f"fr{uid}"), id=uid) for uid, mark in marks.items()]
    french = authoring.create_deck(owner=owner, pack=replace(pack(OPEN, *translated), language="fr"))
    translating.link(deck=french, original=listed, by=owner)
    version = publishing.publish(deck=french, by=owner, visibility=Visibility.PUBLIC)
    review.approve(review=Review.objects.get(version=version), by=moderator)
    takedown = decisions.take_down_card(case=report_card(listed, "down"), by=moderator, reason=as_typed("reason"))
    blackening = decisions.mark_black(case=report_card(listed, "ruled"), by=moderator, reason=as_typed("reason"))
    # To this fork the source's hidden cards are new, and it has a card to offer.
    follower = copying.fork(version=listed.versions.get(number=1), by=stranger, adult=False)
    Following.objects.update_or_create(deck=follower, defaults={"base": dict.fromkeys(["down", "black", "ruled"])})
    authoring.merge_cards(deck=follower, cards=[card(OPEN, "own")])
    appeals.submit(decision_id=takedown.pk, deck=listed, by=owner, text=as_typed("appeal"))
    declined = appeals.submit(decision_id=blackening.pk, deck=listed, by=owner, text=as_typed("appeal"))
    appeals.decline(appeal=declined, by=moderator, reason=as_typed("answer"))
    report_deck(listed)
    report(reporting.author_target("owner"))

    cards += [card(PENDING, "pending"), card(BLACK, "newblack", adult=True)]
    publish(listed, PENDING, *relabelled(cards, PENDING))
    authoring.update_details(deck=listed, title=as_typed(f"{DRAFT} earlier"), description=as_typed(f"{DRAFT} earlier"))
    draft = pack(DRAFT, card(DRAFT, "draft"), *relabelled(cards, DRAFT))
    authoring.replace_draft(deck=listed, pack=replace(draft, title=as_typed(DRAFT_TITLE)))
    coauthors.set_invite_link(deck=listed, on=True)
    suggestions.set_collect_link(deck=listed, brief=as_typed("brief"), example=as_typed("example"))
    suggestions.suggest(deck=listed, card=card(BLACK, "sent", adult=True), sender=forker)
    suggestions.suggest(
        deck=listed, card=card(DRAFT, "collected"), sender=None, name=as_typed("name")[:24], note=as_typed("note")
    )

    private = authoring.create_deck(owner=owner, pack=pack(DRAFT, card(DRAFT, "private")))
    publishing.publish(deck=private, by=owner)

    gone = authoring.create_deck(owner=owner, pack=pack(GONE, card(GONE, "gone")))
    review.approve(review=publish(gone, GONE, card(GONE, "gone")), by=moderator)
    gone.refresh_from_db()
    favourites.add(user=stranger, deck=gone)
    lists = store_collections(people, [private, gone, listed, fork], as_typed)
    game = store_game([stranger, owner], [listed, gone], as_typed)
    decisions.take_down_deck(case=report_deck(gone), by=moderator, reason=as_typed("reason"), copies=False)

    for author in (owner, people["coauthor"]):
        lines = (
            f"Source: {as_typed(DRAFT)}\n{as_typed(DRAFT)} one?\n## {as_typed(DRAFT)}\n{as_typed(DRAFT)} two?".encode()
        )
        Upload.objects.create(user=author, name=as_typed("list") + ".txt", data=lines, deck=listed)

    host = HttpPlayer(Client(), as_typed("host")[:24])
    host.client.force_login(stranger)
    code = host.host(listed.slug, black="on").split("/")[-2]
    assert not host.move("say", as_typed("chat"))
    assert not host.move("add_card", as_typed("own card"))
    host.post(f"/report/?room={code}", {"ground": "spam"})
    host.post(f"/r/{code}/group/", {"name": as_typed("group")})
    store_written_cards(game, Group.objects.get(), listed, as_typed)

    store_members(Group.objects.get(), people, as_typed)

    decks = [deck.slug for deck in (listed, fork, private, gone)]
    invitation = invitations.invite(by=people["admin"], note=as_typed("note"))
    editing.change_settings(**{name: as_typed(name)[:40] for name in ("name", "announcement", "contact")})
    editing.set_logo(pictures={"logo": b"a picture"})
    for kind in SitePage.Kind:
        editing.set_page(kind=kind, text=as_typed(kind))
    values = {
        "page_kind": ["privacy"],
        "picture": ["logo"],
        "colour": ["1d4ed8"],
        "deck_id": decks[:1],
        "id": decks[:1],
        **{(f"decks:{name}", "deck_id"): [french.slug] for name in ("translation", "translation_sheet")},
        ("decks:deck", "deck_id"): [listed.slug, french.slug],
        ("decks:source", "deck_id"): [follower.slug],
        "card": ["open", "black", "down", "draft"],
        "name": ["owner"],
        "review_id": list(Review.objects.values_list("pk", flat=True)),
        "case_id": list(Case.objects.values_list("pk", flat=True)),
        "decision_id": list(Decision.objects.values_list("pk", flat=True)),
        ("decks:collect", "token"): [listed.collect_link.token],
        ("decks:invitation", "token"): [listed.invite_link.token],
        ("decks:preview", "token"): list(Upload.objects.values_list("token", flat=True)),
        "collection_id": [collection.slug for collection in lists],
        ("decks:review_collection", "number"): [lists[0].pk],
        "code": [code],
        "key": [game.key],
        "slug": [Group.objects.get().slug],
        "group_id": [Group.objects.get().pk],
        ("play:together", "number"): [1],
        "secret": [invitation.split("/")[-2]],
        "pk": [owner.pk],
        "object_id": [owner.pk],
        "app_label": ["accounts"],
        # These show nothing of a deck, so any value will do.
        "job_id": ["00000000-0000-0000-0000-000000000000"],
        ("accounts:unsubscribe", "token"): [notice_mail.unsubscribe_token(listed.owner)],
        ("play:claim", "token"): ["1"],
        ("account_confirm_email", "key"): ["1"],
        ("account_reset_password_from_key", "key"): ["1"],
        **{name: ["1"] for name in ("content_type_id", "uidb36", "url")},
    }
    full_access = {"name": as_typed("token"), "writes": True, "scopes": Scope.values}
    secrets = {name: tokens.issue(user=user, **full_access)[1] for name, user in people.items()}
    made_by = owner.tokens.get()
    webhook = owner.webhooks.create(url="https://bot.example/", events=Event.values, format="json", token=made_by)
    webhook.deliveries.create(event=Event.DECK_PUBLISHED, about=listed.latest_id, due_at=None, state="delivered")
    values["webhook_id"] = [webhook.slug]
    return SeededSite(values, decks, secrets)
