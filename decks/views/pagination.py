"""Paginating by a query parameter."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest


def get_page(
    request: HttpRequest, items: Sequence[Any] | QuerySet[Any, Any], size: int, name: str = "page"
) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get(name, "")[:9])
