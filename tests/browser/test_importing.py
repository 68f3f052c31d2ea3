"""The import page in a browser."""

import re

from playwright.sync_api import expect

from tests.support import browsing

ROWS = "Question;Réponse;Niveau;18+\nQui ronfle ?;Qui ment ?;doux;non\nQuel lit ?;;épicé;non\nQui chante ?;;doux;bof\n"
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes.length ? bytes : 17e6)], name));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_dropped_file_is_adjusted_mended_and_imported_on_a_phone(server, new_page):
    page = new_page(browsing.PHONE)
    browsing.sign_in(page, server.add_user("--adult"))
    page.goto("/decks/import/")
    browsing.assert_accessible(page)
    page.evaluate(DROP, ["huge.csv", []])
    expect(page.get_by_role("alert")).to_contain_text("larger than 16 MB")

    page.evaluate(DROP, ["soirée.csv", list(ROWS.encode("cp1252"))])
    expect(page.get_by_role("button", name="Import 2 cards")).to_be_visible()
    browsing.assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_label("Title").fill("Entre amis")
    page.get_by_label("Réponse", exact=True).select_option("extended")
    expect(page.locator("#cards")).to_contain_text("Qui ment ?")
    page.get_by_text("Mark some as black cards").click()
    page.get_by_role("group", name="Niveau").get_by_label("épicé").check()
    expect(page.get_by_role("status").last).to_contain_text("1 black card")
    page.get_by_label("Black card (18+)").select_option("no")
    page.get_by_role("button", name="Use this row").click()
    page.get_by_role("button", name="Import 3 cards").click()

    expect(page).to_have_url(re.compile("/edit/$"))
    expect(page.locator("main")).to_contain_text("3 cards were added.")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Entre amis")
