"""What an account may be called."""

import unicodedata

from django.core.validators import MaxLengthValidator, RegexValidator
from django.utils.translation import gettext_lazy as _

# A username is an address and a credit, so it keeps to letters that cannot pass for each other's.
USERNAME_VALIDATORS = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_.-]*\Z",
        _("Use the letters A to Z, digits, dots, dashes and underscores, and start with a letter or digit."),
    ),
    MaxLengthValidator(40),
]
REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def tidy(name: str) -> str:
    """One line, in NFC, without the characters that would turn the text around it backwards."""
    spaced = " ".join(name.split())
    kept = (c for c in spaced if unicodedata.category(c) != "Cc" and unicodedata.bidirectional(c) not in REORDERING)
    tidied = unicodedata.normalize("NFC", "".join(kept)).strip()
    return tidied if any(unicodedata.category(c)[0] in "LNPS" for c in tidied) else ""
