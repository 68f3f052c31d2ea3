"""No route leaks text from a draft, a pending version, a black card or anything taken down."""

from collections import defaultdict

import pytest

from accounts.models import User
from tests.support import route_walker
from tests.support.seeded_site import BLACK, DOWN, DRAFT, DRAFT_TITLE, GONE, HIDDEN, OPEN, PENDING, ROLES, seed_site

pytestmark = pytest.mark.slow

AUTHORS = {"owner", "coauthor"}
MODERATORS = {"moderator", "admin"}
ADULTS = {"adult guest", "owner", "moderator"}
# Every role opens every route. These also try its options and post to it: an outsider, an author and an adult.
THOROUGH_ROLES = {"stranger", "coauthor", "moderator"}
MODERATION_ROUTES = {
    "decks:queue",
    "decks:review",
    "decks:review_collection",
    "decks:case",
    "decks:decision",
    "decks:log",
}
# An author hands these links out, and they name the deck as it is now.
HANDED_OUT = {"decks:collect", "decks:invitation"}
WORKING_COPY = {"decks:edit", "decks:edit_card", "decks:tag_row", "decks:mine", "decks:standing"}
WORKING_COPY |= {"decks:tidy", "decks:tidy_all", "decks:more_like_this"}
WORKING_COPY |= {"api:draft", "api:draft_card", "accounts:download"}

# Versions 2 and 4 were never approved. Each query is tried wherever a view looks for its first field.
QUERIES = [
    *({field: "xq"} for field in ("q", "search")),
    *({"version": number} for number in (1, 4)),
    *({"from": old, "to": new} for old, new in [(1, 2), (1, 3), (3, 4), (3, "draft")]),
    *({"card": uid} for uid in ("down", "black", "pending", "draft")),
    *({"show": which} for which in ("down", "black", "cards", "ours")),
    *({"tag": tag} for tag in ("shared", "-unheard of")),
    {"adult": "include"},
    {"mine": "true"},
    {"author": "owner"},
]
POSTED = {"version": 1, "format": "json", "adult": "include", "all": "on", "card": ["down", "black", "ruled", "open"]}


def belongs(mark, role, route):
    moderating = role in MODERATORS and route in MODERATION_ROUTES
    return {
        DRAFT: role in AUTHORS,
        DRAFT_TITLE: role in AUTHORS or route in HANDED_OUT,
        PENDING: role in AUTHORS or moderating,
        BLACK: role in ADULTS,
        DOWN: (role in AUTHORS and route in WORKING_COPY) or moderating,
        GONE: role == "owner" or moderating,
    }[mark]


def visit(client, address, site, *, thorough):
    listed, *others = site.decks
    yield (first := client.get(address))
    if not thorough or any(slug in address for slug in others):
        return
    with route_walker.record_query_fields() as fields:
        route_walker.get_uncached(client, address)
    named = [{"deck": slug} for slug in site.decks] if "deck" in fields else []
    for query in QUERIES + named:
        if next(iter(query)) in fields:
            yield client.get(address, (named[0] if named and "author" not in query else {}) | query)
    if first.status_code == 405 or (first.status_code == 200 and listed in address):
        with route_walker.rolled_back(client):
            yield client.post(address, POSTED, follow=True)


def walk(site, role, *, thorough):
    """Visits every route. Returns, for each marker word, the routes that showed it, with a URL for each."""
    client, seen = site.browser(role), defaultdict(dict)
    # The other decks are the same to every outsider, so the least and the most trusted of them stand for all.
    values = site.values | ({"deck_id": site.decks, "id": site.decks} if role in ("guest", "admin") else {})
    if role == "adult guest":
        client.post("/accounts/adult/", {"adult": "on"})
    for route in route_walker.routes():
        for address in route.addresses(values):
            for response in visit(client, address, site, thorough=thorough):
                text, asked = route_walker.response_text(response).lower(), response.request
                landed = response.resolver_match.view_name if getattr(response, "redirect_chain", None) else route.name
                for mark in (OPEN, *HIDDEN):
                    if mark in text:
                        seen[mark][landed] = f"{asked['REQUEST_METHOD']} {asked['PATH_INFO']}?{asked['QUERY_STRING']}"
    return seen


def test_marked_text_is_found_only_where_it_belongs(db, settings):
    settings.PARLOUR_RATE_LIMITS = False
    site = seed_site()
    # Those who may see most go first, so that any cache holds what it could leak.
    seen = {
        role: walk(site, role, thorough=role in THOROUGH_ROLES) for role in (*reversed(ROLES), "adult guest", "guest")
    }

    leaks = [
        f"{role} saw {mark} at {address} ({route})"
        for role, marks in seen.items()
        for mark in HIDDEN
        for route, address in marks[mark].items()
        if not belongs(mark, role, route)
    ]
    assert not leaks, "\n".join(leaks)
    # The walk can find a mark: in each kind of file, and of each kind where it does belong.
    assert {"decks:deck", "api:export.json", "api:export.xlsx", "api:export.pdf"} <= seen["guest"][OPEN].keys()
    assert {"decks:library", "api:cards"} <= seen["guest"][OPEN].keys()
    assert "decks:source" in seen["stranger"][OPEN]
    assert "api:cards" in seen["moderator"][BLACK]
    assert "play_api:game" in seen["stranger"][OPEN]
    assert all("decks:edit" in seen["owner"][mark] for mark in (DRAFT, DRAFT_TITLE, PENDING, BLACK, DOWN))
    assert "api:export.pdf" in seen["moderator"][BLACK]
    assert "accounts:download" in seen["coauthor"][DRAFT]
    assert {"decks:deck", "play:recap"} <= seen["adult guest"][BLACK].keys()
    assert "decks:review" in seen["moderator"][PENDING]
    assert "decks:case" in seen["moderator"][GONE]

    # With black cards off, not even an adult who both wrote them and moderates finds one. None is deleted.
    User.objects.update(is_moderator=False, is_superuser=False)
    User.objects.filter(username="owner").update(is_moderator=True)
    settings.PARLOUR_ADULT = False
    assert walk(site, "owner", thorough=True)[BLACK] == {}
    settings.PARLOUR_ADULT = True
    assert BLACK in site.browser("owner").get(f"/decks/{site.decks[0]}/").text
