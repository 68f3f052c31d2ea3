"""A script that was written against a release still runs."""

import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from parlour_compat.old_names import NAMES
from tests.releases.python_names import parameters
from tests.support.server import environment

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

LINES = [line for file in Path(__file__).parent.glob("*/python_names.txt") for line in file.read_text().splitlines()]
DELETED_PLUMBING = {"play.live.memory", "play.rules.values"}


def split(written):
    """Splits a signature into its positional and its keyword-only parameters."""
    names = [name for name in written.split(", ") if name not in ("", "/")]
    star = next((at for at, name in enumerate(names) if name.startswith("*")), len(names))
    return names[:star], [name for name in names[star:] if name != "*"]


def accepts_old_calls(old, new):
    (old_placed, old_named), (new_placed, new_named) = split(old), split(new)
    old_all, new_all = {*old_placed, *old_named}, {*new_placed, *new_named}
    return (
        [name.rstrip("=") for name in new_placed[: len(old_placed)]] == [name.rstrip("=") for name in old_placed]
        and all(name in new_all or f"{name}=" in new_all for name in old_all)
        and all(name in old_all or name.endswith("=") or name.startswith("*") for name in new_all)
    )


def test_every_released_module_still_imports():
    modules = {line for line in LINES if ":" not in line}
    assert len(modules) > 200
    for name in sorted(modules - DELETED_PLUMBING):
        import_module(name)


def test_every_promised_function_and_class_keeps_its_name_and_its_arguments():
    broken = {}
    for line in (line for line in LINES if ":" in line):
        name, _, old = line.removesuffix(")").partition("(")
        try:
            new = parameters(pkgutil.resolve_name(name))
        except AttributeError:
            new = None
        if new is None or not accepts_old_calls(old, new):
            broken[name] = (old, new)
    assert broken == {}


@pytest.mark.parametrize(
    ("old", "new", "accepted"),
    [
        ("a, *, b", "a, c=, *, b=, d=", True),
        ("a, *, b", "a, b", True),
        ("a, b", "b, a", False),
        ("a", "a, b", False),
        ("a, b=", "a, b", False),
        ("a, b", "a, *, b", False),
        ("*, a, b", "*, a", False),
    ],
)
def test_a_change_of_arguments_that_would_break_a_call_is_noticed(old, new, accepted):
    assert accepts_old_calls(old, new) is accepted


def test_every_old_name_in_the_table_leads_somewhere():
    for module, names in NAMES.items():
        for name, new in names.items():
            assert getattr(import_module(module), name) is pkgutil.resolve_name(new)


def test_an_old_name_warns_at_the_line_that_uses_it_and_says_the_new_one():
    script = "import decks.apart\nfrom decks.formats import results\nresults.Reading\nfrom decks.words import *\n"
    done = subprocess.run([sys.executable, "-c", script], env=environment({}), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "<string>:1: DeprecationWarning: decks.apart is an old name in Parlour. Use decks.core.sub" in done.stderr
    assert "<string>:3: DeprecationWarning: decks.formats.results.Reading is an old name" in done.stderr
