"""The editor in a real browser. One author's session serves all the tests, each of which has a deck of its own."""

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, PHONE, assert_accessible, intercept, sign_in, sign_up


@pytest.fixture(scope="module")
def session(chromium, server):
    context = chromium.new_context(base_url=server.url)
    sign_up(context.new_page(), "deckwriter")
    state = context.storage_state()
    context.close()
    return state


@pytest.fixture
def open_editor(new_page, session):
    def make(*questions, device=DESKTOP, **options):
        page = new_page(device, storage_state=session, **options)
        page.goto("/decks/new/")
        page.get_by_label("Title").fill("Road trip")
        page.get_by_role("button", name="Start writing").click()
        page.wait_for_url("**/edit/")
        if options.get("java_script_enabled", True):
            expect(page.locator("#lines")).to_be_focused()  # autofocus may come after the load event
        if questions:
            page.fill("#lines", "\n".join(questions))
            page.get_by_role("button", name="Add", exact=True).click()
            expect(cells(page)).to_have_count(len(questions))
        return page

    return make


def cells(page, name="standard"):
    return page.locator(f"#rows [data-cell={name}]")


def expect_state(page, state):
    expect(page.locator("#save-state")).to_have_attribute("data-state", state)


def stored(page, name="standard"):
    """Returns the cards that the server has, in the deck's order, whatever the page shows."""
    fresh = lxml.html.fromstring(page.request.get(page.url.partition("?")[0] + "?order=deck").text())
    return [field.text_content() for field in fresh.cssselect(f"#rows [data-cell={name}]")]


def hold_saves(page):
    held = []
    intercept(page, "**/save/", lambda route: held.append(route))
    return held


def test_fast_typing_loses_and_reorders_nothing_however_slow_the_server(open_editor):
    page, questions = open_editor(), [f"Q{n} <b>é?" for n in range(20)]
    held = hold_saves(page)
    with page.expect_request("**/save/"):
        page.keyboard.type("".join(f"{text}\n" for text in questions[:10]))
    page.keyboard.type("".join(f"{text}\n" for text in questions[10:]) + "Seat?")
    page.keyboard.press("Control+Enter")
    page.keyboard.type("Window|Aisle")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("Which ")
    expect_state(page, "saving")
    held[0].continue_()
    page.unroute("**/save/")
    expect_state(page, "saved")
    page.keyboard.type("deck?\nLast?\n")
    page.get_by_role("link", name="Publish").click()
    expect(page.get_by_text("22 cards: enough for 7 players")).to_be_visible()
    page.get_by_role("link", name="Cards", exact=True).click()
    assert stored(page) == [*questions, "Seat?", "Last?"]
    assert (stored(page, "standard_extra")[20], stored(page, "extended")[20]) == ("Window | Aisle", "Which deck?")


def test_typing_goes_on_while_a_pasted_list_is_sent_and_sent_again(open_editor):
    page = open_editor()
    sent = []

    def lose_the_first_answer(route):
        sent.append(route.request.post_data)
        if len(sent) > 1:
            return route.continue_()
        assert route.fetch().ok
        return route.abort()

    intercept(page, "**/add/", lose_the_first_answer)
    page.keyboard.insert_text("One?\nTwo?")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 were already in the deck")).to_be_visible()
    assert [body.count("One?\r\nTwo?") for body in sent] == [1, 1]
    held = []
    page.route("**/add/", lambda route: held.append(route))
    page.keyboard.insert_text("Three?\tBack?")
    page.keyboard.type("\nFour?\nFi")
    expect_state(page, "saving")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(cells(page)).to_have_count(4)
    expect_state(page, "saved")
    expect(page.locator("#lines")).to_have_value("Fi")
    assert stored(page) == ["One?", "Two?", "Three?", "Four?"]


