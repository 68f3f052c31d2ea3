"""The site's own name, logo, colour and pages."""

import io
import itertools
import re

import pytest
from django.conf import settings as project
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from accounts import notices
from accounts.branding import colours, editing, logo, markdown
from accounts.models import SitePage, SiteSettings
from accounts.push import sending
from config import error_views
from tests.support.http_players import Page

pytestmark = pytest.mark.django_db

NAME = "St. Anne’s, Year 9"


def upload(picture, kind="PNG", trailing=b""):
    file = io.BytesIO()
    picture.save(file, kind)
    return SimpleUploadedFile("logo.png", file.getvalue() + trailing)


def test_a_page_that_is_out_of_date_saves_only_what_was_edited_on_it(client, admin):
    def open_form():
        [form] = Page(client.get("/accounts/site/").text).all("form[enctype]")
        return dict(form.form_values())

    client.force_login(admin)
    editing.change_settings(name="Old", announcement="Shut on Friday", colour="ffe600")
    first, second = open_form(), open_form()
    client.post("/accounts/site/", first | {"name": NAME, "announcement": "", "default_colour": "on"})
    refused = client.post("/accounts/site/", second | {"contact": "nobody"})
    [again] = Page(refused.text).all("form[enctype]")
    client.post("/accounts/site/", dict(again.form_values()) | {"contact": "help@school.example"})

    saved = SiteSettings.objects.values_list("name", "announcement", "colour", "contact").get()
    assert saved == (NAME, "", "", "help@school.example")


def test_a_change_shows_at_once_on_a_cached_page_which_still_costs_one_query(client, admin, django_assert_num_queries):
    visitor = Client()
    assert "/site/" not in visitor.get("/").text.replace("/site/manifest", "")
    client.force_login(admin)
    client.post(
        "/accounts/site/",
        {"name": NAME, "colour": "#FFE600", "announcement": "Shut *Friday*\n<b>", "contact": "help@school.example"},
    )

    page = visitor.get("/").text
    with django_assert_num_queries(1):
        visitor.get("/")
    assert "Parlour" not in page
    assert f"<title>{NAME} ·" in page
    assert "Shut <em>Friday</em> &lt;b&gt;" in page
    assert "mailto:help@school.example" in page
    assert "--felt: #" in visitor.get(re.search(r"/site/ffe600\.css", page)[0]).text
    assert visitor.get("/site/manifest.webmanifest").json()["name"] == NAME


def test_the_name_is_in_mail_and_on_the_page_for_a_failed_database(client, owner, rf, django_assert_num_queries):
    editing.change_settings(name=NAME)
    notice = notices.notify(user=owner, message="Hello")
    mail = notices.as_mail(notice, "owner@mail.example")

    assert mail.subject == f"[{NAME}] Hello"
    assert mail.message()["From"].endswith("?= <parlour@localhost>")
    with django_assert_num_queries(0):
        assert NAME in error_views.server_error(rf.get("/")).text


def test_mail_can_come_from_an_international_domain(owner, settings):
    settings.DEFAULT_FROM_EMAIL = '"Club, The" <post@bücher.example>'
    mail = notices.as_mail(notices.notify(user=owner, message="Hello"), "owner@mail.example")
    assert mail.message()["From"] == '"Club, The" <post@xn--bcher-kva.example>'


def test_any_colour_is_as_readable_as_the_default():
    stylesheet = (project.ASSETS / "static/css/site.css").read_text()
    for name, default in colours.DEFAULTS.items():
        assert f"--{name.removeprefix('dark-')}: {default};" in stylesheet
    for parts in itertools.product((0, 90, 170, 255), repeat=3):
        for name, default in colours.DEFAULTS.items():
            ours, usual = (
                colours.luminance(colours.parse(c)) for c in (colours.palette(bytes(parts).hex())[name], default)
            )
            assert ours >= usual if usual > 0.5 else ours <= usual
    assert colours.luminance((119, 119, 119)) == pytest.approx(0.1845, abs=0.0001)


