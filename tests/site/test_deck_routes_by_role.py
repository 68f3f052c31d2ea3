"""Every route of the decks app, requested by every role for a deck of every visibility."""

import json
import re
from dataclasses import dataclass, field, replace
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone

from accounts.models import Scope
from decks import publishing
from decks.collaboration import collection_edits, suggestions, translating
from decks.drafts import authoring
from decks.formats.writers import FORMATS
from decks.models import FrozenCard, Visibility
from decks.models.collaboration import CoAuthor, CollectLink, InviteLink
from decks.models.moderation import Case, Review
from decks.models.uploads import Upload
from decks.moderation import collection_review, decisions, reporting
from decks.pack import Card, License, Side
from tests.support.api_client import ApiClient

ROLES = ["visitor", "stranger", "coauthor", "owner", "moderator"]
pytestmark = pytest.mark.django_db

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
VISIBILITIES = ["private", "link", "public"]


def rule(text):
    """Parses a table of outcomes, VISIBILITIES by ROLES. `in` means being asked to sign in, or for a token."""
    rows = [row.split() for row in text.strip().splitlines()]
    assert [row[0] for row in rows] == VISIBILITIES
    return {visibility: dict(zip(ROLES, answers, strict=True)) for visibility, *answers in rows}


def always(answers):
    return rule("\n".join(f"{visibility} {answers}" for visibility in VISIBILITIES))


def but(base, visibilities, **answers):
    return {visibility: row | answers if visibility in visibilities else row for visibility, row in base.items()}


ANYONE = always("ok ok ok ok ok")
MEMBERS = always("in ok ok ok ok")
NOBODY = always("in 404 404 404 404")
MODERATORS = always("in 403 403 403 ok")
READERS = rule("""
    private  404  404  ok   ok   404
    link     ok   ok   ok   ok   ok
    public   ok   ok   ok   ok   ok
""")
AUTHORS = rule("""
    private  in   404  ok   ok   404
    link     in   403  ok   ok   403
    public   in   403  ok   ok   403
""")
OWNER = but(AUTHORS, VISIBILITIES, coauthor="403")
AS_A_VISITOR = but(READERS, ["private"], coauthor="404", owner="404")
READING_MEMBERS = but(READERS, VISIBILITIES, visitor="in")
LISTED_ONLY = but(NOBODY, ["public"], stranger="ok", coauthor="ok", owner="ok", moderator="ok")
FEATURING = but(LISTED_ONLY, ["public"], stranger="403", coauthor="403", owner="403")
COLLECTION_READERS = but(READERS, ["private"], coauthor="404")
COLLECTOR = but(OWNER, ["private"], coauthor="404")
UPLOADER = but(NOBODY, VISIBILITIES, owner="ok")


@dataclass(frozen=True)
class Ask:
    route: str
    method: str
    rule: dict
    query: str = ""
    data: object = field(default_factory=dict)
    json: bool = False
    writes: bool = True  # when it is allowed, which shows that the request was a real one
    idle: tuple = ()  # the roles and visibilities for which there is nothing to write

    def __str__(self):
        return f"{self.method} {self.route} {self.query or self.data or ''}".strip()


def get(route, rule, query=""):
    return Ask(route, "GET", rule, query, writes=False)


def post(route, rule, query="", **data):
    return Ask(route, "POST", rule, query, data)


def send(method, route, rule, data):
    return Ask(route, method, rule, data=data, json=True)