def test_a_list_pasted_offline_stays_apart_from_the_next_question_and_outlives_the_tab(open_editor):
    page = open_editor()
    page.context.set_offline(True)
    page.keyboard.insert_text("One?\nTwo?")
    page.keyboard.press("Enter")
    expect(page.locator("#waiting-lines")).to_contain_text("Two?")
    page.keyboard.type("Three?\n")
    expect_state(page, "unsaved")
    address, context = page.url, page.context
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(address)
    expect(cells(page)).to_have_count(3)
    expect_state(page, "saved")
    assert stored(page) == ["One?", "Two?", "Three?"]


def test_a_line_that_is_handed_back_stays_apart_from_the_next_question(open_editor):
    page = open_editor()
    page.keyboard.insert_text("One?\nA\tB\tC")
    page.keyboard.press("Enter")
    expect(page.locator("#add-problem")).to_contain_text("Use Import")
    page.keyboard.type("Two?\n")
    expect(cells(page)).to_have_count(2)
    assert stored(page) == ["One?", "Two?"]


def test_publish_adds_the_question_in_the_box_or_says_that_it_is_left_out(open_editor):
    page = open_editor("One?", "Two?")
    page.fill("#lines", "Three?")
    page.get_by_role("link", name="Publish").click()
    expect(page.get_by_text("3 cards: 6 more")).to_be_visible()
    expect(page.locator("#left-out")).to_be_hidden()
    page.get_by_role("link", name="Cards", exact=True).click()
    page.fill("#lines", "Four?")
    page.get_by_role("link", name="Details").click()
    page.wait_for_url("**/details/")
    page.get_by_role("link", name="Publish").click()
    expect(page.locator("#left-out li")).to_have_text(["Four?"])
    expect(page.locator("#left-out")).to_be_visible()


def test_a_double_click_deletes_one_card_and_offers_undo(open_editor):
    page = open_editor("One?", "Two?", "Three?")
    page.locator("#rows [name=delete]").first.dblclick(delay=100)
    expect(page.get_by_text("1 card deleted")).to_be_visible()
    assert stored(page) == ["One?", "Two?"]
    page.get_by_role("button", name="Undo").click()
    expect(cells(page)).to_have_count(3)


def test_a_wording_that_is_typed_over_can_be_put_back_and_half_typed_ones_are_not_kept(open_editor):
    page = open_editor("One?", "Two?")
    for text in ("Wha", "What", "What else?"):
        cells(page).first.fill(text)
        expect_state(page, "saved")
    cells(page).last.fill("First?")
    page.get_by_label("Show", exact=True).select_option("deleted")
    expect(page.locator(".deleted-cards [name=card]")).to_have_count(2)
    page.get_by_role("checkbox", name="Select all on this page").check()
    assert_accessible(page)
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_text("2 cards brought back")).to_be_visible()
    assert stored(page) == ["One?", "Two?"]


def test_the_editor_saves_and_leaves_without_what_safari_15_lacks(open_editor):
    page = open_editor()
    page.add_init_script("delete AbortSignal.timeout; delete HTMLFormElement.prototype.requestSubmit")
    page.reload()
    page.fill("#lines", "\n".join(f"Question {n}?" for n in range(9)))
    page.get_by_role("button", name="Play-test").click()
    expect(page.locator("#table")).to_be_visible()


def test_the_longest_card_leaves_next_on_a_phone_s_screen(open_editor):
    page = open_editor("Wonderful " * 29 + "question?\tBack?", device=PHONE)
    deck = page.url.removesuffix("edit/")
    page.get_by_role("link", name="Publish").click()
    page.get_by_role("button", name="Publish").click()
    page.wait_for_url(deck)
    page.set_viewport_size({"width": 375, "height": 550})
    page.goto(f"{deck}draw/")
    expect(page.locator("#next")).to_be_in_viewport(ratio=1)


def test_the_filters_have_room_for_their_labels_on_a_phone(open_editor):
    page = open_editor("One?", device=PHONE)
    for name in ("show", "order"):
        field = page.locator(f"#filter [name={name}]")
        given = field.bounding_box()["width"]
        field.evaluate("field => Object.assign(field.style, {flex: 'none', width: 'auto', fieldSizing: 'content'})")
        assert field.bounding_box()["width"] <= given
        field.evaluate("field => field.removeAttribute('style')")


