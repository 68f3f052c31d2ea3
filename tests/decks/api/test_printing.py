"""The PDF, read back with Poppler, and the page that offers it."""

import subprocess

import lxml.html
import pytest

from decks.formats.writers import pdf
from decks.formats.writers.pdf.layout import PAPER_SIZES_MM, Layout
from decks.pack import Card, Kind, Pack, Side
from tests.support import programs

pytestmark = pytest.mark.live  # starts Poppler

MM = 72 / 25.4


def poppler(program, data, *flags):
    return subprocess.run([programs.find(program), *flags], input=data, capture_output=True, check=True).stdout


def words(data):
    """For each page: its words, each with its left, top, right and bottom in millimetres."""
    document = lxml.html.fromstring(poppler("pdftotext", data, "-bbox", "-", "-").decode())
    edges = ("xmin", "ymin", "xmax", "ymax")
    return [[(w.text, *(float(w.get(edge)) / MM for edge in edges)) for w in page] for page in document.iter("page")]


def text(data):
    return " ".join(poppler("pdftotext", data, "-raw", "-", "-").decode().split())


def colours(data, page):
    pixels = poppler("pdftoppm", data, "-r", "30", "-f", str(page), "-l", str(page)).split(b"\n", 3)[3]
    return list(zip(pixels[::3], pixels[1::3], pixels[2::3], strict=True))


def printed(cards, kind=Kind.PERSONAL, title="Deck", **layout):
    return pdf.typeset(pdf.prepare_job(Pack(title, kind, tuple(cards)), Layout(**layout)))


def numbered(count):
    return [Card(Side(f"front{n}"), Side(f"back{n}")) for n in range(count)]


def cell(layout, x, y):
    width, height = PAPER_SIZES_MM[layout.paper]
    left, top = (width - layout.columns * layout.width) / 2, (height - layout.rows * layout.height) / 2
    return (x - left) // layout.width, (y - top) // layout.height


