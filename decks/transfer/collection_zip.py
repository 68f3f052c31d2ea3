"""Several decks as one zip file."""

import io
import zipfile
from collections.abc import Iterable

from django.utils.translation import gettext as _

from decks.errors import Refused
from decks.models import Version
from decks.transfer.exporting import Export, ExportSelection

MAX_MEGABYTES = 32


def write(versions: Iterable[Version], *, adult: bool = False) -> bytes:
    """Return a zip with one pack for each version, numbered in order. Raises `Refused` once they pass the limit."""
    selection, output, size = ExportSelection(adult="include" if adult else "exclude"), io.BytesIO(), 0
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, version in enumerate(versions, 1):
            export = Export(version, selection=selection)
            data = export.make().data
            if (size := size + len(data)) > MAX_MEGABYTES * 1024 * 1024:
                message = _("These decks come to over %(limit)d MB. Download them one at a time.")
                raise Refused(message % {"limit": MAX_MEGABYTES})
            archive.writestr(f"{number:02}-{export.filename}", data)
    return output.getvalue()
