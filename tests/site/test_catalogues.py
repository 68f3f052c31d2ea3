"""The translation catalogues are complete, current and safe."""

import gettext
import re

import polib
import pytest
from django.conf import settings

from tests.support import catalogues, programs

every_language = pytest.mark.parametrize("language", catalogues.PLURALS)


@pytest.fixture(scope="module")
def source():
    programs.find("xgettext")
    return catalogues.extract()


def test_every_language_on_offer_has_a_catalogue():
    assert {code for code, _ in settings.LANGUAGES} == {"en", *catalogues.PLURALS}


@every_language
def test_a_catalogue_holds_the_strings_of_the_source_and_no_others(source, language):
    held = {catalogues.identity(entry) for entry in catalogues.read(language) if not entry.obsolete}
    assert held ^ set(map(catalogues.identity, source)) == set(), "Run `make messages`."
    assert not catalogues.read(language).obsolete_entries(), "Run `make messages`."


@every_language
def test_every_string_is_translated_with_its_placeholders_and_markup(language):
    faults = [(entry.msgid, catalogues.translation_error(entry, language)) for entry in catalogues.read(language)]
    assert [(text, fault) for text, fault in faults if fault] == [], "See docs/languages.md."


@every_language
def test_the_compiled_catalogue_is_current(language):
    compiled = catalogues.path(language).with_suffix(".mo").read_bytes()
    assert compiled == catalogues.read(language).to_binary(), "Run `make messages`."


def test_french_keeps_its_typography():
    texts = [text for entry in catalogues.read("fr") for text in catalogues.forms(entry)]
    assert [text for text in texts if re.search(r"'|“| [;:!?»]|« |\w[!?»]|«\w", text)] == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("<b>%(name)s</b> gagne", None),
        ("", "is not translated"),
        ("<b>%(nom)s</b> gagne", "placeholders"),
        ("<b>%(name)d</b> gagne", "placeholders"),
        ("<b>%(name)s</b> gagne à 100 %", "no placeholder"),
        ("%(name)s gagne", "markup"),
        ('<b>%(name)s</b> "gagne"', "its source lacks"),
    ],
)
def test_a_broken_translation_is_noticed(text, fault):
    found = catalogues.translation_error(polib.POEntry(msgid="<b>%(name)s</b> wins", msgstr=text), "fr")
    assert fault in found if fault else found is None


def test_a_fuzzy_translation_counts_as_none():
    assert (
        catalogues.translation_error(polib.POEntry(msgid="Deck", msgstr="Paquet", flags=["fuzzy"]), "fr")
        == "is not translated"
    )


def test_what_is_missing_can_be_listed_translated_and_merged(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(catalogues, "ROOT", tmp_path)
    place = [("decks/pack.py", "")]
    source = [
        polib.POEntry(msgid="%(n)d card", msgid_plural="%(n)d cards", occurrences=place),
        polib.POEntry(msgid="Hello, %(name)s", occurrences=place),
    ]
    catalogues.save(catalogues.updated_catalogue("fr", source), "fr")
    catalogues.print_missing("fr")
    lines = capsys.readouterr().out.replace("card", "carte").replace("Hello, %(name)s", "Bonjour").splitlines()
    [refusal] = catalogues.merge("fr", lines)
    assert "placeholders" in refusal

    catalogues.save(catalogues.updated_catalogue("fr", source), "fr")
    french = gettext.translation("django", tmp_path / "config/locale", ["fr"])
    assert [french.ngettext("%(n)d card", "%(n)d cards", n) % {"n": n} for n in (0, 2)] == ["0 carte", "2 cartes"]
    assert french.gettext("Hello, %(name)s") == "Hello, %(name)s"