SEEN = '{"title": "Roadtrip"}'
PACK = {"title": "Sent", "kind": "personal", "cards": [{"standard": {"text": "Sent?"}}]}
TABLE = [
    # The library
    *(get(f"decks:{name}", ANYONE) for name in ("home", "robots", "author", "library")),
    get("decks:library", ANYONE, "q=question"),
    get("decks:library", ANYONE, "show=cards"),
    get("decks:favourites", MEMBERS),
    get("decks:deck", READERS),
    get("decks:cover", READERS),
    get("decks:draw", READERS),
    get("decks:embed", AS_A_VISITOR),
    get("decks:oembed", AS_A_VISITOR, "url=http://testserver/decks/{deck_id}/"),
    replace(post("decks:draw", READERS, move="next"), writes=False),
    post("decks:favourite", LISTED_ONLY),
    post("decks:feature", FEATURING),
    get("decks:download", READERS),
    replace(post("decks:download", READERS, format="csv"), writes=False),
    # Writing
    get("decks:mine", MEMBERS),
    get("decks:new", MEMBERS),
    post("decks:new", MEMBERS, title="New", kind="personal", language="en"),
    *(
        get(f"decks:{name}", AUTHORS)
        for name in ("edit", "health", "tag_row", "details", "publish", "sharing", "inbox")
    ),
    get("decks:edit_card", AUTHORS, "card=plain"),
    post("decks:edit_card", AUTHORS, "card=plain", standard="Changed?", seen='{"standard": "Plain question?"}'),
    send("POST", "decks:save", AUTHORS, [{"uid": "new", "now": {"standard": "New?"}, "was": {}}]),
    post("decks:add", AUTHORS, lines="New?"),
    post("decks:selected", AUTHORS, action="delete", card="plain"),
    post("decks:details", AUTHORS, title="Changed", kind="personal", language="en", license="CC0-1.0", seen=SEEN),
    post("decks:publish", AUTHORS, visibility="link"),
    post("decks:restore", AUTHORS, version="1"),
    post("decks:inbox", AUTHORS, action="accept", suggestion="{suggestion}"),
    post("decks:delete", OWNER),
    post("decks:unbin", NOBODY, deck="{deck_id}"),
    # Following a source. The deck has none.
    get("decks:source", AUTHORS),
    replace(post("decks:source", AUTHORS, take="any"), writes=False),
    # Repeats
    get("decks:tidy", AUTHORS),
    get("decks:tidy_all", MEMBERS),
    post("decks:tidy", AUTHORS, forget=""),
    replace(post("decks:tidy_all", MEMBERS, forget=""), idle=("stranger", "moderator")),
    get("decks:more_like_this", AUTHORS, "card=plain"),
    post("decks:more_like_this", AUTHORS, "tag=food", pick="{deck_id} plain"),
    # Importing
    get("decks:import", MEMBERS),
    get("decks:import", AUTHORS, "deck={deck_id}"),
    post("decks:import", MEMBERS, text="Pasted question?"),
    get("decks:preview", UPLOADER),
    post("decks:preview", UPLOADER, discard="on"),
    # Versions, and working together
    get("decks:history", READERS),
    get("decks:history", but(READERS, VISIBILITIES, visitor="404", stranger="404", moderator="404"), "to=draft"),
    get("decks:history", but(READERS, ["public"], visitor="404", stranger="404", moderator="404"), "to=2"),
    post("decks:sharing", AUTHORS, action="collect", brief="Send cards"),
    post("decks:sharing", OWNER, action="visibility", visibility="private"),
    post("decks:sharing", OWNER, action="invite", name="stranger"),
    replace(post("decks:sharing", OWNER, action="replace_link"), idle=("public",)),
    replace(post("decks:sharing", OWNER, action="invite_link"), writes=False),  # it has one
    post("decks:sharing", OWNER, action="stop_inviting"),
    *(post("decks:sharing", OWNER, action=action, name="coauthor") for action in ("remove", "hand_over")),
    post("decks:answer_invitation", NOBODY, deck="{deck_id}", action="accept"),
    get("decks:invitation", MEMBERS),
    replace(post("decks:invitation", MEMBERS), idle=("owner", "coauthor")),
    get("decks:collect", ANYONE),
    post("decks:collect", ANYONE, name="Gran", standard="Collected?"),
    *(get(f"decks:{name}", READING_MEMBERS) for name in ("suggest", "fork", "gather")),
    post("decks:suggest", READING_MEMBERS, standard="Suggested?"),
    post("decks:fork", READING_MEMBERS),
    *(post(f"decks:{name}", READING_MEMBERS, card="plain") for name in ("gather", "add_to_deck")),
    # Translating. The deck has one private translation, by its owner, and is none itself.
    get("decks:translate", READING_MEMBERS),
    post("decks:translate", READING_MEMBERS, language="ja"),
    *(get(f"decks:{name}", AUTHORS) for name in ("translations", "translation", "translation_sheet")),
    post("decks:translations", but(AUTHORS, VISIBILITIES, coauthor="404"), translation="{translation}"),
    replace(post("decks:translation", AUTHORS), writes=False),
    send("POST", "decks:save_translation", but(AUTHORS, VISIBILITIES, coauthor="409", owner="409"), []),
    # A collection of the deck, which has the deck's visibility
    get("decks:collections", ANYONE),
    *(get(f"decks:{name}", COLLECTION_READERS) for name in ("collection", "download_collection")),
    get("decks:report", COLLECTION_READERS, "collection={collection_id}"),
    get("decks:new_collection", MEMBERS),
    get("decks:new_collection", READING_MEMBERS, "deck={deck_id}"),
    post("decks:new_collection", READING_MEMBERS, title="Mine", deck="{deck_id}"),
    post("decks:new_collection", COLLECTOR, "deck={deck_id}", collection="{collection_id}"),
    get("decks:edit_collection", COLLECTOR),
    post("decks:edit_collection", COLLECTOR, title="Changed", visibility="private"),
    post("decks:edit_collection", COLLECTOR, action="delete"),
    get("decks:review_collection", MODERATORS),
    post("decks:review_collection", MODERATORS, action="approve", wording="{wording}"),
    # Moderation
    get("decks:report", READERS, "deck={deck_id}&card=plain"),
    post("decks:report", READERS, "deck={deck_id}", ground="other", text="Rude"),
    get("decks:reported", ANYONE),
    get("decks:standing", AUTHORS),
    post("decks:standing", AUTHORS, decision="{decision_id}", text="Please look again"),
    *(get(f"decks:{name}", MODERATORS) for name in ("queue", "log", "review", "case", "decision", "account")),
    replace(post("decks:account", MODERATORS, reason="Served"), writes=False),  # it is not suspended
    post("decks:review", MODERATORS, action="reject", reason="Rude"),
    post("decks:case", MODERATORS, action="dismiss", reason="Fine", turn="{turn}"),
    post("decks:decision", MODERATORS, undo="on", reason="Mistaken"),
    # The API
    *(get(f"api:{name}", ANYONE) for name in ("index", "decks", "cards", "pack_schema", "docs")),
    get("api:decks", MEMBERS, "mine=true"),
    get("api:changes", ANYONE),
    *(get(f"api:{name}", READERS) for name in ("deck", "versions", "draw", *(f"export.{to}" for to in FORMATS))),
    get("api:export.json", but(READERS, ["public"], visitor="404", stranger="404", moderator="404"), "version=2"),
    get("api:draft", but(but(AUTHORS, VISIBILITIES, visitor="404"), ["link", "public"], visitor="403")),
    send("POST", "api:decks", MEMBERS, PACK),
    get("api:duplicates", but(but(AUTHORS, VISIBILITIES, visitor="404"), ["link", "public"], visitor="403")),
    send("PUT", "api:draft", AUTHORS, PACK),
    send("POST", "api:versions", AUTHORS, {}),
    send("PATCH", "api:deck", AUTHORS, {"title": "Changed"}),
    send("PATCH", "api:deck", OWNER, {"visibility": "{other_visibility}"}),
    send("DELETE", "api:deck", OWNER, {}),
    send("POST", "api:draft_cards", AUTHORS, PACK["cards"][0]),
    get("api:draft_card", but(but(AUTHORS, VISIBILITIES, visitor="404"), ["link", "public"], visitor="403")),
    send("PATCH", "api:draft_card", AUTHORS, PACK["cards"][0]),
    send("DELETE", "api:draft_card", AUTHORS, {}),
    send("POST", "api:suggestions", READING_MEMBERS, PACK["cards"][0]),
    get("api:me", MEMBERS),
    get("api:collections", ANYONE),
    get("api:collections", MEMBERS, "mine=true"),
    send("POST", "api:collections", MEMBERS, {"title": "New"}),
    get("api:collection", COLLECTION_READERS),
    send("PATCH", "api:collection", COLLECTOR, {"description": "Changed"}),
    send("DELETE", "api:collection", COLLECTOR, {}),
]
BY_TOKEN = ("decks:collect", "decks:invitation")
# Neither reads a deck or a user. One takes a second to build, and the other is the API's 404.
ABOUT_NOTHING = {"api:schema", "api:None"}


