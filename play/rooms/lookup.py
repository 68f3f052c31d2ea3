"""Finding rooms by code or by account."""

import re
import unicodedata

from django.db.models import QuerySet

from accounts.models import User
from play import models


def normalize_code(code: str) -> str:
    """Turn a typed code or a pasted link into the stored form of the code."""
    text = unicodedata.normalize("NFKC", code[:2_000]).upper()
    code = link[1] if (link := re.match(r".*/R/([^/?#\s]*)", text, re.DOTALL)) else re.split("[/?]", text)[0]
    return "".join(letter for letter in code if letter.isascii() and letter.isalnum())[:16]


def circle_of(code: str) -> str:
    """The room's circle: the key that the games of one room, or of all a group's rooms, share."""
    return models.Room.objects.get(code=code).circle


def open_rooms_of(user: User) -> QuerySet[models.Room]:
    return models.Room.objects.filter(members__user=user, closed_at=None).order_by("-opened_at")
