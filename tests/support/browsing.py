"""Device sizes, signing in and the accessibility check for browser tests."""

from axe_playwright_python.sync_playwright import Axe

from tests.support.server import PASSWORD

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# Chromium otherwise calls its maker's servers at start.
FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def sign_up(page, name):
    page.goto("/accounts/signup/")
    page.fill("[name=username]", name)
    page.fill("[name=password1]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password1]", "Enter")


def sign_in(page, name):
    page.goto("/accounts/login/")
    page.fill("[name=login]", name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def intercept(page, pattern, handler, **options):
    """`page.route` for a loaded page. Chromium may miss a request sent just after it, so wait until one is caught."""
    page.route(pattern, handler, **options)
    page.route("**/healthz", lambda route: route.fulfill(status=204), times=1)
    while page.evaluate("fetch('/healthz').then((response) => response.status)") != 204:
        pass


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