def routes():
    for space in ("decks", "api"):
        for pattern in flat(get_resolver().namespace_dict[space][1]):
            yield f"{space}:{pattern.name}", pattern


def flat(resolver):
    for pattern in resolver.url_patterns:
        yield from flat(pattern) if hasattr(pattern, "url_patterns") else [pattern]


def seed_deck(visibility, people, make_deck):
    """Creates a deck whose version 1 may be approved, whose version 2 is not, and whose working copy has more."""
    owner, moderator = people["owner"], people["moderator"]
    cards = [Card(Side("Plain question?"), id="plain"), Card(Side("Tequila question?"), adult=True)]
    deck = make_deck(cards, title="Roadtrip", visibility=visibility, license=License.CC0)
    CoAuthor.objects.create(deck=deck, user=people["coauthor"], accepted_at=timezone.now())
    authoring.merge_cards(deck=deck, cards=[Card(Side("Unreviewed question?"))])
    publishing.publish(deck=deck, by=owner)
    authoring.merge_cards(deck=deck, cards=[Card(Side("Unpublished question?"))])
    target = reporting.ReportTarget(Case.Kind.DECK, f"deck:{deck.pk}", deck=deck, version=deck.approved or deck.latest)
    case = reporting.file_report(target=target, ground="other", text="Dull", source="somebody")
    card = FrozenCard.objects.get(deck=deck, adult=True)
    about_card = reporting.file_report(
        target=reporting.card_target(card, version=target.version), ground="other", source="x"
    )
    about_card.refresh_from_db()
    other = make_deck(title="Other", visibility="private")
    publishing.set_visibility(deck=other, by=owner, visibility=Visibility.PUBLIC)
    collection, waiting = (collection_edits.create(owner=owner, title=title, decks=[deck]) for title in "AB")
    for each, shared in ((collection, visibility), (waiting, "public")):
        collection_edits.update(collection=each, title=each.title, description="", visibility=Visibility(shared))
    if visibility == "public":
        collection_review.approve(
            collection=collection, wording=collection_review.wording_key(collection), by=moderator
        )
    names = {
        "collection_id": collection.slug,
        "translation": translating.start(original=deck, language="fr", title="Voyage", by=owner).slug,
        "number": waiting.pk,
        "wording": collection_review.wording_key(waiting),
        "deck_id": deck.slug,
        "id": deck.slug,
        "card": "plain",
        "name": "owner",
        "case_id": case.pk,
        "turn": Case.objects.get(pk=case.pk).turn,
        "review_id": Review.objects.get(deck=deck if visibility == "public" else other, state="waiting").pk,
        "decision_id": decisions.mark_black(case=about_card, by=moderator, reason="Rude").pk,
        "suggestion": suggestions.suggest(deck=deck, card=Card(Side("Inbox question?")), sender=None, name="Gran").pk,
        "other_visibility": "link" if visibility == "private" else "private",
    }
    links = {
        "decks:preview": Upload.objects.create(user=owner, deck=deck, data=b"Uploaded question?").token,
        "decks:invitation": InviteLink.objects.create(deck=deck).token,
        "decks:collect": CollectLink.objects.create(deck=deck, brief="Send cards").token,
    }
    return SimpleNamespace(deck=deck, names=names, links=links)


