import re

from django.conf import settings

from tests.support.server import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
DOCS = "\n".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))


def test_every_setting_is_in_the_docs():
    set_by_serve = {"PARLOUR_LAN_URLS"}
    assert settings.VARIABLES - set_by_serve - set(re.findall(r"\b[A-Z_]+\b", DOCS)) == set()


def test_the_documented_rates_are_the_real_ones():
    documented = re.findall(r"\| `PARLOUR_RATE_(\w+)` \| `(\d+/\w+)`", (ROOT / "docs/running.md").read_text())
    assert {name.lower(): rate for name, rate in documented} == settings.PARLOUR_RATES


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    """The file and the anchor of each link, outside code, that stays in the repository."""
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    links = re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def test_every_link_in_the_manual_leads_somewhere():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in relative_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page_of_the_manual():
    readme = ROOT / "README.md"
    assert set(PAGES) - {target for target, _ in relative_links(readme)} == {readme}
