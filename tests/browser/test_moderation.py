"""A deck goes through review, a report, a takedown and an appeal, in a browser."""

import re

from playwright.sync_api import expect

from tests.support.browsing import PHONE, assert_accessible, sign_in, sign_up

TITLE = "Allotment gossip"
MILD, RUDE = "Which marrow are you proudest of?", "Who is the allotment’s worst ninnyhammer?"
ADVERT, MENDED = "Have you shopped at seeds.example?", "Where do you get your seeds?"
ADULT = "Ever been naked in the potting shed?"


def keys(page, *pressed):
    """Presses keys, and waits for the page that the last one opens."""
    for key in pressed[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(pressed[-1])


def open_from_queue(desk, only):
    """Opens an item from the queue, where other decks may be waiting too."""
    desk.goto(f"/moderate/?only={only}")
    for _ in range(desk.locator("[data-walk]").count()):
        desk.keyboard.press("j")
        if TITLE in desk.locator("li:focus-within").inner_text():
            break
    keys(desk, "Enter")


def publish(author, deck):
    author.goto(f"{deck}publish/")
    author.check("[name=visibility][value=public]")
    author.get_by_role("button", name="Publish").click()
    expect(author.locator("[data-standing]")).to_contain_text("is waiting for review")


def test_from_submitting_through_rejection_mending_approval_report_takedown_and_appeal(server, new_page):
    author, desk, guest = new_page(), new_page(), new_page(PHONE)
    sign_up(author, "gardener")
    sign_in(desk, server.add_user("--moderator", "--adult"))

    # Submitting
    author.goto("/decks/new/")
    author.get_by_label("Title").fill(TITLE)
    author.get_by_role("button", name="Start writing").click()
    author.wait_for_url("**/edit/")
    deck = author.url.removesuffix("edit/")
    for count, text in enumerate([ADVERT, ADULT, MILD, RUDE], 1):
        with author.expect_response(re.compile("/edit/(add|save)/")):
            author.locator("[name=lines]").fill(text)
            author.keyboard.press("Enter")
        expect(author.locator("#rows tr")).to_have_count(count)
    author.goto(f"{deck}publish/")
    expect(author.locator("#hints")).to_contain_text("A link: seeds.example")
    publish(author, deck)
    assert guest.goto(deck).status == 404

    # Rejection, by keyboard alone. Enter in a note decides nothing, and `r` asks for the reason.
    open_from_queue(desk, "reviews")
    assert_accessible(desk)
    desk.keyboard.type("jnLeave the shop out.\nrNo advertising, please.")
    keys(desk, "Control+Enter")
    expect(desk.get_by_role("status")).to_contain_text("is rejected")

    # The author's correction
    author.goto("/accounts/notices/")
    author.get_by_role("link", name=re.compile("was not approved")).click()
    expect(author.locator("main")).to_contain_text("No advertising, please.")
    expect(author.locator("main")).to_contain_text("Leave the shop out.")
    assert_accessible(author)
    author.get_by_role("link", name="Edit this card").click()
    with author.expect_response("**/edit/save/"):
        author.get_by_role("textbox", name="Standard").fill(MENDED)
        author.keyboard.press("Tab")
    publish(author, deck)

    # Approval, with a card marked black
    open_from_queue(desk, "reviews")
    expect(desk.locator(".lines li").first).to_contain_text("Looks adult: naked")
    desk.keyboard.type("jba")
    expect(desk.get_by_role("alert")).to_have_text("Give a reason for marking cards black, then approve.")
    desk.keyboard.type("One card is for adults.")
    expect(desk.get_by_role("alert")).to_have_count(0)
    keys(desk, "Control+Enter")
    guest.goto("/decks/?q=marrow")
    guest.get_by_role("link", name=TITLE).click()
    expect(guest.locator("#cards .front p")).to_have_text([MENDED, MILD, RUDE])

    # A report
    guest.locator("#cards li", has_text=RUDE).get_by_label("Report this card").click()
    guest.get_by_label("Hate, harassment or threats").check()
    assert_accessible(guest)
    guest.get_by_role("button", name="Send the report").click()
    expect(guest.get_by_role("heading", level=1)).to_have_text("Your report has been sent")

    # The takedown
    open_from_queue(desk, "reports")
    desk.keyboard.type("cNo name-calling.")
    assert_accessible(desk)
    keys(desk, "Control+Enter")
    guest.get_by_role("link", name="Go back").click()
    expect(guest.locator("#cards .front p")).to_have_text([MENDED, MILD])

    # The appeal
    author.goto(deck)
    author.get_by_role("link", name="See why").click()
    finding = author.locator("section", has_text="No name-calling.")
    finding.get_by_text("Appeal against this").click()
    finding.get_by_role("textbox").fill("It is a title that we compete for.")
    finding.get_by_role("button", name="Send the appeal").click()
    expect(finding).to_contain_text("Your appeal is waiting")
    open_from_queue(desk, "appeals")
    desk.keyboard.type("gThen it is harmless.")
    keys(desk, "Control+Enter")
    author.reload()
    expect(author.locator("main")).to_contain_text("Your appeal was granted: Then it is harmless.")
    guest.reload()
    expect(guest.locator("#cards .front p")).to_have_text([MENDED, MILD, RUDE])

    desk.goto("/moderate/log/?q=gardener")
    logged = ["Appeal granted", "Card taken down", "Marked black", "Approved", "Rejected"]
    expect(desk.locator("[data-walk]")).to_have_text(logged)
    desk.get_by_label("Keyboard shortcuts").uncheck()
    desk.keyboard.press("j")
    expect(desk.locator("[data-walk]:focus")).to_have_count(0)

    # Leaving the library
    author.goto(f"{deck}publish/")
    author.check("[name=visibility][value=private]")
    author.get_by_role("button", name="Save").click()
    expect(author.locator("[data-standing]")).to_contain_text("This deck is private.")