def test_a_logo_is_drawn_afresh_shown_to_visitors_and_can_be_removed(client, admin, owner, settings):
    settings.PARLOUR_MEMBERS_ONLY, visitor = True, Client()
    client.force_login(admin)
    white_on_nothing = Image.new("RGBA", (300, 100))
    white_on_nothing.paste("white", (0, 0, 300, 20))
    white_on_nothing.paste("white", (0, 80, 300, 100))
    client.post("/accounts/site/", {"logo": upload(white_on_nothing, trailing=b"<script>")})
    client.post("/accounts/site/", {"name": NAME})

    shown = visitor.get(Page(visitor.get("/").text).all("img.logo")[0].get("src"))
    assert shown["Content-Type"] == "image/png"
    assert b"<script>" not in shown.content
    assert max(Image.open(io.BytesIO(shown.content)).getpixel((0, 0))) < 64
    icons = visitor.get("/site/manifest.webmanifest").json()["icons"]
    for icon in icons:
        assert "{}x{}".format(*Image.open(io.BytesIO(visitor.get(icon["src"]).content)).size) == icon["sizes"]
    assert sending.compose([notices.notify(user=owner, message="Hello")])["icon"] == icons[0]["src"]

    client.post("/accounts/site/", {"remove_logo": "on"})
    assert not Page(visitor.get("/").text).all("img.logo")
    assert visitor.get(icons[0]["src"]).status_code == 404


def test_a_logo_in_the_middle_of_a_white_page_is_cut_out_of_it():
    page = Image.new("RGB", (1000, 700), "white")
    page.paste("navy", (400, 300, 560, 380))
    made = Image.open(io.BytesIO(logo.make_pictures(upload(page, "JPEG"))["logo"]))
    assert made.convert("L").point(lambda level: level < 128).histogram()[1] > 0.6 * made.width * made.height


def test_a_pasted_address_becomes_a_link_once():
    line = "See https://a.example/?b=1&c=2, ask d@e.org or [**www.f.org** www.g.org](/h/). <i>`https://j.example`"
    links = Page(markdown.render_line(line)).all("a, i")
    assert [link.get("href") for link in links] == ["https://a.example/?b=1&c=2", "mailto:d@e.org", "/h/"]


def test_bad_settings_are_named_and_nothing_is_saved(client, admin):
    client.force_login(admin)
    whole = upload(Image.effect_noise((64, 64), 50)).read()
    for field, value, cause in [
        ("logo", SimpleUploadedFile("logo.png", b'<svg xmlns="http://www.w3.org/2000/svg"/>'), "Save an SVG as a PNG"),
        ("logo", SimpleUploadedFile("logo.png", whole[:200]), "damaged"),
        ("logo", upload(Image.new("1", (5000, 5000))), "too many pixels"),
        ("logo", upload(Image.new("RGBA", (9, 9))), "wholly transparent"),
        ("logo", upload(Image.new("RGB", (900, 1))), "too narrow"),
        ("colour", "red;}", "Give a colour"),
        ("contact", "javascript:alert(1)", "Give an email address"),
    ]:
        page = client.post("/accounts/site/", {"name": NAME, field: value}).text
        assert cause in page
        assert f'value="{NAME}"' in page
    assert not SiteSettings.objects.exists()


def test_pages_are_markdown_without_html_open_to_visitors_and_linked_once_they_exist(client, admin, settings):
    settings.PARLOUR_MEMBERS_ONLY, visitor = True, Client()
    client.force_login(admin)
    text = "Be **kind**. <img src=x> [a](javascript:alert(1)) ![b](/b.png)\n\n# More\n\n| a |\n|:-:|\n| b |"
    assert "<strong>kind" in client.post("/accounts/site/terms/", {"text": text, "preview": ""}).text
    assert visitor.get("/terms/").status_code == 404

    form = Page(client.get("/accounts/site/terms/").text).all("[name=based_on]")[0]
    save = {"text": text, "based_on": form.get("value")}
    assert [client.post("/accounts/site/terms/", save).status_code for _twice in range(2)] == [302, 302]
    page = Page(visitor.get("/terms/").text)
    assert [each.text for each in page.all("h1, main h2, main strong")] == ["Terms", "kind", "More"]
    assert not page.all("main img, [style], [href^=javascript]")
    signup = Page(visitor.get("/accounts/signup/").text)
    assert [link.get("href") for link in signup.all("main form a, footer a")] == ["/terms/", "/terms/"]

    stale = client.post("/accounts/site/terms/", save | {"text": ""})
    assert "changed after you opened it" in stale.text
    assert SitePage.objects.exists()
    client.post("/accounts/site/terms/", {"based_on": stale.context["form"]["based_on"].value()})
    assert "/terms/" not in visitor.get("/").text
