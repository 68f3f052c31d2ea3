"""The page on which a moderator decides a case: the reports on one deck, card, collection, author or room."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from accounts import adult as adults
from accounts.models import User
from accounts.request_limits import LONG_FORM_BYTES, Limits
from accounts.request_types import SignedInRequest
from decks import access
from decks.errors import Refused
from decks.models import Deck, Version
from decks.models.moderation import Action, CardRuling, Case, CitedCard, Decision
from decks.moderation import decisions, permissions, reporting, rulings
from decks.views.moderation.decorators import moderators_only
from decks.views.moderation.forms import ReasonForm
from decks.views.moderation.queue import PAGE_SIZE, next_item_url

# Each action's keyboard shortcut and label.
ACTION_CHOICES = {
    Action.DISMISS: ("d", _("Dismiss the reports")),
    Action.BLACKEN: ("b", _("Mark the card black")),
    Action.CARD_DOWN: ("c", _("Take down the card")),
    Action.DECK_DOWN: ("t", _("Take down the deck")),
    Action.COLLECTION_DOWN: ("t", _("Take down the collection")),
    Action.CLOSE_ROOM: ("x", _("Close the room")),
    Action.SUSPEND: ("u", _("Suspend the account, and hide its decks and groups")),
}


class CaseForm(ReasonForm):
    """The decision form, which offers only the actions that apply to this case."""

    turn = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31 - 1)
    action = forms.ChoiceField(label=_("Decision"), widget=forms.RadioSelect)
    sides = forms.MultipleChoiceField(
        label=_("Which side is at fault?"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("The ruling follows that wording into every deck, until its author rewords it."),
    )
    copies = forms.BooleanField(
        label=_("Take its own cards out of its copies too"),
        required=False,
        initial=True,
        help_text=_("A question that an unrelated deck also has is spared."),
    )
    person = forms.ChoiceField(label=_("Account"), required=False)

    def __init__(self, data: Any, *, case: Case, by: User) -> None:
        super().__init__(data, initial={"turn": case.turn})
        self.fields["reason"].help_text = _(
            "The log keeps this, and the author reads it unless you dismiss. Do not quote a card or a report."
        )
        self.people = {
            person.username: person
            for person in reporting.involved_users(case)
            if person.is_active and permissions.may_suspend(by, person)
        }
        whole_deck = case.deck and not case.deck.taken_down
        keys = rulings.side_keys(case.card) if case.card else []
        not_down = set(keys) - rulings.keys_with_ruling(CardRuling.Action.DOWN, keys)
        not_black = not_down - rulings.keys_with_ruling(CardRuling.Action.BLACK, keys)
        offered = {
            Action.DISMISS: case.waiting_since,
            Action.BLACKEN: case.card and not case.card.adult and not_black,
            Action.CARD_DOWN: not_down,
            Action.DECK_DOWN: whole_deck,
            Action.COLLECTION_DOWN: case.collection and not case.collection.taken_down,
            Action.CLOSE_ROOM: reporting.room_is_open(case),
            Action.SUSPEND: self.people,
        }
        reported = set(case.reports.filter(answer=None).values_list("side_key", flat=True))
        self.initial["sides"] = [key for key in keys if key in reported] or keys
        self.set_choices("action", [(action.value, ACTION_CHOICES[action][1]) for action in offered if offered[action]])
        self.set_choices("sides", list(zip(keys, (_("Standard"), _("Extended")), strict=False)))
        self.set_choices("person", [(name, name) for name in self.people])
        if not whole_deck:
            del self.fields["copies"]

    @property
    def actions(self) -> list[tuple[Any, str]]:
        return [(radio, ACTION_CHOICES[radio.data["value"]][0]) for radio in self["action"]]

    def set_choices(self, name: str, choices: list[tuple[str, Any]]) -> None:
        """Sets a field's choices. A field other than `action` is removed if it has none."""
        field = self.fields[name]
        if isinstance(field, forms.ChoiceField) and (choices or name == "action"):
            field.choices = choices
        else:
            del self.fields[name]

    def decide(self, case: Case, by: User) -> Decision:
        asked = self.cleaned_data
        case.turn = asked["turn"]
        common: dict[str, Any] = {"case": case, "by": by, "reason": asked["reason"]}
        match asked["action"]:
            case Action.BLACKEN:
                return decisions.mark_black(keys=asked["sides"], **common)
            case Action.CARD_DOWN:
                return decisions.take_down_card(keys=asked["sides"], **common)
            case Action.DECK_DOWN:
                return decisions.take_down_deck(copies=asked["copies"], **common)
            case Action.COLLECTION_DOWN:
                return decisions.take_down_collection(**common)
            case Action.CLOSE_ROOM:
                return decisions.close_room(**common)
            case Action.SUSPEND:
                return decisions.suspend(person=self.people.get(asked["person"]), **common)
        return decisions.dismiss(**common)


