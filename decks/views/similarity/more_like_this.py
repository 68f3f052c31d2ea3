"""More like this: cards that resemble some of a deck's, to tag or to add."""

from collections import defaultdict

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import adult as adults
from accounts.request_limits import Limits, Work
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.cards import cells
from decks.collaboration import copying
from decks.drafts import tagging, undo
from decks.drafts.undoable_edits import Undoable
from decks.errors import Refused
from decks.models import Deck
from decks.similarity import embedding, related
from decks.views.collaboration.copying import added_message
from decks.views.editor.bulk_actions import UNDO_TOKEN, request_token, undone_message
from decks.views.editor.tabs import render_tab
from decks.views.form_errors import errors_as_messages
from decks.views.similarity.notices import spelling_notice

MAX_EXAMPLE_CARDS = 20


@Limits(work=Work.HEAVY)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def more_like_this(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """The examples are the cards with `?tag=`, or those that `?card=` names. The sheet posts its ticked cards."""
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    tag = pack.tidy_tag(request.GET.get("tag", "")[: pack.MAX_TEXT])
    named = request.POST.getlist("card") or request.GET.getlist("card")
    uids = [uid for uid in named if pack.CARD_ID.fullmatch(uid)][:MAX_EXAMPLE_CARDS]
    query = {"tag": [tag]} if tag else {"card": uids}
    if request.method == "POST":
        with errors_as_messages(request):
            if "card" not in request.POST and (token := act(request, deck)):
                query["undo"] = [token]
        return redirect(f"{request.path}?{urlencode(query, doseq=True)}")
    cards = access.working_cards(deck, adult=adult).filter(uid__in=uids)
    examples = list((tagging.cards_tagged(deck, tag, adult=adult) if tag else cards)[: related.MAX_EXAMPLES])
    found = examples and related.find(deck=deck, user=request.user, examples=examples, tag=tag, adult=adult)
    return render_tab(
        request,
        deck,
        "decks/similarity/more_like_this.html",
        tag=tag,
        examples=examples,
        found=found,
        job=found and found.waiting and embedding.start(embedding.embed_deck, deck=deck.pk),
        by_spelling=spelling_notice([deck]),
        tag_names=tagging.counts(deck, adult=adult).tags,
        undo=request.GET.get("undo", "")[:32],
        once=pack.new_id(),
    )


def ticked(request: SignedInRequest, most: int) -> dict[str, list[str]]:
    """The ticked cards' ids, by their deck's."""
    found = defaultdict(list)
    for value in request.POST.getlist("pick")[:most]:
        slug, _space, uid = value.partition(" ")
        if pack.CARD_ID.fullmatch(uid):
            found[slug].append(uid)
    if not found:
        raise Refused(_("Tick the cards first."))
    return found


def act(request: SignedInRequest, deck: Deck) -> str:
    """Apply the posted action and report it. Return the token that undoes it, if one does."""
    user, adult = request.user, adults.sees_black(request)
    undoable = Undoable(user, request_token(request))
    if UNDO_TOKEN.fullmatch(undone := request.POST.get("undo", "")):
        message = undone_message(undo.undo(user=user, token=undone, adult=adult))
    elif undo.records(user, undoable.token).exists():
        message = _("That is done.")
    elif "add" in request.POST:
        message = add_from_library(request, deck, undoable)
    else:
        message = tag_own_cards(request, undoable)
    messages.success(request, message)
    return undoable.token if undo.records(user, undoable.token).exists() else ""


def tag_own_cards(request: SignedInRequest, undoable: Undoable) -> str:
    picked, adult = ticked(request, related.MAX_OWN), adults.sees_black(request)
    tags = tagging.named_tags(request.GET.getlist("tag") or cells.parse_tags(request.POST.get("tags", "")))
    decks = [(access.editable_deck(request.user, slug), uids) for slug, uids in picked.items()]
    count = sum(tagging.add(deck=deck, uids=uids, tags=tags, adult=adult, undoable=undoable) for deck, uids in decks)
    message = ngettext("%(n)d card tagged “%(tags)s”.", "%(n)d cards tagged “%(tags)s”.", count)
    return (message if count else _("Those cards are already tagged “%(tags)s”.")) % {
        "n": count,
        "tags": ", ".join(tags),
    }


def add_from_library(request: SignedInRequest, deck: Deck, undoable: Undoable) -> str:
    """Copy the ticked cards. Those that were found from a tag are given it."""
    user, adult, tags = request.user, adults.sees_black(request), pack.tidy_tags(request.GET.getlist("tag"))
    results = []
    for slug, uids in ticked(request, related.MAX_FROM_LIBRARY).items():
        with errors_as_messages(request):
            version = access.readable_version(user, access.readable_deck(user, slug))
            found = access.as_cards(access.version_cards(version, adult=adult).filter(uid__in=uids))
            cards = [tagging.with_tags(card, [*tags, *card.tags][: pack.MAX_TAGS]) for card in found]
            results.append(copying.add_cards(source=version, cards=cards, into=deck, by=user, undoable=undoable))
    if not results:
        raise Refused(_("No card was added."))
    added, known = sum(result.added for result in results), sum(result.known for result in results)
    return added_message(copying.AddResult(deck, added, known))
