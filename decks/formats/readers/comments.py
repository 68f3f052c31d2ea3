"""Finding adult marks such as `# NSFW` in JSON and YAML comments, which the parsers drop."""

import json
import re
from contextlib import suppress
from itertools import islice

from decks.formats.readers import column_names, json_yaml, lines
from decks.formats.rows import MAX_CELLS, ColumnRole, ParsedFile, as_list

COMMENT = re.compile(r"(?:^|\s)(?:#+\s|^#|//|/\*)\s*([^\"]*?)[\s*/]*$")
YAML_VALUE = re.compile(r"(?:- +)*(?:[\w-]+: +)?(.*)")


def add_groups(source: ParsedFile, text: str) -> None:
    """Adds an adult comment as a group to the card on its line, or to those below it up to the next comment."""
    if source.is_pack or not ("#" in text or "//" in text or "/*" in text):
        return
    groups: dict[str, str] = {}
    heading, has_cards = "", False
    for _, row in islice(lines.numbered_lines(text), MAX_CELLS):
        line = " ".join(row[:1000].split())
        found = COMMENT.search(line)
        name = found[1] if found and column_names.is_adult_group(found[1]) else ""
        if found and not found.start():
            heading, has_cards = name or ("" if has_cards else heading), False
            continue
        has_cards = True
        if name or heading:
            groups |= dict.fromkeys(values_in(line[: found.start()] if found else line), name or heading)
    for card in source.rows if groups else ():
        cells = (cell for key, cell in card.cells.items() if source.columns[key].role == ColumnRole.STANDARD)
        texts = (" ".join(text.split()) for cell in cells for text in as_list(cell))
        card.groups += tuple(groups[text] for text in texts if text in groups)


def values_in(line: str) -> list[str]:
    """The strings that a line of JSON or YAML may parse to."""
    found = [line.removeprefix("- "), YAML_VALUE.sub(r"\1", line, count=1)]
    found += [value[1:-1].replace("''", "'") for value in found if value.startswith("'")]
    for string in re.findall(json_yaml.STRING, line):
        with suppress(ValueError):
            found.append(json.loads(string))
    return found
