"""A side's wording in each language: finding them when a game starts, and choosing a language for a reader."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from accounts.request_types import Visitor
from decks import access, pack
from decks.caching.results import cached
from decks.cards.tokenizer import base_language
from decks.library import translations
from decks.models import Version


class Wording(NamedTuple):
    """One side of a card in one language. It is stored by position, so the order of its fields never changes."""

    text: str
    key: str
    choices: list[str] | None  # in the same order in every language
    deck: int
    language: str

    def answer(self, given: str, choices: Sequence[str] | None) -> str:
        """An answer in this wording if it is one of another wording's `choices`, and otherwise as it was given."""
        return self.choices[choices.index(given)] if self.choices and choices and given in choices else given


Wordings = dict[str, Wording]  # by language


def site_speaks(language: str) -> bool:
    return any(language == base_language(code) for code, _name in settings.LANGUAGES)


def preferred_languages(request: HttpRequest) -> tuple[str, ...]:
    """The languages to show this reader's cards in, best first.

    Decks come in more languages than the site does, so the browser's first choice leads until one is picked here.
    """
    page = base_language(translation.get_language_from_request(request))
    accepted = parse_accept_lang_header(request.headers.get("accept-language", ""))
    if settings.LANGUAGE_COOKIE_NAME in request.COOKIES or not accepted:
        return (page,)
    return base_language(accepted[0][0]), page


def as_wording(side: pack.Side, version: Version) -> Wording:
    return Wording(side.text, side.key, list(side.choices) or None, version.deck_id, base_language(version.language))


@cached
def of_version(viewer: Visitor, version: Version, *, adult: bool, chosen: Collection[int]) -> dict[str, Wordings]:
    """The current wordings of a version's sides in its original and in the other translations, by the side's key.

    A translation that is black where its original is not is left out, since its readers would get no warning.
    """
    original = translations.original_version(viewer, version) or version
    translated = translations.current_sides(viewer, original, adult=adult, chosen={*chosen, version.deck_id})
    if not translated:
        return {}
    language, found = base_language(version.language), {}
    # A deck chosen in a language that nobody can pick at the table is for those who get the site's default.
    left_out = {language} if original is version or site_speaks(language) else {language, settings.LANGUAGE_CODE}
    for card in access.as_cards(access.version_cards(original, adult=adult)):
        for side in card.sides:
            others = translated.get(side.key, {}).values()
            every = [as_wording(it.side, it.version) for it in others if card.adult or not it.black]
            every.append(as_wording(side, original))
            if own := next((wording for wording in every if wording.deck == version.deck_id), None):
                found[own.key] = {wording.language: wording for wording in every if wording.language not in left_out}
    return found
