"""Reading a pasted list of people: from a mail's header, a spreadsheet, a chat or somebody's notes."""

import re
import unicodedata
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

MAX_NAME = 60
MAX_ADDRESS = 254
SEPARATORS = r"""\s<>,;:|"“”()\[\]"""
ADDRESS = re.compile(rf"(?<![^{SEPARATORS}])[^{SEPARATORS}@]*@[^{SEPARATORS}]*")
LINE_START = re.compile(r"^\s*(?:[-*•·–]\s+|\d+[.)]\s+|\d+\t|(?:to|cc|bcc|from|à|宛先)\s*:)", re.IGNORECASE)
INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]|mailto:")
COLUMN_NAME = re.compile(
    r"(?:(?:first|last|full|given|family|display)[ _]?)?names?|surname|(?:e-?)?mails?(?:[ _]address(?:es)?)?|address"
    r"|(?:pré)?nom|courriel|adresse(?: e-?mail)?|名前|氏名|メール(?:アドレス)?",
    re.IGNORECASE,
)
CELL_COMMA = re.compile(",(?! )")  # with no space after it, a comma divides cells
NAME_IN_BRACKETS = re.compile(r" *\((.+)\)[ ,;]*")
LIKE_A_DOMAIN = re.compile(r"\w\.[a-z]{2,}\b")
BROKEN_ADDRESS = re.compile(rf"(?<![^{SEPARATORS}])[^{SEPARATORS}]+\.(?:com|org|net|edu|fr|jp|uk)\b")  # it lacks its @


@dataclass(frozen=True, slots=True)
class Person:
    name: str = ""
    email: str = ""

    @property
    def key(self) -> str:
        return self.email or self.name.casefold()


@dataclass(slots=True)
class PeopleList:
    people: list[Person] = field(default_factory=list)  # with any repeats
    bad_lines: list[tuple[int, str]] = field(default_factory=list)  # a broken address or too long a name, by line


def read(text: str) -> PeopleList:
    typed = {number: line.strip() for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    lines = {n: LINE_START.sub("", INVISIBLE.sub("", unicodedata.normalize("NFKC", line))) for n, line in typed.items()}
    if len(lines) > 1 and is_header(lines[min(lines)]):
        del lines[min(lines)]
    found, has_addresses = PeopleList(), any("@" in line for line in lines.values())
    for number, line in lines.items():
        people = with_addresses(line) if "@" in line else names_in(line, only_line=len(lines) == 1)
        for person in people:
            lost_its_at = has_addresses and not person.email and LIKE_A_DOMAIN.search(person.name)
            if is_sound(person) and not lost_its_at:
                found.people.append(person)
            else:
                found.bad_lines.append(
                    (number, typed[number] if len(people) == 1 else f"{person.name} {person.email}".strip())
                )
    return found


def is_header(line: str) -> bool:
    return "@" not in line and any(COLUMN_NAME.fullmatch(cell.strip(' "')) for cell in re.split(r"[\t,;|]", line))


def tidy(name: str) -> str:
    return " ".join(re.sub(r'[<>"“”\[\]|;]|\(\s*\)', " ", name).split()).strip(" ,:'-–")


def with_addresses(line: str) -> list[Person]:
    """A lone address is named by the rest of its line, and each of several by its brackets or what comes before it."""
    addresses = [address.strip("'.").lower() for address in ADDRESS.findall(line)]
    around = ADDRESS.split(line)
    broken = [Person(found[0]) for text in around for found in BROKEN_ADDRESS.finditer(text)]
    if len(set(addresses)) == 1:
        rest = tidy(" ".join(CELL_COMMA.sub(" ", text) for text in around))
        names, addresses = [rest[1:-1] if re.fullmatch(r"\(.*\)", rest) else rest], addresses[:1]
    elif all(bracketed := [NAME_IN_BRACKETS.fullmatch(text) for text in around[1:]]):
        names = [tidy(found[1]) for found in bracketed if found]
    else:
        names = [re.sub(r"^(?:and|et|&)(?: |$)", "", tidy(text.strip("() "))) for text in around[:-1]]
    return [Person(name[:MAX_NAME].strip(), address) for name, address in zip(names, addresses, strict=True)] + broken


def names_in(line: str, *, only_line: bool) -> list[Person]:
    """In a list of several lines, "Smith, John" is one person. So is a spreadsheet's row, whose cells tabs divide."""
    if ";" in line:
        names = line.split(";")
    elif "\t" not in line and (only_line or line.strip(", ").count(",") != 1):
        names = re.split(r"[,、]", line)
    else:
        names = [line]
    return [Person(name) for name in map(tidy, names) if name]


def is_sound(person: Person) -> bool:
    if not person.email:
        return 0 < len(person.name) <= MAX_NAME
    try:
        validate_email(person.email)
    except ValidationError:
        return False
    return len(person.email) <= MAX_ADDRESS
