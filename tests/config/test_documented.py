import re

from django.conf import settings

from tests.support.server import ROOT

DOCS = "\n".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))


def test_every_setting_is_in_the_docs():
    set_by_serve = {"PARLOUR_LAN_URLS"}
    assert settings.VARIABLES - set_by_serve - set(re.findall(r"\b[A-Z_]+\b", DOCS)) == set()


def test_the_documented_rates_are_the_real_ones():
    documented = re.findall(r"\| `PARLOUR_RATE_(\w+)` \| `(\d+/\w+)`", (ROOT / "docs/running.md").read_text())
    assert {name.lower(): rate for name, rate in documented} == settings.PARLOUR_RATES
