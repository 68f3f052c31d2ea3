"""The import pages: uploading a file, and previewing its cards before any is stored."""

import json
from collections import Counter

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from accounts import adult as adults
from accounts import ratelimit
from accounts.request_limits import FILE_BYTES, LONG_FORM_BYTES, Limits, Work
from accounts.request_types import SignedInRequest
from decks import access
from decks.errors import Refused, explain
from decks.formats.import_result import ImportResult
from decks.models.uploads import Upload
from decks.pack import PackError
from decks.transfer import reimport, upload_import, upload_repeats, uploads
from decks.transfer.importing import ImportAction, translate_notice
from decks.views.collections.editing import offer_collection
from decks.views.similarity.notices import spelling_notice
from decks.views.transfer import import_effects, import_labels
from decks.views.transfer.import_forms import MERGE_OPTIONS, PreviewForm, UploadForm
from jobs import waiting

PAGE_SIZE = 50
MAX_LISTED_BAD_ROWS = 1_000


def rate_limit_response(request: SignedInRequest) -> HttpResponse | None:
    seconds = ratelimit.hit("imports", str(request.user.pk))
    return ratelimit.too_many_requests(request, seconds) if seconds else None


@Limits(work=Work.HEAVY, body=FILE_BYTES, methods=("POST",))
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


@Limits(work=Work.HEAVY, body=LONG_FORM_BYTES)
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def preview_page(request: SignedInRequest, token: str) -> HttpResponse:
    found = Upload.objects.filter(user=request.user, token=token)
    # The job is read first, so that one which ends between the two queries is seen in the upload.
    job = (pk := found.values_list("pk", flat=True).first()) and upload_import.job_status(pk)
    upload = found.select_related("user", "deck").first()
    if request.htmx and (upload is None or upload.imported or job):
        return HttpResponseClientRefresh()
    if upload is None:
        messages.warning(request, _("That preview is no longer kept. Choose the file again."))
        return render(request, "decks/transfer/import_upload.html", {"form": UploadForm(request.user)}, status=404)
    if upload.imported:
        return leave_imported(request, upload)
    if "discard" in request.POST:
        return redirect("decks:import" if upload_import.discard(upload=upload) else request.path)
    if job:
        return render(request, "decks/transfer/import_progress.html", {"upload": upload, "job": job})
    problem = upload_import.take_problem(upload)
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
        return render_preview(request, PreviewForm(upload, reading), problem)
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
        name: json.dumps(value)
        for name, value in choices.items()
        if value and name not in ("title", "split", *MERGE_OPTIONS)
    }


def differs_from_preview(form: PreviewForm, reading: ImportResult) -> bool:
    """Whether importing now would do something that the page did not show."""
    left_bad = {row.index for row in form.reading.bad_rows} - form.changed_fixes().keys()
    has_new_bad_rows = any(row.index not in left_bad for row in reading.bad_rows)
    has_new_options = form.changed_roles() or form.changed_merge_options() or form.changes_decks()
    return has_new_bad_rows or form.changes_parsing() or bool(has_new_options)


def run_import(request: SignedInRequest, upload: Upload, reading: ImportResult) -> HttpResponse:
    if upload_import.is_long(upload, reading):
        waiting.wait_for(upload_import.start(upload=upload), seconds=waiting.patience(request))
    else:
        upload_import.run(upload=upload, reading=reading)
    if imported := Upload.objects.filter(pk=upload.pk, imported=True).first():
        return leave_imported(request, imported)
    return redirect("decks:preview", upload.token)


def leave_imported(request: SignedInRequest, upload: Upload) -> HttpResponse:
    if summary := upload_import.take_summary(upload):
        messages.success(request, describe(summary))
        offer_collection(request, summary.title, list(access.authored_decks(request.user).filter(pk__in=summary.split)))
    else:
        messages.info(request, _("This list has already been imported."))
    return redirect("decks:edit", upload.deck.slug) if upload.deck else redirect("decks:mine")


def describe(summary: upload_import.Summary) -> str:
    added, updated = summary.added, summary.updated
    sentences = []
    if (made := summary.decks) > 1:
        sentences.append((ngettext("%(count)s deck was made.", "%(count)s decks were made.", made), made))
    if added or not (updated or summary.deleted):
        sentences.append((ngettext("%(count)s card was added.", "%(count)s cards were added.", added), added))
    if updated:
        sentences.append((ngettext("%(count)s card was updated.", "%(count)s cards were updated.", updated), updated))
    if gone := summary.deleted:
        sentences.append((ngettext("%(count)s card was deleted.", "%(count)s cards were deleted.", gone), gone))
    if bad := summary.left_out:
        sentences.append((ngettext("%(count)s row was left out.", "%(count)s rows were left out.", bad), bad))
    return " ".join(sentence % {"count": intcomma(count)} for sentence, count in sentences)


def render_preview(request: SignedInRequest, form: PreviewForm, problem: str = "") -> HttpResponse:
    upload, reading = form.upload, form.reading
    steps, removed = upload_import.plan(upload, reading)
    fates = Counter(step.fate.value for step in steps)
    shown = [step for step in steps if form.sees_black or not (step.card.adult or (step.before and step.before.adult))]
    alike, comparing = upload_repeats.find(upload, shown, adult=form.sees_black)
    shown.sort(key=lambda step: step.card not in alike)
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
        "rows": [(step, alike.get(step.card)) for step in page],
        "in_other_words": len(alike),
        "comparing": comparing,
        "labels": import_labels.summarize(form),
    }
    if upload.deck:
        context["effects"] = import_effects.summarize(form, upload.deck, steps, removed)
        context["by_spelling"] = spelling_notice([upload.deck])
    else:
        context["languages"] = [
            (pack, next((card.standard.text for card in pack.cards if not card.adult), ""))
            for pack in (reading.pack, *reading.translations)
            if reading.translations
        ]
        context["source_deck"] = reimport.find_source_deck(reading, request.user)
    return render(
        request,
        "decks/transfer/import_preview.html#preview" if request.htmx else "decks/transfer/import_preview.html",
        context,
    )