def test_the_later_of_two_tabs_sees_both_texts_and_chooses(open_editor):
    first = open_editor("One?", "Two?")
    second = first.context.new_page()
    second.goto(first.url)
    for at, keep in enumerate(["Keep mine", "Use theirs"]):
        cells(first).nth(at).fill(f"First {at}?")
        expect_state(first, "saved")
        cells(second).nth(at).fill(f"Second {at}?")
        expect(second.locator(".clash")).to_contain_text(f"First {at}?")
        expect(cells(second).nth(at)).to_have_value(f"Second {at}?")
        expect_state(second, "unsaved")
        if not at:
            assert_accessible(second)
        second.get_by_role("button", name=keep).click()
        expect_state(second, "saved")
    expect(cells(second).nth(1)).to_have_value("First 1?")
    assert stored(first) == ["First 1?", "Second 0?"]


def test_a_failed_save_keeps_the_text_and_tries_again(open_editor):
    page = open_editor()
    page.context.set_offline(True)
    page.keyboard.type("Offline?\n")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    expect_state(page, "saved")

    intercept(page, "**/save/", lambda route: (route.fetch(), route.abort()), times=1)  # saved, but the answer is lost
    cells(page).fill("Half")
    expect_state(page, "unsaved")
    cells(page).fill("Half and whole?")
    expect_state(page, "saved")

    intercept(page, "**/save/", lambda route: route.abort())
    page.fill("#lines", "Before the tab closed?")
    page.keyboard.type("\nStill in the box")
    expect_state(page, "unsaved")
    address, context = page.url, page.context
    page.close()
    page = context.new_page()
    page.goto(address)
    expect(page.locator("#lines")).to_have_value("Still in the box")
    expect_state(page, "saved")

    context.clear_cookies()
    page.fill("#lines", "Signed out?")
    page.keyboard.press("Enter")
    expect(page.get_by_text("You are signed out")).to_be_visible()
    sign_in(context.new_page(), "deckwriter")
    expect_state(page, "saved")
    assert stored(page) == ["Half and whole?", "Before the tab closed?", "Signed out?"]


def test_cards_are_moved_found_deleted_and_brought_back(open_editor):
    page = open_editor("A?", "B?", "C?", "Déjà vu?")
    cells(page).nth(0).press("Alt+ArrowDown")
    expect(cells(page).nth(0)).to_have_value("C?")
    expect(cells(page).nth(1)).to_be_focused()
    with page.expect_response("**/edit/*"):
        page.locator("#rows .grip").nth(3).drag_to(cells(page).nth(0), target_position={"x": 5, "y": 1})
    assert stored(page) == ["B?", "Déjà vu?", "C?", "A?"]
    ticks = page.locator("#rows [name=card]")
    ticks.nth(0).click()
    ticks.nth(2).click(modifiers=["Shift"])
    assert_accessible(page)
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(cells(page)).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(cells(page)).to_have_count(4)
    page.get_by_role("searchbox").fill("deja")
    page.wait_for_url("**/?q=deja")
    cells(page).fill("x" * 301)
    expect(page.get_by_text("the limit is 300")).to_be_visible()
    page.get_by_role("button", name="Delete this card").click()
    expect_state(page, "saved")


def test_deleting_a_card_far_down_the_sheet_leaves_the_page_where_it_was(open_editor):
    page = open_editor(*(f"{n} {'long ' * 40}?" for n in range(25)))
    for at in (5, 10, 15):
        cells(page).nth(at).click()
    before = cells(page).nth(14).bounding_box()["y"]
    page.locator("#rows [name=delete]").nth(15).dispatch_event("click")
    expect(cells(page)).to_have_count(24)
    assert cells(page).nth(14).bounding_box()["y"] == pytest.approx(before, abs=2)


