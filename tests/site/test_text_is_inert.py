"""Markup, template syntax and spreadsheet formulas that users type stay plain text on every route."""

import csv
import io
import itertools
import random
import re
import zipfile
from urllib.parse import urljoin, urlsplit

import lxml.html
import pytest
from django.apps import apps
from django.db import models
from django.test import Client

from accounts import notices
from accounts.models import Notice, User
from decks import publishing
from decks.drafts import authoring
from decks.models import Visibility
from decks.pack import Card, Kind, Pack, Side
from play.models import Game
from tests.support import route_walker
from tests.support.http_players import HttpPlayer
from tests.support.seeded_site import seed_site

pytestmark = pytest.mark.slow

# Short enough for a player's name. What follows it is for Django's tags, Python's formatting and Typst.
SHORT = """=1"'><x-y>{{ 7|add:42 }}"""
TYPED = SHORT + "{% now 'Y' %}%(a)s{a}#(6*7)"
# Columns that the server fills, or that take only a few safe characters.
NOT_TYPED = re.compile(
    r".*\.(.*_key|key|uid|.*slug|token|.*digest|stamp|language|.*license|password|username|email|source_url|.*code)"
    r"|Notice\.(message|url)|Case\.subject|AuditEntry\.moderator|Passage\.text|Card\.wording_of|Download\.(etag|side)"
    r"|Report\.source|.*\.(circle|.*device)|RoundResult\.asked|Heartbeat\.process|CollectionEntry\.link"
    r"|Notice\.about|NoticePreferences\.(time_zone|site_url)|PushSubscription\.endpoint"
    r"|SiteSettings\.colour"
    r"|Translation\.told|TranslatedCard\.wording"
    r"|Evening\.zone|.*\.character|Embedding\.model|(Similar|Distinct)Pair\.(model|first|second)"
)


def with_markup(word):
    return f"{TYPED} {word}"


def faults_in_html(text):
    if "<x-y" in text or """1"'""" in text:
        yield "markup is not escaped"
    if "&amp;lt;x-y" in text:
        yield "markup is escaped twice"
    if "x-y&gt;49" in text or re.search(r"add:42 }}\d{4}", text):
        yield "template syntax ran"


def faults_in(response):
    kind, body = response.get("Content-Type", "").partition(";")[0], route_walker.body_of(response)
    if any("<x-y" in value for value in response.headers.values()):
        yield "markup is in a header"
    if kind in ("text/html", "image/svg+xml"):
        yield from faults_in_html(body.decode())
    elif kind in ("text/csv", "text/tab-separated-values"):
        rows = csv.reader(io.StringIO(body.decode("utf-8-sig")), delimiter="," if kind == "text/csv" else "\t")
        yield from ("a cell is a formula" for row in rows for cell in row if cell.startswith(("=", "+", "-", "@")))
    elif kind.endswith("spreadsheetml.sheet"):
        book = zipfile.ZipFile(io.BytesIO(body))
        parts = [lxml.etree.fromstring(book.read(name)) for name in book.namelist() if name.endswith(".xml")]
        yield from (f"a workbook has a {each.tag}" for part in parts for each in part.iter("{*}f", "{*}x-y"))
    elif kind == "application/pdf":
        if "".join(TYPED.split()) not in "".join(route_walker.pdf_text(body).split()):
            yield "a PDF does not have the text as it was typed"
    elif b"<x-y" in body and response["X-Content-Type-Options"] != "nosniff":
        yield "a browser could take this for a page"


def filled_forms(response):
    """Yields each form that takes text, with every text field filled, once for each of its buttons."""
    for form in lxml.html.fromstring(response.text).forms:
        boxes = form.xpath(
            ".//textarea[@name] | .//input[@name][not(@type) or contains('text search url email', @type)]"
        )
        if boxes and form.method == "POST":
            first_choices = {
                radio.name: radio.get("value") for radio in reversed(form.xpath(".//input[@type='radio']"))
            }
            typed = {box.name: TYPED[: int(box.get("maxlength", 999))] for box in boxes}
            buttons = [{each.get("name"): each.get("value", "")} for each in form.xpath(".//button[@name]")]
            for button in buttons or [{}]:
                action = urljoin(f"{response.request['PATH_INFO']}?{response.request['QUERY_STRING']}", form.action)
                yield action, first_choices | dict(form.form_values()) | typed | button


