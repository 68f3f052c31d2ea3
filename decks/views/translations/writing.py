"""The Translation tab, where a deck is written beside its original, and its two-language sheet."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import adult as adults
from accounts.request_limits import FILE_BYTES, Limits, Work
from accounts.request_types import SignedInRequest
from accounts.storage_faults import skipped_if_disk_is_full
from decks import access, pack
from decks.cards import cells, diffs
from decks.collaboration import side_by_side
from decks.collaboration.side_by_side import SEEN_ORIGINAL, Pair, State
from decks.core import translated_cards
from decks.drafts import card_edits
from decks.errors import Refused, explain
from decks.formats import writers
from decks.formats.writers import two_languages
from decks.models import Deck
from decks.transfer import download_records
from decks.views.editor.card_edits import parse_edits, result_as_json
from decks.views.editor.tabs import parse_seen, render_tab, storage_key
from decks.views.form_errors import errors_as_messages
from decks.views.pagination import get_page

PAGE_SIZE = 150  # at five fields a card, a plain form stays within Django's limit on fields
TEXT_CELLS = tuple(name for name in cells.CELL_NAMES if name != "adult")


@dataclass(frozen=True, slots=True)
class Row:
    pair: Pair
    typed: Mapping[str, str]  # what a plain form could not save
    problem: str

    @property
    def stored(self) -> dict[str, str]:
        return cells.from_card(self.pair.card) if self.pair.card else cells.BLANK_CELLS

    @property
    def wording(self) -> str:
        return translated_cards.wording(self.pair.original) if self.pair.original else ""

    @property
    def seen(self) -> str:
        return json.dumps(self.stored | {SEEN_ORIGINAL: self.wording}, ensure_ascii=False)

    @property
    def sides(self) -> list[dict[str, Any]]:
        """Each side that either card has: the original's words, with any difference marked, and the translation."""
        pair, texts = self.pair, {**self.stored, **self.typed}
        now = cells.from_card(pair.original) if pair.original else cells.BLANK_CELLS
        then = pair.record.cells if pair.record and pair.card else now
        return [
            {
                "name": name,
                "text": texts[name],
                "extra": texts[extra],
                "has_extra": now[extra] or texts[extra],
                "original": diffs.diff_words(then[name], now[name]),
                "original_extra": diffs.diff_words(then[extra], now[extra]),
            }
            for name, extra in ((side, f"{side}_extra") for side in cells.SIDES)
            if now[name] or texts[name]
        ]


def posted_edits(data: QueryDict) -> list[card_edits.Edit]:
    """The edits in a plain form: its changed cells, and the card whose "Still right" was pressed."""
    edits = []
    for uid in [name.removesuffix(":seen") for name in data if name.endswith(":seen")][:PAGE_SIZE]:
        seen = cells.BLANK_CELLS | parse_seen(str(data[f"{uid}:seen"]))
        sent = {name: str(data[f"{uid}:{name}"]) for name in TEXT_CELLS if f"{uid}:{name}" in data}
        now = {name: text for name, text in sent.items() if text != seen[name]}
        if pack.CARD_ID.fullmatch(uid) and (now or data.get("confirm") == uid):
            was = {name: [seen[name]] for name in now}
            edits.append(card_edits.Edit(uid, now | {SEEN_ORIGINAL: seen.get(SEEN_ORIGINAL, "")}, was))
    return edits


def problem_with(result: card_edits.EditResult) -> str:
    if result.error:
        return explain(result.error)
    theirs = " / ".join((result.cells or cells.BLANK_CELLS)[name] for name in result.clashes)
    message = _("Meanwhile, somebody changed this to “%(text)s”. Save again to replace that with yours.")
    return message % {"text": theirs}


