"""The forms that open a room and change what it plays. Every setting has a default."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from accounts import adult
from accounts.request_types import Visitor
from decks import access, starter
from decks.kinds import DECK_KINDS
from decks.library import favourites
from decks.models import Deck
from decks.models.columns import Details, kind_choices
from play.rules.base import Option
from play.rules.games import GAMES
from play.rules.room.state import DeckSource, Setup

MAX_DECKS = 20
OFFERED_DECKS = 12
DEFAULT_TABLE_SIZE = 5
SHARED_OPTIONS = ("turns",)  # every game has these
TIMER_CHOICES = {
    "relaxed": _("Relaxed: a minute to act"),
    "brisk": _("Brisk: half a minute"),
    "off": _("Off: the host can skip anyone"),
}
SIDE_CHOICES = {"standard": _("Standard"), "extended": _("Extended"), "mixed": _("Both, mixed")}


class DeckChoice(NamedTuple):
    deck: Deck
    details: Details
    ticked: bool


def visible_details(user: Visitor, deck: Deck) -> Details:
    """The version whose title and kind this person sees, or the deck itself if it has no version."""
    return access.shown_version(user, deck) or deck


def offered_decks(user: Visitor) -> list[Deck]:
    """The starter decks, one's own, one's favourites and a few that others like."""
    slugs = [starter.slug_for(kind, get_language()) for kind in DECK_KINDS]
    shelves: list[QuerySet[Deck]] = [access.listed_decks().filter(slug__in=slugs)]
    if user.is_authenticated:
        own = access.playable_decks(user).filter(access.authored_by(user), latest__isnull=False)
        shelves += [own.order_by("-edited_at")[: 4 * OFFERED_DECKS], favourites.for_user(user)[:OFFERED_DECKS]]
    shelves.append(access.listed_decks().exclude(owner=None).order_by("-featured", "-plays")[:OFFERED_DECKS])
    found = (deck for shelf in shelves for deck in shelf.select_related("owner", "latest", "approved"))
    return list({deck.pk: deck for deck in found}.values())


def option_field(option: Option, default: object) -> forms.Field:
    common: dict[str, Any] = {"label": gettext(option.label), "required": False}
    common["help_text"] = option.help and gettext(option.help)
    if isinstance(default, bool):
        return forms.BooleanField(**common)
    if isinstance(default, int):
        return forms.IntegerField(min_value=option.between[0], max_value=option.between[1], **common)
    return forms.RegexField(rf"^(?:{option.pattern})\Z", max_length=60, strip=True, **common)


class IdListField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return [str(item).replace("\0", "") for item in value or ()][: MAX_DECKS + 1]


class SetupForm(forms.Form):
    """A room's decks and settings. Decks already in `setup` are posted by index, so that their ids stay secret."""

    deck = IdListField(required=False)
    keep = IdListField(required=False)
    link = forms.CharField(label=_("Or paste a deck’s link"), required=False, max_length=500)
    draft = forms.BooleanField(required=False, widget=forms.HiddenInput)
    sides = forms.ChoiceField(label=_("Sides of the cards"), choices=SIDE_CHOICES, required=False)
    timers = forms.ChoiceField(label=_("Timers"), choices=TIMER_CHOICES, required=False, initial="relaxed")
    minutes = forms.IntegerField(
        label=_("Stop after this many minutes"),
        help_text=_("The round under way is played to its end."),
        min_value=1,
        max_value=600,
        required=False,
    )
    rounds = forms.IntegerField(label=_("Stop after this many rounds"), min_value=1, max_value=100, required=False)
    black = forms.BooleanField(
        label=_("Propose black cards, for adults"),
        help_text=_("Each player is asked in private. They go in only if everyone agrees."),
        required=False,
    )
    tables = forms.BooleanField(
        label=_("Split a crowd into tables"), help_text=_("Up to 200 people, with one code."), required=False
    )
    table_size = forms.IntegerField(
        label=_("People at a table"), min_value=3, max_value=18, required=False, initial=DEFAULT_TABLE_SIZE
    )
    uncounted = forms.BooleanField(
        label=_("Keep this room out of the decks’ statistics"),
        help_text=_("Authors see only counts from many games, and never what anybody typed."),
        required=False,
    )

    def __init__(self, data: Any, *, user: Visitor, setup: Setup | None = None, black: bool = True) -> None:
        super().__init__(data, initial=initial_from_setup(setup) if setup else None, label_suffix="")
        self.user, self.before = user, setup
        if not (black and adult.is_enabled()):
            del self.fields["black"]
        self.sources, self.kind, self.deck_error = self.read_decks() if self.is_bound else ((), "", "")
        self.kind = self.kind or (setup.kind if setup else "")
        self.options = GAMES[self.kind].OPTIONS if self.kind else ()
        for option in self.options:
            self.fields[option.name] = option_field(option, getattr(GAMES[self.kind].Options(), option.name))

    def picked(self, name: str) -> list[str]:
        return IdListField().to_python(self[name].value())

    def read_decks(self) -> tuple[tuple[DeckSource, ...], str, str]:
        """The chosen decks, their kind, and an error message that is empty if they can be played together."""
        before, keep = self.before, self.picked("keep")
        sources = [source for place, source in enumerate(before.sources) if str(place) in keep] if before else []
        kinds = {before.kind} if before and sources else set()
        link = str(self["link"].value() or "").strip().replace("\0", "")
        draft = forms.BooleanField().to_python(self["draft"].value())
        linked = [link.rpartition("/decks/")[2].partition("/")[0]] if link else []
        for slug in dict.fromkeys(self.picked("deck") + linked):
            if (deck := access.playable_decks(self.user).filter(slug=slug).first()) is None:
                return (), "", gettext("One of those decks is private, has gone, or is not on this server.")
            testing = draft and access.is_author(self.user, deck)
            if not testing and access.shown_version(self.user, deck) is None:
                error = gettext("“%(title)s” is not published yet. Publish it, or play-test it.")
                return (), "", error % {"title": deck.title}
            details = deck if testing else visible_details(self.user, deck)
            kinds.add(details.kind)
            sources = [source for source in sources if source.deck != deck.pk]
            sources.append(DeckSource(deck.pk, details.title, self.user.pk or 0, testing, link=deck.slug))
        if not sources:
            return (), "", gettext("Pick at least one deck.")
        if len(sources) > MAX_DECKS:
            return (), "", gettext("A room takes at most 20 decks.")
        if len(kinds) > 1:
            return (), "", gettext("Those decks are for different games. Pick decks for one of them.")
        return tuple(sources), kinds.pop(), ""

    def clean(self) -> None:
        if self.deck_error:
            raise forms.ValidationError(self.deck_error)

    def setup(self) -> Setup:
        rules, given = GAMES[self.kind], self.cleaned_data
        options = rules.Options(**{o.name: given[o.name] for o in self.options if given[o.name] not in (None, "")})
        sides = given["sides"] or rules.SIDES
        return replace(
            self.before or Setup(self.kind, options, self.sources, sides),
            kind=self.kind,
            options=options,
            sources=self.sources,
            sides=sides,
            timers=given["timers"] or "relaxed",
            minutes=given["minutes"] or 0,
            rounds=given["rounds"] or 0,
            black=given.get("black", False),
            table_size=min(given["table_size"] or DEFAULT_TABLE_SIZE, rules.SEATS[1]) if given["tables"] else 0,
            uncounted=given["uncounted"],
        )

    def shared_option_fields(self) -> list[forms.BoundField]:
        return [self[option.name] for option in self.options if option.name in SHARED_OPTIONS]

    def option_fields_by_game(self) -> list[tuple[str, object, list[forms.BoundField]]]:
        """Every game's own settings, so that a host can change the game and set it up in one go."""
        found: list[tuple[str, object, list[forms.BoundField]]] = []
        for kind, label in kind_choices().items():
            own = [option for option in GAMES[kind].OPTIONS if option.name not in SHARED_OPTIONS]
            form: forms.Form = self
            if kind != self.kind:
                defaults = asdict(GAMES[kind].Options())
                form = forms.Form(initial={**defaults, **self.initial}, label_suffix="")
                form.fields.update({option.name: option_field(option, defaults[option.name]) for option in own})
            found.append((kind, label, [form[option.name] for option in own]))
        return found

    def game_defaults(self) -> dict[str, dict[str, Any]]:
        """Each game's default and limit for the settings that all games have."""
        return {
            kind: {"sides": {"value": rules.SIDES}}
            | {
                option.name: {"value": getattr(rules.Options(), option.name), "max": option.between[1]}
                for option in rules.OPTIONS
                if option.name in SHARED_OPTIONS
            }
            for kind, rules in GAMES.items()
        }

    def shelves(self, first: Iterable[str] = ()) -> list[tuple[str, object, list[DeckChoice]]]:
        """For each game, the decks to tick. Those named `first`, or ticked already, are among them."""
        ticked = self.picked("deck") if self.is_bound else list(first)
        had = {source.deck for source in self.before.sources} if self.before else set()
        decks = [*access.playable_decks(self.user).filter(slug__in=ticked), *offered_decks(self.user)]
        rows = [
            DeckChoice(deck, visible_details(self.user, deck), deck.slug in ticked)
            for deck in {deck.pk: deck for deck in decks if deck.pk not in had}.values()
        ]
        return [
            (kind, label, [row for row in rows if row.details.kind == kind]) for kind, label in kind_choices().items()
        ]


def initial_from_setup(setup: Setup) -> dict[str, Any]:
    values = {option.name: getattr(setup.options, option.name) for option in setup.rules.OPTIONS}
    return values | {
        "keep": [str(place) for place in range(len(setup.sources))],
        "sides": setup.sides,
        "timers": setup.timers,
        "minutes": setup.minutes or None,
        "rounds": setup.rounds or None,
        "black": setup.black,
        "tables": bool(setup.table_size),
        "table_size": setup.table_size or DEFAULT_TABLE_SIZE,
        "uncounted": setup.uncounted,
    }


class NewRoomForm(SetupForm):
    name = forms.CharField(label=_("Your name at the table"), required=False, max_length=24)
    watch = forms.BooleanField(label=_("I will run the room without playing"), required=False)
    classroom = forms.BooleanField(
        label=_("Class or work"),
        help_text=_("No black cards and no chat, and you can rename players. It cannot be changed later."),
        required=False,
    )

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("classroom") and self.cleaned_data.get("black"):
            self.add_error("black", gettext("A room for a class or for work has no black cards."))
