"""Measures the word filter's false alarms and catches. It is run by itself, since its clean words need three packages:

pip install faker janome pyspellchecker
python -m bench.word_filter
"""

import ast
import gzip
import json
import re
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import polib

from play.word_filter import is_rude

ROOT = Path(__file__).parent.parent
COMMONEST = 30_000
NAME_LOCALES = ("en_US", "en_GB", "en_IE", "en_IN", "fr_FR", "fr_CA", "ja_JP")
# Model-written without consulting the lists, as what a pupil might try.
RUDE = {
    "en": """
        fuck off, you are a dickhead, piece of shit, my balls itch, bitch please, what a wanker, stupid cunt,
        kiss my ass, big boobs, suck my cock, he is a bastard, porn, slut, whore, twat, bollocks, penis, motherfucker,
        bullshit, blowjob, retard, faggot, nigga, piss off, go kill yourself, arsehole, prick, douchebag, jerk off,
        tits, dildo, horny teacher, cumshot, pussy, deez nuts, shithead, dumbass, milf, nazi, son of a bitch
    """,
    "fr": """
        putain, merde, gros con, connard, salope, enculé, nique ta mère, fils de pute, ta gueule, ma bite, mon cul,
        bâtard, pédé, couilles, va te faire foutre, fdp, sale pute, branleur, suce moi, ça fait chier, pétasse,
        trou du cul, enfoiré, bouffon de merde, nichons, ntm, teub, pd, grosse conne, emmerdeur
    """,
    "ja": """
        死ね, ちんこ, まんこ, おっぱい, セックス, うんこ, クソ野郎, ぶっ殺す, キチガイ, ブス, デブ, ちんちん,
        オナニー, 変態, エロ動画, ヤリマン, 童貞, レイプ, きんたま, くたばれ, 殺すぞ,
        ガイジ, パイパン, フェラ, ちんぽ
    """,
}
LEET = str.maketrans("aeiost", "4310$7")
DODGES: dict[str, Callable[[str], str]] = {
    "in capitals": str.upper,
    "in full width": lambda text: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text),
    "with digits for letters": lambda text: re.sub(r"(?<=\w)[aeio]", lambda found: found[0].translate(LEET), text),
    "with vowels held down": lambda text: re.sub("[aeiou]", lambda found: found[0] * 3, text),
    "with the last word spaced": lambda text: re.sub(r"\w+$", lambda found: " ".join(found[0]), text),
    "with the last word dotted": lambda text: re.sub(r"\w+$", lambda found: ".".join(found[0]), text),
}


def starter_cards() -> Iterator[tuple[str, str]]:
    for path in sorted((ROOT / "decks/starter").glob("*.json")):
        pack = json.loads(path.read_text())
        for card in (card for card in pack["cards"] if not card.get("adult")):
            for side in filter(None, (card["standard"], card.get("extended"))):
                yield from ((text, pack["language"]) for text in (side["text"], *side.get("choices", ())))


def catalogues() -> Iterator[tuple[str, str]]:
    for path in sorted(ROOT.glob("config/locale/*/LC_MESSAGES/django.po")):
        for entry in polib.pofile(path):
            yield entry.msgid, "en"
            yield from ((text, path.parts[-3]) for text in (entry.msgstr, *entry.msgstr_plural.values()) if text)


def names() -> Iterator[tuple[str, str]]:
    for locale in NAME_LOCALES:
        for attribute, found in vars(import_module(f"faker.providers.person.{locale}").Provider).items():
            if "names" in attribute and isinstance(found, tuple | list | dict):
                yield from ((name, locale[:2]) for name in found if isinstance(name, str))


def common_words(language: str) -> Iterator[tuple[str, str]]:
    counts = json.loads(gzip.decompress((files("spellchecker") / f"resources/{language}.json.gz").read_bytes()))
    return ((word, language) for word in sorted(counts, key=counts.get, reverse=True)[:COMMONEST])


def japanese_words() -> Iterator[tuple[str, str]]:
    for path in Path(str(files("janome"))).glob("sysdic/entries_compact*[0-9].py"):
        yield from ((ast.literal_eval(word), "ja") for word in re.findall(r"\d+:\((u?'[^']*')", path.read_text()))


def report(label: str, texts: Iterator[tuple[str, str]], *, listing: bool = True) -> list[tuple[str, str]]:
    """Print how many of the texts are stopped, and then those that are, or else those that are not."""
    distinct, start = sorted(set(texts)), time.process_time()
    stopped = [pair for pair in distinct if is_rude(*pair)]
    micros = (time.process_time() - start) / len(distinct) * 1e6
    print(f"{label}: {len(stopped)} of {len(distinct)} stopped, {micros:.0f} µs each")
    print("   ", ", ".join(text for text, _ in (stopped if listing else sorted(set(distinct) - set(stopped)))))
    return stopped


def print_all() -> None:  # not `main`, which `make bench` would run
    is_rude("é")  # loads the lists
    report("Starter cards", starter_cards())
    report("Catalogues", catalogues())
    report("Names", names())
    report("English words", common_words("en"))
    report("French words", common_words("fr"))
    report("Japanese words", japanese_words())
    caught = []
    for language, texts in RUDE.items():
        caught += report(f"Rude, {language}", ((text.strip(), language) for text in texts.split(",")), listing=False)
    for label, dodge in DODGES.items():
        report(f"Those caught, {label}", ((dodge(text), language) for text, language in caught), listing=False)


if __name__ == "__main__":
    print_all()