@Limits(body=FILE_BYTES, methods=("POST",))
@never_cache  # the Back button must not show text older than what is saved
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def translation(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    if request.method != "POST":
        return render_page(request, deck, {}, {})
    edits = posted_edits(request.POST)
    problems = dict.fromkeys((edit.uid for edit in edits), _("This card is not saved."))
    with errors_as_messages(request):
        results = side_by_side.save(deck=deck, edits=edits, by=request.user, adult=adult) if edits else []
        problems = {result.uid: problem_with(result) for result, _pair in results if not result.saved}
        uids = [pack.tidy(uid) for uid in request.POST.getlist("delete")[:1]]
        if uids and card_edits.delete(deck=deck, uids=uids, adult=adult)[0]:
            messages.success(request, _("The card is deleted. You can bring it back from Deleted cards."))
    if not problems:
        return redirect(request.get_full_path())
    messages.error(request, _("Some cards are not saved. They are marked below."))
    return render_page(request, deck, {edit.uid: edit.now for edit in edits if edit.uid in problems}, problems)


def render_page(
    request: SignedInRequest, deck: Deck, typed: Mapping[str, Mapping[str, str]], problems: Mapping[str, str]
) -> HttpResponse:
    template = "decks/translations/translation.html"
    try:
        source = side_by_side.source_for(deck, request.user)
    except Refused as error:
        return render_tab(request, deck, template, refusal=explain(error))
    pairs = list(side_by_side.pairs(deck, source, request.user, adult=adults.sees_black(request)).values())
    states = {pair.uid: pair.state for pair in pairs}
    counts = Counter(state.value for state in states.values())
    if only := request.GET.get("card"):
        pairs = [pair for pair in pairs if pair.uid == only]
    elif to_do := request.GET.get("show") == "to_do":
        pairs = [pair for pair in pairs if states[pair.uid] != State.CURRENT]
    page = get_page(request, pairs, PAGE_SIZE)
    return render_tab(
        request,
        deck,
        template,
        source=source,
        page=page,
        rows=[Row(pair, typed.get(pair.uid, {}), problems.get(pair.uid, "")) for pair in page],
        counts=dict(counts),
        outdated=counts[State.CHANGED] + counts[State.REMOVED],
        total=len(states) - counts[State.REMOVED],
        showing="card" if only else "to_do" if to_do else "all",
        with_choices=deck.deck_kind.extra.field == "choices",
        hidden_black=0 if adults.sees_black(request) else black_count(deck, source),
        storage_key=f"{storage_key(request, deck)}:translation",
        csrf_cookie=settings.CSRF_COOKIE_NAME,
    )


def black_count(deck: Deck, source: side_by_side.Source) -> int:
    """Count the rows that only an adult sees. A translation can stay black after its original stops being so."""
    if isinstance(source.details, Deck):
        return 0
    black_here = access.playtest_cards(deck, adult=True).filter(Q(black=True)).values("uid")
    return access.version_cards(source.details, adult=True).filter(Q(black=True) | Q(uid__in=black_here)).count()


@Limits(body=FILE_BYTES)
@require_POST
@login_required
def save(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """Saves a JSON list of edits as the editor's own route does, and adds each card's state to its result."""
    deck = access.editable_deck(request.user, deck_id)
    edits = parse_edits(request.body, names={*TEXT_CELLS, SEEN_ORIGINAL})
    try:
        results = side_by_side.save(deck=deck, edits=edits, by=request.user, adult=adults.sees_black(request))
    except Refused as error:
        return JsonResponse({"message": explain(error)}, status=409)
    return JsonResponse({"cards": [result_as_json(done) | {"state": pair and pair.state} for done, pair in results]})


@Limits(work=Work.HEAVY)
@never_cache
@require_safe
@login_required
def sheet(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.editable_deck(request.user, deck_id)
    with errors_as_messages(request):
        source = side_by_side.source_for(deck, request.user)
        pairs = side_by_side.pairs(deck, source, request.user, adult=adults.sees_black(request)).values()
        cards = [(pair.original, pair.card) for pair in pairs if pair.original]
        extension = "csv" if request.GET.get("format") == "csv" else "xlsx"
        write = two_languages.write_csv if extension == "csv" else two_languages.write_xlsx
        data = write(two_languages.table(cards, source.details.language, deck.language))
        if request.method == "GET":
            with skipped_if_disk_is_full():
                written = (card for _original, card in cards if card)
                download_records.record_sheet(deck=deck, user=request.user, cards=written)
        name = f"{slugify(deck.title, allow_unicode=True) or 'deck'}-{deck.language}.{extension}"
        headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
        return HttpResponse(data, content_type=writers.FORMATS[extension].media_type, headers=headers)
    return redirect("decks:edit", deck.slug)
