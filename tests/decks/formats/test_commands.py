"""`parlour convert` and `parlour import`, as processes."""

import json

import pytest

from tests.support.import_files import cards, read
from tests.support.server import parlour

ROWS = "question,answer,level,adult\nWho snores?,Who lies?,hot,no\nWho hums?,,mild,sort of\n"


@pytest.mark.slow
def test_convert_refuses_bad_rows_by_number_unless_told_to_skip_them(tmp_path):
    out, env = tmp_path / "out.xlsx", {"PARLOUR_DATA": str(tmp_path / "data")}
    refused = parlour("convert", "-", "-o", out, input=ROWS, env=env, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "Row 3: “sort of”" in refused.stderr
    assert list(tmp_path.iterdir()) == []
    parlour("convert", "-", "-o", out, "--skip-bad", "--column", "answer=extended", "--black", "level=hot", input=ROWS)
    assert cards(out.read_bytes()) == ["Who snores? / Who lies? *"]
    assert read(out.read_bytes()).pack.cards[0].tags == ("hot",)


@pytest.mark.slow
def test_convert_prints_the_pack_alone_on_standard_output(tmp_path):
    (file := tmp_path / "road-trip.txt").write_text("How many keys?\nhow many keys?\n")
    done = parlour("convert", file, "--kind", "number", "--language", "fr")
    pack = json.loads(done.stdout)
    assert (pack["title"], pack["kind"], pack["language"], len(pack["cards"])) == ("Road trip", "number", "fr", 1)
    assert "2 (= 1)" in done.stderr


@pytest.mark.slow
def test_bad_input_is_status_1_and_wrong_usage_2_with_no_traceback(tmp_path):
    cases = {
        (tmp_path / "absent.csv",): (1, "No such file"),
        ("-", "--encoding", "klingon"): (1, "No encoding"),
        ("-", "--skip-bad", "-o", tmp_path): (1, "Cannot write"),
        ("-", "--column", "answer=back"): (2, "is not one of"),
    }
    for args, (status, reason) in cases.items():
        done = parlour("convert", *args, input=ROWS, check=False)
        assert (done.returncode, reason in done.stderr, "Traceback" in done.stderr) == (status, True, False)


def test_import_publishes_as_the_owner_could_or_stores_nothing(server):
    owner = server.add_user()
    assert server.run("import", "-", "--owner", owner, input=ROWS, check=False).returncode == 1
    done = server.run("import", "-", "--owner", owner, "--visibility", "public", "--skip-bad", input=ROWS)
    assert "once a moderator has approved it" in done.stderr
    decks = f"Deck.objects.filter(owner__username={owner!r})"
    found = server.python(f"print(*{decks}.values_list('slug', 'visibility', 'latest__number', 'approved'))")
    assert found == str((done.stdout.split()[-1], "public", 1, None))
