"""The forms that open a room and change what it plays. Every setting has a default."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import adult
from accounts.request_types import Visitor
from decks import access
from decks.cards.tags import TagFilter
from decks.models import Deck
from decks.models.columns import AUDIENCES, Details, kind_choices
from decks.pack import MAX_TAG, Audience
from play import pool_building
from play.rules.base import Option
from play.rules.games import GAMES
from play.rules.room.state import LIVE, DeckSource, Setup

MAX_DECKS = 50  # as many as a collection holds
MAX_THEMES = 50
DEFAULT_TABLE_SIZE = 5
SHARED_OPTIONS = ("turns",)  # every game has these
TIMER_CHOICES = {
    "relaxed": _("Relaxed: a minute to act"),
    "brisk": _("Brisk: half a minute"),
    "off": _("Off: the host can skip anyone"),
}
PACE_CHOICES = {
    LIVE: _("Live: everyone at once"),
    "12h": _("By turns: up to 12 hours a step"),
    "1d": _("By turns: up to a day a step"),
    "3d": _("By turns: up to three days a step"),
}
OWN_CARD_CHOICES = {
    "on": _("Players write up to three each"),
    "approve": _("Players write them, and I approve them first"),
    "off": _("Off"),
}
SIDE_CHOICES = {"standard": _("Standard"), "extended": _("Extended"), "mixed": _("Both, mixed")}
WITHOUT_BLACK_CARDS = {  # these audiences, and what is said to a host who proposes black cards all the same
    Audience.FAMILY.value: _("A room for a family has no black cards."),
    Audience.CLASS.value: _("A room for a class or for work has no black cards."),
    Audience.WORK.value: _("A room for a class or for work has no black cards."),
}


def visible_details(user: Visitor, deck: Deck) -> Details:
    """The version whose title and kind this person sees, or the deck itself if it has no version."""
    return access.shown_version(user, deck) or deck


def option_field(option: Option, default: object) -> forms.Field:
    common: dict[str, Any] = {"label": gettext(option.label), "required": False}
    common["help_text"] = option.help and gettext(option.help)
    if isinstance(default, bool):
        return forms.BooleanField(**common)
    if isinstance(default, int):
        return forms.IntegerField(min_value=option.between[0], max_value=option.between[1], **common)
    return forms.RegexField(rf"^(?:{option.pattern})\Z", max_length=60, strip=True, **common)


class IdListField(forms.Field):
    """A field that may repeat. It reads one value more than `most`, so that the form can tell there were too many."""

    widget = forms.MultipleHiddenInput

    def __init__(self, *, most: int = MAX_DECKS, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.most = most

    def to_python(self, value: Any) -> list[str]:
        return [str(item).replace("\0", "") for item in value or ()][: self.most + 1]


class ChoiceForm(forms.Form):
    """Who is playing, with which decks and themes.

    Decks that are already in `setup` are posted by index, so that their ids stay secret. So are its themes, for a host
    who is shown no card that has them.
    """

    audience = forms.ChoiceField(
        label=_("Who is playing?"), choices={"anyone": _("Anyone"), **AUDIENCES}, required=False
    )
    deck = IdListField(required=False)
    keep = IdListField(required=False)
    link = forms.CharField(label=_("Paste a deck’s link"), required=False, max_length=500)
    draft = forms.BooleanField(required=False, widget=forms.HiddenInput)
    tag = IdListField(required=False, most=MAX_THEMES)
    keep_tag = IdListField(required=False, most=MAX_THEMES)
    black = forms.BooleanField(
        label=_("Propose black cards, for adults"),
        help_text=_("Each player is asked in private. They go in only if everyone agrees."),
        required=False,
    )

    def __init__(
        self,
        data: Any,
        *,
        user: Visitor,
        setup: Setup | None = None,
        black: bool = True,
        initial: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(data, initial=initial_from_setup(setup) if setup else initial, label_suffix="")
        self.user, self.before = user, setup
        if not (black and adult.is_enabled()):
            del self.fields["black"]
        self.sources, self.kind, self.deck_error = self.read_decks()
        self.kind = self.kind or (setup.kind if setup else "")

    def picked(self, name: str) -> list[str]:
        values: list[str] = self.fields[name].to_python(self[name].value()) or []
        return values

    def is_ticked(self, name: str) -> bool:
        return name in self.fields and bool(forms.BooleanField().to_python(self[name].value()))

    def is_classroom(self) -> bool:
        """Whether the choice makes the room one for a class or for work. Only a new room's can."""
        return False

    def may_propose_black(self) -> bool:
        """Whether black cards are the host's to choose, and not settled by who is playing."""
        return "black" in self.fields and self.chosen_audience() not in (*WITHOUT_BLACK_CARDS, Audience.ADULTS)

    def is_play_test(self) -> bool:
        return self.is_ticked("draft")

    def audiences(self) -> dict[str, object]:
        """The answers to "Who is playing?". Adults are left out where black cards are."""
        named = {name: label for name, label in AUDIENCES.items() if name != Audience.ADULTS or "black" in self.fields}
        return {"": gettext("Anyone"), **named}

    def chosen_audience(self) -> str:
        audience = str(self["audience"].value() or "")
        return audience if audience in self.audiences() else ""

    def proposes_black(self) -> bool:
        audience = self.chosen_audience()
        return audience == Audience.ADULTS or (self.is_ticked("black") and audience not in WITHOUT_BLACK_CARDS)

    def themes(self) -> TagFilter:
        """The ticked themes. One that is ticked both in and out is out."""
        saved, keep = self.before.tags if self.before else (), self.picked("keep_tag")
        ticked = TagFilter.parse([*self.picked("tag"), *(term for at, term in enumerate(saved) if str(at) in keep)])
        return replace(ticked, wanted=tuple(tag for tag in ticked.wanted if tag not in ticked.unwanted))

    def read_decks(self) -> tuple[tuple[DeckSource, ...], str, str]:
        """The chosen decks, their kind, and an error message that is empty if they can be played together."""
        before, keep = self.before, self.picked("keep")
        sources = [source for place, source in enumerate(before.sources) if str(place) in keep] if before else []
        kinds = {before.kind} if before and sources else set()
        link = str(self["link"].value() or "").strip().replace("\0", "")
        linked = [link.rpartition("/decks/")[2].partition("/")[0]] if link else []
        for slug in dict.fromkeys(self.picked("deck") + linked):
            if (deck := access.choosable_decks(self.user).filter(slug=slug).first()) is None:
                return (), "", gettext("One of those decks is private, has gone, or is not on this server.")
            testing = self.is_play_test() and access.is_author(self.user, deck)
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
            return (), "", gettext("A room takes at most 50 decks.")
        if len(kinds) > 1:
            return (), "", gettext("Those decks are for different games. Pick decks for one of them.")
        return tuple(sources), kinds.pop(), ""

    def clean(self) -> None:
        if self.deck_error:
            raise forms.ValidationError(self.deck_error)
        if self.is_ticked("black") and self.chosen_audience() in WITHOUT_BLACK_CARDS:
            raise forms.ValidationError(WITHOUT_BLACK_CARDS[self.chosen_audience()])
        terms = self.themes().terms
        if max(len(terms), len(self.picked("tag"))) > MAX_THEMES:
            raise forms.ValidationError(gettext("A room takes at most 50 themes."))
        if any(len(term.removeprefix("-")) > MAX_TAG for term in terms):
            raise forms.ValidationError(gettext("A theme has at most 40 characters."))
        if terms and not pool_building.has_cards(self.setup(), adult=self.proposes_black()):
            raise forms.ValidationError(gettext("No card in those decks fits those themes."))

    def setup(self) -> Setup:
        """The setup as chosen, once there are decks. A change of game starts from that game's own defaults."""
        rules = GAMES[self.kind]
        setup = self.before or Setup(self.kind, rules.Options(), (), rules.SIDES)
        if setup.kind != self.kind:
            setup = replace(
                setup,
                kind=self.kind,
                options=rules.Options(),
                sides=rules.SIDES,
                table_size=min(setup.table_size, rules.SEATS[1]),
                absent=setup.absent if rules.ABSENT_TARGETS else (),
            )
        return replace(
            setup,
            sources=self.sources,
            tags=tuple(self.themes().terms),
            audience=self.chosen_audience(),
            black=self.proposes_black(),
        )


