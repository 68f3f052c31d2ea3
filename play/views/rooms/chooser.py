"""The deck chooser, which is part of three forms: a new room's, the lobby's and a group's.

The form is also posted just to bring the chooser up to date. That is a refresh, and it saves nothing.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import get_language, gettext, ngettext

from accounts import adult
from decks import access, pack
from decks.cards.tags import TagFilter
from decks.library.card_counts import CardCounts
from decks.library.search import MAX_QUERY_LENGTH
from decks.models import Deck
from decks.models.columns import kind_choices
from play import deck_sources
from play.forms import ChoiceForm
from play.rendering import refusals
from play.rooms import card_preview, deck_offers
from play.rooms.deck_offers import CollectionOffer, DeckOffers, Offer
from play.rules.base import MoveRefused
from play.rules.room.state import DeckSource

THEMES_SHOWN, THEMES_OFFERED = 12, 100


class DeckChoice(NamedTuple):
    """One cover with its checkbox. `offer` is None for a deck of the room's that this host may not read."""

    field: str
    value: str
    ticked: bool
    kind: str
    title: str
    offer: Offer | None
    facts: str


class Shelf(NamedTuple):
    """What can be ticked for one game."""

    kind: str
    label: object
    choices: list[DeckChoice]
    collections: list[CollectionOffer]


class Theme(NamedTuple):
    number: int
    tag: str
    cards: int
    wanted: bool
    unwanted: bool


def search_text(request: HttpRequest) -> str:
    return pack.tidy(request.POST.get("q", "")[:MAX_QUERY_LENGTH])


def is_refresh(request: HttpRequest) -> bool:
    """Whether this POST only asks to see more. Without JavaScript, Enter in the search box presses the main button."""
    searched = search_text(request) != request.POST.get("listed_q", "")
    return request.method == "POST" and ("refresh" in request.POST or searched or "HX-Request" in request.headers)


def posted_data(request: HttpRequest) -> QueryDict:
    """A copy of the posted fields, in which a picked collection's decks have taken the place of those ticked."""
    data = request.POST.copy()
    if key := data.get("collection"):
        offered = DeckOffers(request.user, get_language()).own_collections()
        data.setlist("deck", next((offer.slugs for offer in offered if offer.key == key), []))
        data.setlist("keep", [])
    return data


def render_with_chooser(request: HttpRequest, template: str, chooser: "Chooser", **context: Any) -> HttpResponse:
    """Render the page, or for htmx only those parts of its chooser that may have changed."""
    if chooser.refreshing and "HX-Request" in request.headers:
        template = "play/rooms/chooser.html#changes"
    return render(request, template, {"form": chooser.form, "chooser": chooser, **context})


