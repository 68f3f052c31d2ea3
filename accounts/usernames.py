"""Validating usernames and cleaning display names."""

import unicodedata

from django.core.validators import MaxLengthValidator, RegexValidator
from django.utils.translation import gettext_lazy as _

# A username appears in URLs and credits, so it is ASCII only: look-alike letters would allow impersonation.
USERNAME_VALIDATORS = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_.-]*\Z",
        _("Use the letters A to Z, digits, dots, dashes and underscores, and start with a letter or digit."),
    ),
    MaxLengthValidator(40),
]
BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def clean_display_name(name: str) -> str:
    """The name on one line, in NFC, without control or bidi override characters. Empty if nothing visible is left."""
    spaced = " ".join(name.split())
    kept = (c for c in spaced if unicodedata.category(c) != "Cc" and unicodedata.bidirectional(c) not in BIDI_CONTROLS)
    tidied = unicodedata.normalize("NFC", "".join(kept)).strip()
    return tidied if any(unicodedata.category(c)[0] in "LNPS" for c in tidied) else ""
