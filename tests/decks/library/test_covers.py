import re
import struct
import zlib

import pytest
from django.conf import settings
from lxml import html

from decks import covers, publishing
from decks.collaboration import copying
from decks.core import subprocesses
from decks.covers import Cover
from decks.drafts import authoring
from decks.library.deck_covers import cover_of
from decks.models import Deck

MOON = Cover("blue", "plain", "moon")


def size_and_first_pixel(png):
    first_row = zlib.decompressobj().decompress(png.partition(b"IDAT")[2], 4)
    return (*struct.unpack(">II", png[16:24]), f"#{first_row[1:].hex()}")


def test_every_colour_pattern_and_emblem_is_drawn():
    css = (settings.ASSETS / "static/css/covers.css").read_text()
    assert dict(re.findall(r"\.colour-(\w+) { --colour: (#\w+)", css)) == covers.COLOUR_VALUES
    assert list(covers.COLOUR_VALUES) == list(covers.COLOURS)
    assert re.findall(r"\.pattern-(\w+)", css) == list(covers.PATTERNS)
    assert {file.stem for file in (settings.ASSETS / "static/img/emblems").iterdir()} == set(covers.EMBLEMS)


@pytest.mark.parametrize("colour", covers.COLOUR_VALUES.values())
def test_white_text_can_be_read_on_the_lightest_part_of_a_cover(colour):
    tinted = [(part + (255 - part) / 15) / 255 for part in bytes.fromhex(colour[1:])]
    red, green, blue = (((part + 0.055) / 1.055) ** 2.4 for part in tinted)
    assert 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) >= 4.5


def test_a_default_cover_outlives_its_decks_link(make_deck):
    deck = make_deck()
    before = cover_of(deck, deck.latest)
    publishing.replace_link(deck=deck)
    assert before.is_known
    assert cover_of(deck, deck.latest) == before


@pytest.mark.slow
def test_a_link_unfurls_with_the_published_cover_which_is_drawn_once(client, make_deck, owner, monkeypatch):
    deck = make_deck(title='#panic("x") 夜 🌙', cover=MOON)
    authoring.update_details(deck=deck, cover=Cover("red", "dots", "cat"))
    [address] = html.fromstring(client.get(deck.get_absolute_url()).text).xpath("//meta[@property='og:image']/@content")
    response = client.get(address)
    assert size_and_first_pixel(response.content) == (1200, 630, covers.COLOUR_VALUES["blue"])
    monkeypatch.delattr(subprocesses, "run")
    assert client.get(address).content == response.content
    assert client.get(address, headers={"If-None-Match": response["ETag"]}).status_code == 304
    publishing.set_visibility(deck=deck, by=owner, visibility="private")
    assert client.get(address, headers={"If-None-Match": response["ETag"]}).status_code == 404


def details_form(client, deck):
    address = f"/decks/{deck.slug}/details/"
    [form] = html.fromstring(client.get(address).text).xpath("//form[.//*[@id='cover-picker']]")
    return lambda **changes: client.post(address, dict(form.form_values()) | changes)


def test_two_authors_pick_different_parts_of_a_cover_and_copies_and_restores_keep_it(author, deck, owner):
    default = cover_of(deck, deck)
    details_form(author, deck)(title="Renamed")
    assert Deck.objects.get().cover is None
    first, second = details_form(author, deck), details_form(author, deck)
    first(colour="black", audience=["work", "family"])
    second(emblem="ghost")
    assert "Meanwhile" in second(colour="brown").text
    assert second(pattern="<b>").status_code == 200
    deck.refresh_from_db()
    picked = (Cover("black", default.pattern, "ghost"), ("family", "work"))
    version = publishing.publish(deck=deck, by=owner)
    details_form(author, deck)(colour="brown", audience=[])
    assert Deck.objects.get().audience == []
    publishing.restore(deck=deck, version=version, keep_black=False)
    copying.fork(version=version, by=owner, adult=False)
    assert [(each.as_pack().cover, each.as_pack().audience) for each in Deck.objects.all()] == [picked] * 2