class Chooser:
    """What `play/rooms/chooser.html` shows for a form. Each part is worked out only if the template asks for it."""

    def __init__(self, request: HttpRequest, form: ChoiceForm, action: str, *, suggested: str = "") -> None:
        self.request, self.form, self.action, self.suggested = request, form, action, suggested
        self.refreshing, self.query, self.audience = is_refresh(request), search_text(request), form.chosen_audience()
        self.offers = DeckOffers(request.user, get_language())
        self.setup = form.setup() if form.sources else None
        self.may_browse = access.library_is_open_to(request.user)
        self.sees_black = adult.sees_black(request)
        self.shows_black = self.sees_black and form.proposes_black()

    # Decks

    @property
    def shelves_changed(self) -> bool:
        posted = self.request.POST
        listed = posted.get("listed_audience"), posted.get("listed_q")
        return listed != (self.audience, self.query) or "collection" in posted

    @cached_property
    def found(self) -> list[Offer]:
        return self.offers.find(audience=self.audience, query=self.query)

    @cached_property
    def none_suits(self) -> bool:
        return bool(self.audience) and not any(offer.suits(self.audience) for offer in self.found)

    @cached_property
    def listed(self) -> list[Offer]:
        return self.offers.find(query=self.query) if self.none_suits else self.found

    def shelves(self) -> list[Shelf]:
        """For each game: the decks that the room has, any others that are ticked, and then those on offer."""
        ticked, kept = self.form.picked("deck"), self.kept_offers()
        named, had = self.offers.named(ticked, draft=self.form.is_play_test()), {source.deck for source in self.had}
        offers = deck_offers.distinct([*named, *(offer for offer in self.listed if offer.deck.pk not in had)])
        every = [*kept.values(), *offers]
        counts, editions = deck_offers.count_cards(every), self.offers.editions(every)
        facts = {deck.pk: self.facts(deck, counts[deck.pk], len(editions[deck.pk])) for deck, _ in every}
        # A ticked deck stands for its other languages.
        covered = {each.pk for offer in [*kept.values(), *named] for each in editions[offer.deck.pk]}
        offers = [offer for offer in offers if offer in named or offer.deck.pk not in covered]
        choices = [
            self.kept_choice(place, source, kept.get(source.deck), facts.get(source.deck, ""))
            for place, source in enumerate(self.had)
        ]
        for offer in offers:
            deck, details = offer
            choices.append(
                DeckChoice("deck", deck.slug, offer in named, details.kind, details.title, offer, facts[deck.pk])
            )
        collections = self.offers.own_collections()
        return [
            Shelf(kind, label, [c for c in choices if c.kind == kind], [c for c in collections if c.kind == kind])
            for kind, label in kind_choices().items()
        ]

    @property
    def had(self) -> tuple[DeckSource, ...]:
        return self.form.before.sources if self.form.before else ()

    @cached_property
    def readable_had(self) -> list[DeckSource]:
        return card_preview.readable_sources(self.request.user, self.had)

    def kept_offers(self) -> dict[int, Offer]:
        """The room's decks that this host may still read, by id."""
        if not self.had:
            return {}
        sources = self.readable_had
        drafts = {source.deck: source.draft for source in sources}
        decks = deck_sources.reachable_decks(self.request.user, sources).select_related(*deck_offers.RELATED)
        return {deck.pk: self.offers.offer(deck, draft=drafts[deck.pk]) for deck in decks}

    def kept_choice(self, place: int, source: DeckSource, offer: Offer | None, facts: str) -> DeckChoice:
        assert self.form.before
        if source.filler:
            facts = ngettext("Only %(count)d card", "Only %(count)d cards", source.filler) % {"count": source.filler}
        ticked = str(place) in self.form.picked("keep")
        return DeckChoice("keep", str(place), ticked, self.form.before.kind, source.title, offer, facts)

    def facts(self, deck: Deck, counts: CardCounts, languages: int) -> str:
        """A cover's small print. Black cards are counted for adults, or where a deck has no others."""
        facts: list[str] = []
        black = counts.black if self.sees_black and (self.audience == pack.Audience.ADULTS or not counts.cards) else 0
        if counts.cards or not counts.black:
            facts.append(
                ngettext("%(count)s card", "%(count)s cards", counts.cards) % {"count": intcomma(counts.cards)}
            )
        elif not black:
            facts.append(gettext("Black cards only"))
        if black:
            facts.append(ngettext("%(count)s black card", "%(count)s black cards", black) % {"count": intcomma(black)})
        if languages > 1:
            facts.append(ngettext("%(count)d language", "%(count)d languages", languages) % {"count": languages})
        if deck.owner:
            facts.append(deck.owner.name)
        return " · ".join(facts)

    # Themes and cards

    @cached_property
    def readable(self) -> list[DeckSource]:
        kept = [source for source in self.form.sources if source in self.had]
        added = [source for source in self.form.sources if source not in self.had]
        return [*card_preview.readable_sources(self.request.user, kept), *added]

    @cached_property
    def theme_counts(self) -> dict[str, int]:
        return card_preview.theme_counts(self.readable, adult=self.shows_black)

    @cached_property
    def unseen_terms(self) -> list[str]:
        """The saved themes that no card shown to this host carries. They can be kept, but are not named."""
        saved = self.form.before.tags if self.form.before else ()
        if not saved:
            return []
        seen = card_preview.theme_counts(self.readable_had, adult=self.shows_black) | self.theme_counts
        return [term for term in saved if term.removeprefix("-") not in seen]

    @cached_property
    def ticked_themes(self) -> TagFilter:
        """The themes to show as ticked. A refresh drops those of decks that have been unticked."""
        terms = [term for term in self.form.themes().terms if term not in self.unseen_terms]
        if self.refreshing:
            terms = [term for term in terms if term.removeprefix("-") in self.theme_counts]
        return TagFilter.parse(terms)

    @cached_property
    def kept_terms(self) -> list[tuple[int, bool]]:
        """For each of `unseen_terms` that may still matter, its place among the saved ones and whether it is ticked."""
        had_now = [source for source in self.form.sources if source in self.had]
        if not self.form.before or not had_now:
            return []
        ticked, saved = self.form.themes().terms, self.form.before.tags
        return [(saved.index(term), term in ticked) for term in self.unseen_terms]

    @cached_property
    def themes(self) -> tuple[list[Theme], list[Theme]]:
        """The commonest themes, and the rest."""
        ticked, counts = self.ticked_themes, self.theme_counts
        tags = dict.fromkeys([*list(counts)[:THEMES_OFFERED], *ticked.wanted, *ticked.unwanted])
        themes = [
            Theme(number, tag, counts.get(tag, 0), tag in ticked.wanted, tag in ticked.unwanted)
            for number, tag in enumerate(tags)
        ]
        return themes[:THEMES_SHOWN], themes[THEMES_SHOWN:]

    @property
    def rare_theme_ticked(self) -> bool:
        return any(theme.wanted or theme.unwanted for theme in self.themes[1])

    @cached_property
    def outcome(self) -> tuple[card_preview.Tally | None, str]:
        """The tally of the cards as they are ticked, or why there is none."""
        if self.setup is None:
            return None, self.form.deck_error
        kept = [self.form.before.tags[place] for place, ticked in self.kept_terms if ticked and self.form.before]
        setup = replace(self.setup, tags=(*self.ticked_themes.terms, *kept))
        try:
            return card_preview.tally(setup, self.readable, adult=self.shows_black), ""
        except MoveRefused as refused:
            return None, refusals.translate(refused)

    @property
    def tally(self) -> card_preview.Tally | None:
        return self.outcome[0]

    @property
    def trouble(self) -> str:
        return self.outcome[1]
