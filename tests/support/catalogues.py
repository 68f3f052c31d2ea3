"""Keeps the catalogues in config/locale/ in step with the source. docs/languages.md shows how it is used."""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ["accounts", "config", "decks", "jobs", "play", "templates", "webhooks"]
PLURALS = {"fr": "nplurals=2; plural=(n > 1);", "ja": "nplurals=1; plural=0;"}
PLACEHOLDER = re.compile(r"%\(\w+\)[-#0+,.\d]*[a-z]|%[sd%]|\{\w*\}")
MARKUP = re.compile(r"</?[a-z][^<>]*>|&#?\w+;")
FORMS = " || "


def path(language):
    return ROOT / "config/locale" / language / "LC_MESSAGES/django.po"


def read(language):
    return polib.pofile(str(path(language))) if path(language).exists() else polib.POFile()


def extract():
    """Extracts every translatable string. It works on a copy, since makemessages writes beside the templates."""
    with tempfile.TemporaryDirectory() as folder:
        for name in SOURCES:
            shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__", "locale"))
        Path(folder, "locale").mkdir()
        command = [sys.executable, "-m", "django", "makemessages", "-v0", "-l", "en", "--add-location=file"]
        env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        subprocess.run(command, cwd=folder, env=env, check=True)
        return polib.pofile(f"{folder}/locale/en/LC_MESSAGES/django.po")


def identity(entry):
    return entry.msgctxt or "", entry.msgid, entry.msgid_plural


def key(entry):
    return hashlib.sha256(repr(identity(entry)).encode()).hexdigest()[:7]


def forms(entry):
    return [text for _, text in sorted(entry.msgstr_plural.items())] if entry.msgid_plural else [entry.msgstr]


def translate(entry, texts):
    if entry.msgid_plural:
        entry.msgstr_plural = dict(enumerate(texts))
    else:
        entry.msgstr = FORMS.join(texts)


def form_count(entry, language):
    return int(re.search(r"\d", PLURALS[language])[0]) if entry.msgid_plural else 1


def translation_error(entry, language):
    """Returns what is wrong with a translation, if anything."""
    texts = forms(entry)
    if not all(texts) or entry.fuzzy:
        return "is not translated"
    if len(texts) != form_count(entry, language):
        return f"needs {form_count(entry, language)} forms"
    sources = [entry.msgid, entry.msgid_plural or entry.msgid]
    for source, text in zip(sources[-len(texts) :], texts, strict=True):
        found = set(PLACEHOLDER.findall(text))
        # French counts zero as singular, so its singular may need the number that English spells out.
        if found not in (set(PLACEHOLDER.findall(source)), set(PLACEHOLDER.findall(sources[1]))):
            return "has other placeholders than its source"
        if "%" in PLACEHOLDER.sub("", text) and "%" not in PLACEHOLDER.sub("", source):
            return "has a % that is no placeholder"
        if Counter(MARKUP.findall(text)) != Counter(MARKUP.findall(source)):
            return "has other markup than its source"
        # Templates trust a translation, and put some inside an attribute.
        if any(mark in text and mark not in source for mark in '"<>'):
            return 'has a ", < or > that its source lacks'
    return None


def updated_catalogue(language, source):
    known = {identity(entry): forms(entry) for entry in read(language) if not entry.fuzzy}
    catalogue = polib.POFile()
    catalogue.header = "Parlour's interface. The translations are model-written; see docs/languages.md."
    catalogue.metadata = {
        "Project-Id-Version": "Parlour",
        "Language": language,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": PLURALS[language],
    }
    for found in source:
        fields = ("msgctxt", "msgid", "msgid_plural", "comment", "occurrences", "flags")
        entry = polib.POEntry(**{name: getattr(found, name) for name in fields})
        translate(entry, known.get(identity(entry), [""] * form_count(entry, language)))
        catalogue.append(entry)
    return catalogue


def save(catalogue, language):
    path(language).parent.mkdir(parents=True, exist_ok=True)
    catalogue.wrapwidth = 0
    catalogue.save(str(path(language)))
    catalogue.save_as_mofile(str(path(language).with_suffix(".mo")))
    wanting = sum(bool(translation_error(entry, language)) for entry in catalogue)
    print(f"{language}: {len(catalogue)} strings, {wanting} to translate", file=sys.stderr)


def print_missing(language):
    place = None
    for entry in read(language):
        if translation_error(entry, language):
            if place != (place := entry.occurrences[0][0]):
                print(f"# {place}")
            if hint := entry.msgctxt or entry.comment:
                print("# next:", " ".join(hint.split()))
            print(key(entry), FORMS.join(filter(None, identity(entry)[1:])).replace("\n", r"\n"))


def merge(language, lines):
    """Merges translated lines in the format that `missing` prints, and reports those that it rejects."""
    catalogue, refused = read(language), []
    entries = {key(entry): entry for entry in catalogue}
    for line in lines:
        name, _, text = line.rstrip("\r\n").partition(" ")
        if not name or name.startswith("#"):
            continue
        if (entry := entries.get(name)) is None:
            refused.append(f"{name} is the key of no string")
            continue
        before = forms(entry)
        translate(entry, text.replace(r"\n", "\n").split(FORMS))
        if problem := translation_error(entry, language):
            refused.append(f"{name} {problem}: {entry.msgid}")
            translate(entry, before)
    save(catalogue, language)
    return refused


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["update", "missing", "merge"])
    parser.add_argument("language", nargs="?", choices=PLURALS)
    args = parser.parse_args()
    if args.action == "update":
        source = extract()
        for language in [args.language] if args.language else PLURALS:
            save(updated_catalogue(language, source), language)
    elif not args.language:
        parser.error("name a language")
    elif args.action == "missing":
        print_missing(args.language)
    else:
        sys.exit("\n".join(merge(args.language, sys.stdin)) or 0)


if __name__ == "__main__":
    main()
