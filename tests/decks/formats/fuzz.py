"""Coverage-guided fuzzing of the readers. Not a test: `pip install atheris`, then

    python -m tests.decks.formats.fuzz CORPUS_FOLDER -max_total_time=120

Any input must give cards that survive a round trip, or a `PackError`. Make what it finds a test.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["decks"]):
    from decks.core import subprocesses
    from decks.formats import reading, writers
    from decks.formats.import_result import Adjustments
    from decks.pack import PackError

NAMES = ("", "a.csv", "a.md", "a.json", "a.jsonl", "a.yaml")
LAYOUTS = ("",) * 8 + reading.LAYOUTS
SEEDS = (
    "Title\n\n1. Tea, or not?\n   and more\n2) Who: me?\nNSFW:\n• Whose?\n",
    'sep=;\nT;;\nQuestion;Verso;18+;Option A;min age\n"A; b?";C?;oui;x;18\nBath; or not?;;;;\nTotal;2\n',
    'id,standard,standard_min,standard_max,range,choices\nk1,"Keys?","1,000",2.5e3,1-5,a|b\\|c\n',
    "Who?\tWhy?;What?\tHow?",
    "---\na: b\n---\n# A\n- **B** [c](d) <br> &amp;\n  1. e\n\n| question | back |\n|--|--|\n| a? | b |\n```\nx\n```\n",
    '#separator:tab\n#html:true\n#columns:Front\tBack\n#tags column:3\nA &amp; <b>b</b>\t"<img>[sound:a]"\tx y\n',
    '{"title": "T", "kind": "number", "cards": [{"id": "a", "adult": false, '
    '"standard": {"text": "A", "range": [1, 2]}}]}',
    '{"G": {"flags": {"nsfw": true}, "questions": ["A?", {"q": {"en": "B"}, "options": [{"text": 1}]}]}, "1": [[1]]}',
    '// a\n{"question": "A &#39;?", "minimumAge": 18,}\n{"q": null}\n["x"]\n',
    "# a\n- &a {text: 'A?', nsfw: yes}\n- <<: *a\n  back: |\n    B #1\n- Be: c?\n---\ng:\n  - [a, 1]\n",
)


def check(data):
    if len(data) < 2:
        return
    adjustments = Adjustments(LAYOUTS[data[1] % len(LAYOUTS)], header=(None, None, True, False)[data[0] >> 6])
    try:
        found = reading.read(data[2:], name=NAMES[data[0] % len(NAMES)], adjustments=adjustments)
    except PackError:
        return
    subprocesses.dumps(found)
    # All that a page shows or stores must be valid Unicode.
    names = [*(column.name for column in found.columns), *(value for facet in found.facets for value in facet.counts)]
    "".join(map(str, (*found.notices, *found.bad_rows, *names))).encode()
    for format in ("json", "csv") if found.pack.cards else ():
        assert reading.read(writers.write(found.pack, format)).pack.cards == found.pack.cards, format


if __name__ == "__main__":
    (corpus := Path(sys.argv[1])).mkdir(exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_bytes(b"\0\0" + seed.encode())
    atheris.Setup([*sys.argv, "-max_len=600", "-len_control=0", "-timeout=10"], check)
    atheris.Fuzz()