@pytest.mark.parametrize("options", [{}, {"paper": "letter", "width": 88, "height": 63}])
def test_each_back_lies_behind_its_front(options):
    layout, pages = Layout(**options), words(printed(numbered(11), **options).data)
    width = PAPER_SIZES_MM[layout.paper][0]
    places = {
        word: (number // 2, cell(layout, width - x if number % 2 else x, y))
        for number, page in enumerate(pages)
        for word, x, y, *_ in page
    }
    fronts = [places[f"front{n}"] for n in range(11)]
    assert fronts == [places[f"back{n}"] for n in range(11)]
    assert len(set(fronts)) == 11


def test_the_longest_texts_stay_on_the_smallest_card():
    options = {"width": 40, "height": 40, "side": "standard"}
    cards = [Card(Side("Wow " * 75, tuple("Wow " * 20 for _ in range(6)))), Card(Side("W" * 300))]
    [page] = words(printed(cards, **options).data)
    found = [(word, edges) for word, *edges in page if word.startswith("W")]
    assert sum(word.count("W") for word, _edges in found) == 75 + 120 + 300
    for word, (left, top, right, bottom) in found:
        corners = {cell(Layout(**options), *corner) for corner in ((left - 2, top - 2), (right + 2, bottom + 2))}
        assert corners == {(0, 0) if word == "Wow" else (1, 0)}


def test_text_is_never_markup_and_a_large_decks_batches_join_into_one_pdf(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_UNSPLIT_CARDS", 9)
    monkeypatch.setattr(pdf, "CARDS_PER_PART", 9)
    data = printed([Card(Side("#panic() *a* $b$")), *numbered(19)], title="/Type /Page").data
    assert len(words(data)) == 6
    assert all(part in text(data) for part in ("#panic()", "*a*", "$b$", "front18", "back18"))


def test_each_sheet_credits_the_sources_of_its_own_cards_as_text():
    sources = ["#(6*7) *Gran*"] * 9 + [f"Blog {number} {'w' * 140}" for number in range(9)]
    cards = [Card(Side(f"Who is {number}?"), source=source) for number, source in enumerate(sources)]
    pages = poppler("pdftotext", printed(cards, side="standard").data, "-raw", "-", "-").decode().split("\f")
    first, second = (" ".join(page.split()) for page in pages[:2])
    assert first.count("#(6*7) *Gran*") == 1
    assert "Blog" not in first
    assert all(f"Blog {number}" in second for number in range(9))


def test_wordy_cards_are_typeset_in_smaller_batches():
    def parts(side):
        job = pdf.prepare_job(Pack("Deck", Kind.PERSONAL, tuple(Card(side, side) for _ in range(90))), Layout())
        return [len(part["cards"]) for part in pdf.split_job(job | {"missing": None})]

    assert parts(Side("Short?")) == [90]
    assert parts(Side("長" * 300)) == [9] * 10


def test_extended_sides_are_red_and_black_cards_black_unless_ink_is_saved():
    def dark(**layout):
        return sum(max(pixel) < 40 for pixel in colours(printed([Card(Side("x"), adult=True)], **layout).data, 1))

    assert dark() > 5 * dark(save_ink=True)
    data = printed([Card(Side("MMM " * 5), Side("MMM " * 5))]).data
    assert [any(r > g + 80 and r > b + 80 for r, g, b in colours(data, page)) for page in (1, 2)] == [False, True]


def test_the_box_has_each_games_own_pieces():
    personal, number = (text(printed(numbered(1), kind, box=True).data) for kind in Kind)
    assert (personal.count("Answer as the person"), number.count("One number a round")) == (18, 12)
    assert all("How to play" in game and "Score pad" in game for game in (personal, number))


@pytest.mark.parametrize(
    ("kind", "options", "text"),
    [
        (Kind.PERSONAL, {}, "Tea?"),
        (Kind.PERSONAL, {"box": True}, "Tea?"),
        (Kind.NUMBER, {"box": True, "side": "standard", "width": 89, "height": 127}, "Tea?"),
        (Kind.NUMBER, {}, "\U0010fff0?"),
    ],
)
def test_the_preview_counts_the_sheets_that_the_pdf_has(kind, options, text):
    job = pdf.prepare_job(Pack("Deck", kind, (Card(Side(text)), *numbered(9))), Layout(**options))
    pages = len(words(pdf.typeset(job).data))
    assert pdf.preview(job).sheets == (pages if "side" in options else (pages + 1) // 2)


def test_a_character_that_no_font_has_is_named_first_and_fronts_stay_on_odd_pages(api, make_deck):
    deck = make_deck([Card(Side("Café?")), Card(Side("What is \U0010fff0?"))])
    response = api.get(f"decks/{deck.slug}/export.pdf")
    assert response["Parlour-Missing-Characters"] == "U+10FFF0"
    warning, blank, front, _back = ([word for word, *_ in page] for page in words(response.content))
    assert ("U+10FFF0" in warning, blank, "Café?" in front) == (True, [], True)


def test_only_an_uncached_pdf_counts_towards_the_print_limit(api, mixed, settings):
    settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"prints": "1/day"}
    path = f"decks/{mixed.slug}/export.pdf"
    assert [api.get(path + query).status_code for query in ("", "", "?box=true")] == [200, 200, 429]


def test_the_download_page_gives_the_cards_that_were_chosen_and_may_be_seen(client, mixed):
    path = f"/decks/{mixed.slug}/download/"
    assert b"wicked" not in client.post(path, {"choose": "on"}).content
    assert b"wicked" not in client.post(path, {"format": "txt", "adult": "include"}).content
    chosen = {"format": "txt", "choosing": "on", "card": ["front", "black"], "adult": "include", "width": "x"}
    assert client.post(path, chosen).content == b"Tea or coffee?\n"
    assert b"No cards are left" in client.post(path, chosen | {"card": []}).content
    refused = client.post(path, chosen | {"size": "measure", "width": "5"})
    assert list(refused.context["form"].errors) == ["width"]
    assert [card["uid"] for card in refused.context["choices"] if card["ticked"]] == ["front"]
    client.post("/accounts/adult/", {"adult": "on"})
    response = client.post(path, chosen | {"side": "standard"})
    assert response.content == b"Tea or coffee?\nA wicked secret?\n"
    assert response["Content-Disposition"] == 'attachment; filename="road-trip-v1.txt"'


def test_a_decks_page_shows_a_curl_line_that_works(client, make_deck, owner):
    def line(deck):
        page = lxml.html.fromstring(client.get(deck.get_absolute_url()).content)
        return next(pre.text for pre in page.cssselect("pre") if pre.text.startswith("curl "))

    assert client.get(line(make_deck()).removeprefix("curl ")).json()["title"] == "Road trip"
    client.force_login(owner)
    assert "Bearer $TOKEN" in line(make_deck(visibility="private"))
