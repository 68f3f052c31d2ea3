"""Keyset pagination. DRF's cursor uses an offset within ties, so it loses its place among many decks with no likes."""

from datetime import datetime
from typing import Any, TypeVar

from django.core import signing
from django.db.models import F, Model, Q, QuerySet
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from accounts.site_urls import public_url

Row = TypeVar("Row", bound=Model)

ORDERINGS = [sign + name for name in ("created_at", "updated_at", "title", "likes", "plays") for sign in ("", "-")]
ORDERINGS.append("-relevance")


def sign_cursor(value: object, purpose: str) -> str:
    return signing.Signer(salt=f"api.{purpose}", sep=".").sign_object(value)


def unsign_cursor(cursor: str, purpose: str) -> Any:
    try:
        return signing.Signer(salt=f"api.{purpose}", sep=".").unsign_object(cursor)
    except signing.BadSignature:
        raise ValidationError({"cursor": _("This is not a cursor of this list. Start again without one.")}) from None


def paginate(
    request: Request, rows: QuerySet[Row], query: dict[str, Any], *, key: Any, ordering: str
) -> tuple[list[Row], str | None]:
    """The page of rows that a `PageQuery` asks for, ordered by `key`, and the next page's URL."""
    sign, beyond = ("-", "lt") if ordering.startswith("-") else ("", "gt")
    rows = rows.annotate(sort_key=F(key) if isinstance(key, str) else key).order_by(f"{sign}sort_key", f"{sign}pk")
    if query["cursor"]:
        value, pk = unsign_cursor(query["cursor"], ordering)
        # The first condition is implied by the second, but lets the database use an index range.
        reached = Q(**{f"sort_key__{beyond}e": value})
        rows = rows.filter(reached, Q(**{f"sort_key__{beyond}": value}) | Q(**{f"pk__{beyond}": pk}))
    size = query["page_size"]
    found = list(rows[: size + 1])
    if len(found) <= size:
        return found, None
    last = found[size - 1]
    value = vars(last)["sort_key"]
    cursor = sign_cursor([value.isoformat() if isinstance(value, datetime) else value, last.pk], ordering)
    return found[:size], url_with_cursor(request, cursor)


def url_with_cursor(request: Request, cursor: str) -> str:
    return replace_query_param(public_url(request, request.get_full_path()), "cursor", cursor)
