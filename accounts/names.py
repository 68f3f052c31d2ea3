"""What an account may be called."""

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
