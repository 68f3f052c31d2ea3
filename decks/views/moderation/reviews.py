"""The page on which a moderator approves or rejects a version."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.adult import sees_black
from accounts.request_limits import LONG_FORM_BYTES, Limits
from accounts.request_types import SignedInRequest
from decks import access
from decks.errors import Refused
from decks.models.moderation import MAX_CARD_NOTE_LENGTH, Action, Review
from decks.moderation import deck_status, permissions, review, review_diff
from decks.pack import tidy
from decks.views.moderation.decorators import moderators_only
from decks.views.moderation.forms import ReasonForm
from decks.views.moderation.queue import next_item_url

PAGE_SIZE = 200


class ReviewForm(ReasonForm):
    """The review form. Changing page posts it, and the marks and notes on other pages are kept in hidden fields."""

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["reason"].required = False
        self.black: set[str] = set(data.getlist("black")) if data else set()
        noted = (
            (name.removeprefix("note-"), tidy(text)) for name, text in self.data.items() if name.startswith("note-")
        )
        self.notes = {uid: text for uid, text in noted if text}

    def clean(self) -> None:
        if any(len(note) > MAX_CARD_NOTE_LENGTH for note in self.notes.values()):
            self.add_error(
                None, _("A note on a card has at most %(limit)d characters.") % {"limit": MAX_CARD_NOTE_LENGTH}
            )
        if self.notes and self.data.get("action") == Action.APPROVE:
            self.add_error(None, _("Notes on cards are sent only with a rejection. Reject, or empty the notes."))


def apply_action(request: SignedInRequest, item: Review, form: ReviewForm) -> bool:
    """Approves or rejects the version. Returns False if the post asked for neither, as when changing page."""
    reason, title = form.cleaned_data["reason"], {"title": item.version.title}
    match request.POST.get("action"):
        case Action.APPROVE:
            review.approve(review=item, by=request.user, reason=reason, black=form.black)
            messages.success(request, _("“%(title)s” is approved.") % title)
        case Action.REJECT:
            review.reject(review=item, by=request.user, reason=reason, notes=form.notes)
            messages.success(request, _("“%(title)s” is rejected, and its authors have been told why.") % title)
        case _:
            return False
    return True


@Limits(body=LONG_FORM_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
@moderators_only
def review_page(request: SignedInRequest, review_id: int) -> HttpResponse:
    item = get_object_or_404(Review.objects.select_related("version", "deck__owner", "deck__approved"), pk=review_id)
    form = ReviewForm(request.POST or None)
    waits = permissions.waiting_reviews().filter(pk=item.pk)
    if form.is_valid() and waits.exists():
        try:
            if apply_action(request, item, form):
                return redirect(next_item_url(request.user, item.waiting_since))
        except Refused as error:
            form.refuse(error)
    context: dict[str, Any] = {"item": item, "form": form, "onward": next_item_url(request.user, item.waiting_since)}
    if not waits.exists():
        item.refresh_from_db()
        context["newer"] = permissions.waiting_reviews().filter(deck=item.deck).first()
        return render(request, "decks/moderation/review_gone.html", context, status=409 if form.is_bound else 200)

    changed = review_diff.changed_cards(item, adult=sees_black(request))
    lines = review_diff.review_rows(changed, language=item.version.language)
    page = Paginator(lines, PAGE_SIZE).get_page(request.POST.get("turn_to") or request.POST.get("page"))
    cards = [line for line in page if isinstance(line, review_diff.ChangedCard)]
    here = {side.key for line in cards for side in line.card.sides} | {line.card.id for line in cards}
    last = item.deck.decisions.filter(action__in=[Action.APPROVE, Action.REJECT], undone_at=None).order_by("pk").last()
    context |= {
        "page": page,
        "max_note": MAX_CARD_NOTE_LENGTH,
        "rows": [(line, form.notes.get(line.card.id, "")) for line in cards],
        "labels": [line for line in page if isinstance(line, review_diff.ChangedLabel)],
        "changed": len(changed),
        "black_elsewhere": form.black - here,
        "notes_elsewhere": {uid: note for uid, note in form.notes.items() if uid not in here}.items(),
        "details": review_diff.changed_details(item),
        "detail_hints": deck_status.new_detail_flags(
            item.deck, item.version.as_pack(), item.version.note, *item.version.authors
        ),
        "hinted": sum(bool(line.hints) for line in lines),
        "removed": review_diff.removed_count(item),
        "unseen": review.hidden_black_count(item, request.user),
        "switched_off": access.switched_off_count(item.version),
        "last_rejection": last if last and last.action == Action.REJECT else None,
    }
    return render(request, "decks/moderation/review.html", context, status=400 if form.errors else 200)
