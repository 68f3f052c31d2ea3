"""The admins' page of invitations."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import invitations, list_invitations, site_urls
from accounts.invitation_form import InvitationForm
from accounts.list_invitations import Outcome, Result
from accounts.request_limits import LONG_FORM_BYTES, Limits
from accounts.request_types import SignedInRequest, form_data
from accounts.views.admin import admin_required


@Limits(body=LONG_FORM_BYTES, methods=("POST",))
@admin_required
def invite(request: SignedInRequest) -> HttpResponse:
    form, context = InvitationForm(form_data(request)), {}
    if form.is_valid():
        sending = list_invitations.Sending(
            by=request.user,
            site_url=site_urls.public_root(request),
            renew="renew" in request.POST,
            **{name: form.cleaned_data[name] for name in ("nonce", "places", "days", "send_mail")},
        )
        context = describe(list_invitations.invite_all(people=form.people, sending=sending)) | {"sent": form}
        form = InvitationForm()
    page = Paginator(invitations.usable().select_related("made_by"), 50).get_page(request.GET.get("page"))
    return render(request, "accounts/invitations.html", context | {"form": form, "page": page})


def describe(results: list[Result]) -> dict[str, object]:
    links, outcomes = [each for each in results if each.link], [each.outcome for each in results]
    return {
        "results": results,
        "links": links,
        "link": links[0].link if outcomes == [Outcome.INVITED] else None,
        # With tabs, so that it pastes into a spreadsheet as columns.
        "all_links": "\n".join(f"{each.person.name}\t{each.person.email}\t{each.link}" for each in links),
        "to_hand_out": Outcome.INVITED in outcomes,
        "renewable": Outcome.INVITED_ALREADY in outcomes,
    }


@admin_required
@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    if invitations.usable().filter(pk=pk).delete()[0]:
        messages.success(request, _("The invitation is withdrawn."))
    else:
        messages.info(request, _("That invitation was already used, withdrawn or out of date."))
    return redirect("accounts:invitations")
