"""The import pages: uploading a file, and previewing its cards before any is stored."""

import json
from collections import Counter
from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from accounts import adult as adults
from accounts import ratelimit
from accounts.request_types import SignedInRequest
from decks import access
from decks.errors import Refused, explain
from decks.formats.import_result import ImportResult
from decks.models import Visibility
from decks.models.uploads import Upload
from decks.pack import Card, PackError
from decks.transfer import importing, reimport, uploads
from decks.transfer.importing import ImportAction, ImportStep, translate_notice
from decks.views.transfer import import_effects
from decks.views.transfer.import_forms import MERGE_OPTIONS, PreviewForm, UploadForm

PAGE_SIZE = 50
MAX_LISTED_BAD_ROWS = 1_000


def rate_limit_response(request: SignedInRequest) -> HttpResponse | None:
    seconds = ratelimit.hit("imports", str(request.user.pk))
    return ratelimit.too_many_requests(request, seconds) if seconds else None


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def upload_page(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        deck = access.editable_deck(request.user, slug) if (slug := request.GET.get("deck")) else None
        form = UploadForm(request.user, initial={"deck": deck.slug if deck else None})
        return render(request, "decks/transfer/import_upload.html", {"form": form})
    if refusal := rate_limit_response(request):
        return refusal
    form = UploadForm(request.user, request.POST, request.FILES)
    if form.is_valid():
        upload = form.upload(request.user)
        try:
            uploads.read(upload)
        except PackError as error:
            form.add_error(None, explain(error))
        else:
            uploads.store(upload)
            return redirect("decks:preview", upload.token)
    return render(request, "decks/transfer/import_upload.html", {"form": form})


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def preview_page(request: SignedInRequest, token: str) -> HttpResponse:
    upload = Upload.objects.filter(user=request.user, token=token).select_related("user", "deck").first()
    if request.htmx and (upload is None or upload.imported):
        return HttpResponseClientRefresh()
    if upload is None:
        messages.warning(request, _("That preview is no longer kept. Choose the file again."))
        return render(request, "decks/transfer/import_upload.html", {"form": UploadForm(request.user)}, status=404)
    if upload.imported:
        messages.info(request, _("This list has already been imported."))
        return redirect("decks:edit", upload.deck.slug) if upload.deck else redirect("decks:mine")
    if "discard" in request.POST:
        upload.delete()
        return redirect("decks:import")
    if refusal := rate_limit_response(request):
        return refusal
    if upload.deck and not access.is_author(request.user, upload.deck):
        upload.deck = None
    try:
        reading = uploads.read(upload)
    except PackError as error:
        messages.error(request, explain(error))
        return redirect("decks:import")
    if request.method != "POST":
        return render_preview(request, PreviewForm(upload, reading))
    return handle_preview_form(request, PreviewForm(upload, reading, request.POST))


def handle_preview_form(request: SignedInRequest, form: PreviewForm) -> HttpResponse:
    upload, before = form.upload, (form.upload.choices, form.upload.deck)
    if not form.is_valid():
        return render_preview(request, form)
    upload.choices = form.choices()
    upload.deck = form.destination()
    try:
        reading = (
            form.reading if parse_inputs(*before) == parse_inputs(upload.choices, upload.deck) else uploads.read(upload)
        )
    except PackError as error:
        upload.choices, upload.deck = before
        form.add_error(None, explain(error))
        return render_preview(request, form)
    Upload.objects.filter(pk=upload.pk, imported=False).update(choices=upload.choices, deck=upload.deck)
    if "import" not in request.POST:
        return render_preview(request, PreviewForm(upload, reading))
    if differs_from_preview(form, reading) or upload.deck != before[1]:
        return render_preview(
            request, PreviewForm(upload, reading), _("Your changes made a difference. Look once more.")
        )
    if upload.deck and request.POST.get("revision") not in (None, str(upload.deck.revision)):
        return render_preview(
            request, PreviewForm(upload, reading), _("The deck has been edited meanwhile. Look once more.")
        )
    try:
        return run_import(request, upload, reading)
    except (PackError, Refused) as error:
        return render_preview(request, PreviewForm(upload, reading), explain(error))


def parse_inputs(choices: dict[str, object], deck: object) -> object:
    """The inputs that affect how the file is read, in a form that can be compared."""
    return deck, {
        name: json.dumps(value) for name, value in choices.items() if value and name not in ("title", *MERGE_OPTIONS)
    }


def differs_from_preview(form: PreviewForm, reading: ImportResult) -> bool:
    """Whether importing now would do something that the page did not show."""
    left_bad = {row.index for row in form.reading.bad_rows} - form.changed_fixes().keys()
    has_new_bad_rows = any(row.index not in left_bad for row in reading.bad_rows)
    return has_new_bad_rows or form.changes_parsing() or bool(form.changed_roles() or form.changed_merge_options())


def plan_import(upload: Upload, reading: ImportResult) -> tuple[list[ImportStep], list[Card]]:
    """The step for each of the file's cards, and the deck's cards whose rows were removed from the file."""
    deck, by, choices = upload.deck, upload.user, upload.choices
    steps = importing.plan(
        reading=reading, deck=deck, by=by, side=choices.get("side"), revert=choices.get("revert", False)
    )
    return steps, importing.removed_rows(reading=reading, deck=deck, steps=steps, by=by) if deck else []


def run_import(request: SignedInRequest, upload: Upload, reading: ImportResult) -> HttpResponse:
    steps, removed = plan_import(upload, reading)
    delete = {card.id for card in removed} if upload.choices.get("delete") else set()
    with uploads.importing_once(upload):
        if upload.deck:
            added, updated = importing.merge(deck=upload.deck, steps=steps, by=request.user, delete=delete)
        else:
            pack = replace(reading.pack, title=upload.choices.get("title") or reading.pack.title)
            if not reading.is_pack and pack.language == "en":  # the default for a list that names no language
                pack = replace(pack, language=get_language())
            upload.deck = importing.create_and_publish(owner=request.user, pack=pack, visibility=Visibility.PRIVATE)
            added, updated = len(pack.cards), 0
    sentences = []
    if added or not (updated or delete):
        sentences += [ngettext("%(count)d card was added.", "%(count)d cards were added.", added) % {"count": added}]
    if updated:
        sentences += [
            ngettext("%(count)d card was updated.", "%(count)d cards were updated.", updated) % {"count": updated}
        ]
    if gone := len(delete):
        sentences += [ngettext("%(count)d card was deleted.", "%(count)d cards were deleted.", gone) % {"count": gone}]
    if bad := len(reading.bad_rows):
        sentences += [ngettext("%(count)d row was left out.", "%(count)d rows were left out.", bad) % {"count": bad}]
    messages.success(request, " ".join(sentences))
    return redirect("decks:edit", upload.deck.slug)


def render_preview(request: SignedInRequest, form: PreviewForm, problem: str = "") -> HttpResponse:
    upload, reading = form.upload, form.reading
    steps, removed = plan_import(upload, reading)
    fates = Counter(step.fate.value for step in steps)
    shown = [step for step in steps if form.sees_black or not (step.card.adult or (step.before and step.before.adult))]
    # Changed cards come first, so that in a long file they are not pages away.
    shown.sort(key=lambda step: (step.fate != ImportAction.CHANGED, not step.outdated, step.fate != ImportAction.NEW))
    fixable = {mend.row.index for mend in form.fix_forms}
    others = [row for row in reading.bad_rows if row.index not in fixable]
    page = Paginator(shown, PAGE_SIZE).get_page(request.POST.get("page") or request.POST.get("at"))
    context = {
        "form": form,
        "upload": upload,
        "reading": reading,
        "problem": problem,
        "read_as": translate_notice(reading.form),
        "notices": [translate_notice(note) for note in reading.notices],
        "mends": [(translate_notice(mend.row.place.note), explain(mend.row.error), mend) for mend in form.fix_forms],
        "bad_rows": [(translate_notice(row.place.note), explain(row.error)) for row in others[:MAX_LISTED_BAD_ROWS]],
        "unlisted": len(others[MAX_LISTED_BAD_ROWS:]),
        "fates": dict(fates),
        "count": fates[ImportAction.NEW] + fates[ImportAction.CHANGED],
        "black": sum(step.card.adult for step in steps),
        "unshown": len(steps) - len(shown),
        "black_offered": adults.is_enabled(),
        "page": page,
    }
    if upload.deck:
        context["effects"] = import_effects.summarize(form, upload.deck, steps, removed)
    else:
        context["source_deck"] = reimport.find_source_deck(reading, request.user)
    return render(
        request,
        "decks/transfer/import_preview.html#preview" if request.htmx else "decks/transfer/import_preview.html",
        context,
    )
