"""Exporting a spreadsheet and importing it again. openpyxl, which Parlour does not use, makes and edits the files."""

import openpyxl
from playwright.sync_api import expect

from tests.support import browsing

ROWS = [
    ["Question", "Options", "Back", "18+"],
    ["Which seat do you take?", "Window|Aisle", "Which flight did you miss?", "no"],
    ["Tea or coffee?", None, "What do you drink at midnight?", "no"],
    ["Whose bed did you wake in?", None, "Whose sofa?", "yes"],
    ["What did you want to be?", None, None, "no"],
    ["Who snores?", None, None, "no"],
]


def type_over(page, old, new):
    with page.expect_response("**/save/"):
        page.locator("#rows [data-cell]").filter(has_text=old).fill(new)
        page.keyboard.press("Tab")
    expect(page.locator("#save-state")).to_have_attribute("data-state", "saved")


def download(page, editor, path):
    page.goto(editor)
    page.get_by_role("link", name="Download").click()
    expect(page.locator("#source")).to_contain_text("You get the working copy")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Excel workbook").click()
    saved.value.save_as(path)
    return openpyxl.load_workbook(path)


def upload(page, book, path):
    book.save(path)
    page.set_input_files("[name=file]", path)
    page.get_by_role("heading", name="Check your cards").wait_for()


def finish(page, button):
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/edit/")


def test_every_edit_survives_two_round_trips_through_a_spreadsheet(server, new_page, tmp_path):
    page, path = new_page(), tmp_path / "road trip.xlsx"
    browsing.sign_in(page, server.add_user("--adult"))
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    page.goto("/decks/import/")
    upload(page, book, path)
    finish(page, "Import 5 cards")
    editor = page.url

    # The first time, the file comes back by way of My decks.
    type_over(page, "Tea or coffee?", "Tea or crêpes?")
    book = download(page, editor, path)
    book.active["B2"] = "Which seat do you fight for?"
    book.active["F4"] = "Whose floor?"
    book.active.append([None, "Cats or dogs?", "Cats|Dogs"])
    page.goto("/decks/import/")
    upload(page, book, path)
    browsing.assert_accessible(page)
    page.get_by_role("button", name="Update that deck").click()
    expect(page.locator("#effects")).to_contain_text("2 cards will be overwritten.")
    finish(page, "Import 3 cards")

    # The second time, the deck is also edited while the file is away, and a row is removed.
    type_over(page, "What did you want to be?", "What did you want to be at seven?")
    book = download(page, editor, path)
    page.goto(editor)
    type_over(page, "What do you drink at midnight?", "What do you eat at midnight?")
    book.active["B3"] = "Tea, crêpes or both?"
    book.active["C2"] = "Window|Aisle|Floor"
    book.active["J7"] = "yes"
    book.active.delete_rows(6)
    page.get_by_role("link", name="Import").click()
    upload(page, book, path)
    expect(page.locator("#effects")).to_contain_text("Those edits stay")
    page.get_by_label("Delete what the file no longer has").check()
    expect(page.get_by_role("button", name="Import, and delete 1 card")).to_be_visible()
    browsing.assert_accessible(page)
    finish(page, "Import, and delete 1 card")

    expect(page.locator("#rows [data-cell=standard]")).to_have_count(5)
    rows = download(page, editor, path).active.iter_rows(min_row=2, values_only=True)
    assert [(row[1], row[2], row[5], row[9]) for row in rows] == [
        ("Which seat do you fight for?", "Window|Aisle|Floor", "Which flight did you miss?", "no"),
        ("Tea, crêpes or both?", None, "What do you eat at midnight?", "no"),
        ("Whose bed did you wake in?", None, "Whose floor?", "yes"),
        ("What did you want to be at seven?", None, None, "no"),
        ("Cats or dogs?", "Cats|Dogs", None, "yes"),
    ]
    page.goto(f"{editor}?show=deleted")
    expect(page.locator("main")).to_contain_text("Who snores?")
    expect(page.locator("main")).to_contain_text("Tea or crêpes?")