def clients_for(user):
    page, program = Client(), Client()
    if user:
        page.force_login(user)
        program = ApiClient.of(user, scopes=Scope.values)
    return {"decks": page, "api": program}


def attempt(ask, clients, scene):
    """Makes a request, and rolls it back. Returns the response and the app's tables that it wrote to."""
    names = scene.names | {"token": scene.links.get(ask.route)}
    wanted = dict(routes())[ask.route].pattern.converters
    address = f"{reverse(ask.route, kwargs={name: names[name] for name in wanted})}?{ask.query.format(**names)}"
    data = json.loads(re.sub(r"\{(\w+)\}", lambda found: str(names[found[1]]), json.dumps(ask.data)))
    client, writes = clients[ask.route.partition(":")[0]], []
    client.cookies.pop("messages", None)

    def watch(execute, sql, *rest):
        writes.extend(re.findall(r'^(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(decks_\w+)"', sql))
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(watch):
        options = {"data": data, "content_type": "application/json"} if ask.json else {"data": data or None}
        response = getattr(client, ask.method.lower())(address, **options)
        transaction.set_rollback(True)
    return response, writes


def answer(response):
    if response.status_code == 401 or response.get("Location", "").startswith(reverse("account_login")):
        return "in"
    return "ok" if response.status_code < 400 else str(response.status_code)