def visit(browsers, address, posted):
    """Yields the responses to markup in each query parameter and form, for the first client that is let in."""
    for client in browsers:
        with route_walker.record_query_fields() as fields:
            first = route_walker.get_uncached(client, address)
        yield first
        if first.status_code == 200:
            break
    for field in sorted(fields):
        yield client.get(address, {field: TYPED})
    if "show" in fields:
        yield client.get(address, {"show": "cards"})
    if first.status_code == 200 and first["Content-Type"].startswith("text/html") and "<form" in first.text:
        for action, data in filled_forms(first):
            if (form := (first.resolver_match.route, urlsplit(action).path.split("/")[-2], *data)) not in posted:
                posted.add(form)
                with route_walker.rolled_back(client):
                    yield client.post(action, data, follow=True)


@pytest.fixture
def site(db, settings):
    settings.PARLOUR_RATE_LIMITS = False
    return seed_site(with_markup)


def columns_without_markup():
    for app in ("accounts", "decks", "play"):
        for model in apps.get_app_config(app).get_models():
            for field in model._meta.fields:
                name = f"{model.__name__}.{field.name}"
                free = isinstance(field, models.CharField | models.TextField) and not field.choices
                marked = {f"{field.name}__contains": "<x-y>"}
                if free and not NOT_TYPED.fullmatch(name) and not model.objects.filter(**marked).exists():
                    yield name


def faults_in_a_game(kind, host):
    """Plays a game with markup in the names, cards and answers, and returns the faults on its pages."""
    choices = (TYPED, "No") if kind == "personal" else ()
    cards = [Card(Side(with_markup(f"front {n}"), choices), Side(with_markup(f"back {n}"))) for n in range(20)]
    people = [HttpPlayer(Client(), SHORT[:-1] + str(n)) for n in range(3)]
    people[0].client = host
    deck = authoring.create_deck(owner=User.objects.get(username="forker"), pack=Pack(TYPED, kind, tuple(cards)))
    publishing.publish(deck=deck, by=deck.owner, visibility=Visibility.LINK)
    room = people[0].host(deck.slug, sides="mixed", turns=1, share_ties="on")
    for person in people[1:]:
        person.room = room
        person.join()
        assert not person.move("add_card", TYPED)
    dice, screen, pages = random.Random(0), HttpPlayer(Client(), "", room), []
    for person in itertools.islice(itertools.cycle(people), 2_000):
        pages.append(page := person.look())
        if page.phase == "over":
            break
        if forms := page.forms():
            form = dice.choice(forms)
            person.move(form, TYPED if form.typed == "text" else None)
        if len(pages) > 1 and page.phase != pages[-2].phase:
            pages.append(screen.look("screen/"))
    assert page.phase == "over"
    assert any(with_markup("back") in page.says() for page in pages)
    return [f"{fault}: a game, {page.phase}" for page in pages for fault in faults_in_html(page.text)]


def test_what_people_type_is_inert_wherever_it_is_shown(site):
    faults = [fault for kind in Kind for fault in faults_in_a_game(kind, site.browser("stranger"))]
    assert list(columns_without_markup()) == [], "Have `seed_site` fill these, or say that nobody types them."
    site.values["key"] = list(Game.objects.values_list("key", flat=True))
    showing = set()
    browsers, posted = [site.browser(role) for role in ("owner", "admin", "stranger", "guest")], set()
    for route in route_walker.routes():
        for address in route.addresses(site.values):
            for response in visit(browsers, address, posted):
                asked = " ".join(response.request[part] for part in ("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING"))
                faults += [f"{fault}: {asked}" for fault in set(faults_in(response))]
                if "x-y" in route_walker.response_text(response):
                    showing.add(route.name)

    assert not faults, "\n".join(faults)
    pages = {"home", "library", "deck", "edit", "history", "inbox", "standing", "review", "case", "decision", "log"}
    files = {f"api:export.{to}" for to in ("json", "csv", "tsv", "xlsx", "txt", "pdf")}
    assert {f"decks:{page}" for page in pages} | files | {
        "accounts:notices",
        "accounts:tokens",
        "play:recap",
    } <= showing

    for notice in Notice.objects.filter(params__has_key="title"):
        mail = notices.as_mail(notice, "someone@mail.example").message()
        assert mail.get_content_type() == "text/plain"
        assert TYPED in mail.get_payload(decode=True).decode()
