"""The page on which a moderator approves or rejects a public collection."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.request_types import SignedInRequest
from decks.errors import Refused
from decks.library import collections
from decks.models.moderation import Action
from decks.moderation import collection_review
from decks.views.moderation.decorators import moderators_only
from decks.views.moderation.forms import ReasonForm
from decks.views.moderation.queue import next_item_url


@require_http_methods(["GET", "HEAD", "POST"])
@moderators_only
def review_page(request: SignedInRequest, number: int) -> HttpResponse:
    collection = collection_review.waiting_collections().filter(pk=number).first()
    if collection is None:
        messages.info(request, _("This collection is no longer waiting: it has been decided or withdrawn."))
        return redirect("decks:queue")
    form, onward = ReasonForm(request.POST or None), next_item_url(request.user, collection.waiting_since)
    form.fields["reason"].required = False
    action = request.POST.get("action")
    if form.is_valid() and action in (Action.APPROVE, Action.REJECT):
        decide = collection_review.approve if action == Action.APPROVE else collection_review.reject
        try:
            decide(collection=collection, wording=request.POST.get("wording", ""), by=request.user, **form.cleaned_data)
        except Refused as error:
            form.refuse(error)
        else:
            messages.success(request, _("%(decision)s. It is in the log.") % {"decision": Action(action).label})
            return redirect(onward)
    context = {
        "collection": collection,
        "wording": collection_review.wording_key(collection),
        "decks": collections.shared_decks(collection),
        "form": form,
        "onward": onward,
    }
    return render(request, "decks/collections/review.html", context, status=400 if form.errors else 200)