def evidence_context(
    request: SignedInRequest, card_id: int | None, version: Version | None, keys: Any = None
) -> dict[str, Any]:
    """The cards to show a moderator, including taken-down ones.

    That is one cited card, or else a version's cards, limited to those with one of `keys` if given.
    """
    if card_id:
        cards: Any = CitedCard.objects.filter(pk=card_id)
    elif version:
        cards = (
            access.all_version_cards(version)
            if keys is None
            else access.all_version_cards(version).filter(access.has_side_key(keys))
        )
    else:
        return {}
    shown = access.with_taken_down(cards, adult=adults.sees_black(request))
    return {
        "cards": Paginator(shown.order_by("pk") if card_id else shown, PAGE_SIZE).get_page(request.GET.get("page")),
        "details": None if card_id else version,
        "hidden_count": cards.count() - shown.count(),
    }


@Limits(body=LONG_FORM_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
@moderators_only
def case_page(request: SignedInRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(permissions.cases_for(request.user), pk=case_id)
    since, turn = case.waiting_since, case.turn
    form = CaseForm(request.POST or None, case=case, by=request.user)
    if form.is_valid():
        try:
            decision = form.decide(case, request.user)
        except Refused as error:
            form.refuse(error)
        else:
            messages.success(
                request, _("%(decision)s. It is in the log.") % {"decision": decision.get_action_display()}
            )
            return redirect(case if "stay" in request.POST else next_item_url(request.user, since))
        case.refresh_from_db()
    overtaken = form.is_bound and (request.POST.get("turn") != str(turn) or case.turn != turn)
    if overtaken:
        form = CaseForm(None, case=case, by=request.user)
        form.initial["reason"] = request.POST.get("reason", "")

    reports = list(case.reports.order_by("-pk")[:PAGE_SIZE])
    rooms = [report.room for report in reports if report.room]
    context = {
        "case": case,
        "form": form,
        "overtaken": overtaken,
        "dealt_with": reporting.is_already_hidden(case),
        "reports": reports,
        "room_closed": case.kind == Case.Kind.ROOM and not reporting.room_is_open(case),
        "earlier": case.reports.count() - len(reports),
        "readable": access.readable_decks(request.user).filter(cases=case).exists(),
        "rooms": [room for at, room in enumerate(rooms) if room not in rooms[:at]],
        "decisions": case.decisions.select_related("by").order_by("-pk"),
        "carriers": rulings.decks_containing(rulings.side_keys(case.card)).count() if case.card else 0,
        "decks": access.listed_decks().filter(owner=case.person).select_related("approved")[:PAGE_SIZE]
        if case.kind == Case.Kind.AUTHOR and case.person
        else Deck.objects.none(),
        "onward": next_item_url(request.user, since),
    } | evidence_context(request, case.card_id, case.version)
    return render(
        request, "decks/moderation/case.html", context, status=409 if overtaken else 400 if form.errors else 200
    )