def secrets_from(ask, visibility, role):
    """Yields the texts that this role must not see. None of the users has confirmed being 18."""
    yield "Tequila"
    if role in ("owner", "coauthor"):
        return
    yield from ("Unpublished", "Inbox question")
    if role == "moderator" and ask.rule is MODERATORS:
        return
    if visibility != "link":
        yield "Unreviewed"
    brings_id = ask.rule not in (ANYONE, MEMBERS)
    if visibility == "private" or (visibility == "link" and not brings_id):
        yield "Plain question"
        if ask.route not in BY_TOKEN:
            yield "Roadtrip"


def faults_of(scene, user, *, like, table):
    visibility, role = like
    clients = clients_for(user)
    Client().get(reverse("api:changes"))  # the first reader after a change writes its place in the feed
    for ask in table:
        response, writes = attempt(ask, clients, scene)
        got, expected, body = answer(response), ask.rule[visibility][role], response.getvalue()
        if got != expected:
            yield f"{ask} gave {got}, not {expected}"
        if role in ("owner", "coauthor") and (ask.route == "decks:download" or ask.route.startswith("api:export")):
            writes = [name for name in writes if name != "decks_download"]  # noted for when the file comes back
        if bool(writes) != (expected == "ok" and ask.writes and not {role, visibility} & set(ask.idle)):
            yield f"{ask} wrote to {writes}"
        yield from (f"{ask} shows {text}" for text in secrets_from(ask, *like) if text.encode() in body)


def test_the_table_has_every_route():
    assert sorted(name for name, _ in routes()) == sorted({ask.route for ask in TABLE} | ABOUT_NOTHING)


@pytest.fixture(autouse=True)
def no_rate_limits(settings):
    settings.PARLOUR_RATE_LIMITS = False


@pytest.fixture
def people(make_user, owner, stranger, moderator, django_user_model):
    django_user_model.objects.update(is_adult=False)
    return dict(zip(ROLES, [None, stranger, make_user("coauthor"), owner, moderator], strict=True))


@pytest.mark.slow
def test_the_table_has_every_method_that_a_route_takes(people, make_deck):
    scene, clients = seed_deck("link", people, make_deck), clients_for(people["owner"])
    asked = {(ask.route, ask.method) for ask in TABLE}
    others = [Ask(route, method, ANYONE) for route in {ask.route for ask in TABLE} for method in METHODS]
    missing = [ask for ask in others if (ask.route, ask.method) not in asked]
    assert [str(ask) for ask in missing if attempt(ask, clients, scene)[0].status_code != 405] == []


@pytest.mark.parametrize("visibility", VISIBILITIES)
@pytest.mark.slow
def test_each_role_gets_what_the_table_says_and_no_more(visibility, people, make_deck):
    scene = seed_deck(visibility, people, make_deck)
    faults = [
        f"{role}: {fault}"
        for role in ROLES
        for fault in faults_of(scene, people[role], like=(visibility, role), table=TABLE)
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_until_its_first_approval_a_public_deck_is_as_good_as_private(people, make_deck):
    scene = seed_deck("private", people, make_deck)
    publishing.set_visibility(deck=scene.deck, by=people["owner"], visibility=Visibility.PUBLIC)
    assert list(faults_of(scene, people["stranger"], like=("private", "stranger"), table=TABLE)) == []


@pytest.mark.slow
def test_a_deck_in_the_bin_is_out_of_everybodys_reach_until_its_owner_takes_it_out(people, make_deck):
    scene = seed_deck("public", people, make_deck)
    authoring.bin_deck(deck=scene.deck)
    changed = {"decks:unbin": MEMBERS} | dict.fromkeys(BY_TOKEN, NOBODY)
    table = [replace(ask, rule=changed.get(ask.route, ask.rule)) for ask in TABLE]
    # My decks shows the bin, an upload is its sender's whatever becomes of the deck, and the owner has another to tidy.
    table = [ask for ask in table if ask.route not in ("decks:mine", "decks:preview")]
    table = [replace(ask, idle=()) if ask.route == "decks:tidy_all" else ask for ask in table]
    table = [ask for ask in table if "collection" not in str(ask)]  # a collection stays when its deck is in the bin
    assert list(faults_of(scene, people["owner"], like=("private", "stranger"), table=table)) == []