class SetupForm(ChoiceForm):
    """A room's decks and settings. `missing` is how many cards the room is short of."""

    fill = forms.BooleanField(label=_("Take only the missing cards from the decks that I add"), required=False)
    sides = forms.ChoiceField(label=_("Sides of the cards"), choices=SIDE_CHOICES, required=False)
    pace = forms.ChoiceField(label=_("Pace"), choices=PACE_CHOICES, required=False, initial=LIVE)
    timers = forms.ChoiceField(label=_("Timers"), choices=TIMER_CHOICES, required=False, initial="relaxed")
    own_cards = forms.ChoiceField(
        label=_("Players’ own cards"),
        help_text=_("In a room for a class or for work, the host always approves them."),
        choices=OWN_CARD_CHOICES,
        required=False,
    )
    minutes = forms.IntegerField(
        label=_("Stop after this many minutes"),
        help_text=_("The round under way is played to its end."),
        min_value=1,
        max_value=600,
        required=False,
    )
    rounds = forms.IntegerField(label=_("Stop after this many rounds"), min_value=1, max_value=100, required=False)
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

    def __init__(self, data: Any, *, missing: int = 0, **choice: Any) -> None:
        super().__init__(data, **choice)
        self.missing = missing
        if missing and self.before and self.before.kind == self.kind and self.is_ticked("fill"):
            self.sources = with_fillers(self.sources, self.before.sources, missing)
        self.options = GAMES[self.kind].OPTIONS if self.kind else ()
        for option in self.options:
            self.fields[option.name] = option_field(option, getattr(GAMES[self.kind].Options(), option.name))

    def setup(self) -> Setup:
        """The setup as chosen. A setting that is empty or invalid has its default."""
        if not self.is_bound:
            return super().setup()
        self.is_valid()  # which fills in `cleaned_data`
        rules, given = GAMES[self.kind], self.cleaned_data
        options = {o.name: given[o.name] for o in self.options if given.get(o.name) not in (None, "")}
        return replace(
            super().setup(),
            options=rules.Options(**options),
            sides=given.get("sides") or rules.SIDES,
            pace=given.get("pace") or LIVE,
            timers=given.get("timers") or "relaxed",
            own_cards=given.get("own_cards") or "on",
            minutes=given.get("minutes") or 0,
            rounds=given.get("rounds") or 0,
            table_size=min(given.get("table_size") or DEFAULT_TABLE_SIZE, rules.SEATS[1]) if given["tables"] else 0,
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


def with_fillers(sources: Sequence[DeckSource], had: Sequence[DeckSource], missing: int) -> tuple[DeckSource, ...]:
    """Share the missing cards out among the added decks, or with none added, among those that fill already."""
    fillers = [source for source in sources if source not in had] or [source for source in sources if source.filler]
    shares = {source: len(range(place, missing, len(fillers))) or 1 for place, source in enumerate(fillers)}
    return tuple(replace(source, filler=source.filler + shares.get(source, 0)) for source in sources)


def initial_from_setup(setup: Setup) -> dict[str, Any]:
    values = {option.name: getattr(setup.options, option.name) for option in setup.rules.OPTIONS}
    return values | {
        "keep": [str(place) for place in range(len(setup.sources))],
        "audience": setup.audience,
        "tag": list(setup.tags),
        "sides": setup.sides,
        "pace": setup.pace,
        "timers": setup.timers,
        "own_cards": setup.own_cards,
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
    classroom = forms.BooleanField(required=False)  # for programs; the page asks who is playing

    def chosen_audience(self) -> str:
        return super().chosen_audience() or (Audience.CLASS.value if self.is_ticked("classroom") else "")

    def is_classroom(self) -> bool:
        return self.is_ticked("classroom") or self.chosen_audience() in (Audience.CLASS, Audience.WORK)

    def clean(self) -> None:
        super().clean()
        if self.is_classroom() and self.proposes_black():
            raise forms.ValidationError(WITHOUT_BLACK_CARDS[Audience.CLASS])