def test_a_deck_is_written_and_published_with_no_script(open_editor):
    page = open_editor("One?", "Two?", java_script_enabled=False)
    page.get_by_role("link", name="Edit").first.click()
    page.get_by_label("Extended side", exact=True).fill("Back?")
    page.get_by_role("button", name="Save").click()
    page.locator("#rows [name=card]").first.check()
    page.locator(".bulk summary", has_text="Sides").click()
    page.get_by_role("button", name="Swap sides").click()
    page.get_by_role("link", name="Publish").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.locator(".card.front").last).to_contain_text("Back?")


def test_every_page_is_accessible_and_fits_a_phone(open_editor):
    page = open_editor("One?\tBack?", "Two?", device=PHONE, color_scheme="dark")
    deck, card = page.url.removesuffix("edit/"), page.locator("#rows tr").first.get_attribute("data-uid")

    def check(address):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"], address
        assert_accessible(page)

    check(f"{deck}publish/")
    page.get_by_label("Anyone with the link").check()
    page.get_by_role("button", name="Publish").click()
    page.wait_for_url(deck)
    page.goto(f"{deck}sharing/")
    page.get_by_label("What are you looking for?").fill("Anything")
    page.get_by_role("button", name="Make the link").click()
    check(page.get_by_label("The inbox link").input_value())
    page.get_by_label("Question").fill("Three?")
    with page.expect_navigation():
        page.get_by_role("button", name="Send").click()
    for part in ("edit", "edit/health", "details", "sharing", "history", "inbox", "suggest", "fork", "gather"):
        check(f"{deck}{part}/")
    for address in (f"{deck}edit/card/?card={card}", "/decks/new/", "/decks/mine/"):
        check(address)
    page.goto(f"{deck}sharing/")
    page.get_by_role("button", name="Make an invitation link").click()
    invitation = page.get_by_label("The invitation link").input_value()
    page.context.clear_cookies()
    sign_up(page, "deckguest")
    check(invitation)


def test_a_double_click_makes_one_deck_and_a_reload_no_second_token(new_page, session):
    page = new_page(DESKTOP, storage_state=session)
    page.goto("/decks/new/")
    page.get_by_label("Title").fill("Twice")
    posts = []
    # With 204 the page stays, as it does while a slow server answers.
    page.route("**/decks/new/", lambda route: (posts.append(route.request.post_data), route.fulfill(status=204)))
    start = page.get_by_role("button", name="Start writing")
    start.click(), start.click()
    page.get_by_label("Title").fill("Again")
    with page.expect_response(lambda response: "Again" in response.request.post_data):
        start.click()
    assert ["Twice" in post for post in posts] == [True, False]

    page.goto("/accounts/tokens/")
    page.get_by_role("textbox", name="Name").fill("bot")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)


def test_cards_are_tagged_filtered_and_moved_to_a_new_deck(open_editor):
    page = open_editor("Tea?", "Soup?", "Rome?")
    cells(page, "tags").first.fill("Travel")
    tags, toast = page.get_by_role("navigation", name="Tags"), page.locator(".toast")
    tags.get_by_role("link", name="No tag 2").click()
    expect(cells(page)).to_have_count(2)
    page.get_by_label("Select all on this page").check()
    page.locator(".bulk summary", has_text="Tag").click()
    expect(page.locator("[name=tags]")).to_be_focused()
    page.keyboard.type("food, ")
    expect(page.locator("#tag-completions option")).to_have_attribute("value", "food, travel")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(toast).to_contain_text("2 cards tagged “food”.")
    tags.get_by_role("link", name="food 2").click()
    page.locator("#whole-tag summary", has_text="Add to a deck").click()
    page.get_by_role("button", name="Move there").click()
    expect(toast).to_contain_text("2 cards moved to “Food”.")
    expect(cells(page)).to_have_count(1)
    toast.get_by_role("button", name="Undo").click()
    expect(cells(page)).to_have_count(3)
    assert stored(page) == ["Tea?", "Soup?", "Rome?"]
