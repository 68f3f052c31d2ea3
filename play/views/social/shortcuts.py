"""Shortcuts shared by the views of groups and invitations."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts import ratelimit
from accounts.models import User
from accounts.request_types import SignedInRequest
from play.models import Group
from play.rendering import refusals
from play.rooms import groups
from play.rules.base import MoveRefused, gettext_noop


def get_group(slug: str) -> Group:
    return get_object_or_404(groups.active_groups().select_related("owner"), slug=slug)


def get_hosted_group(request: SignedInRequest, slug: str) -> Group:
    group = get_group(slug)
    if not groups.hosted_by(request.user).filter(pk=group.pk).exists():
        raise PermissionDenied
    return group


def posted_id(request: HttpRequest, name: str) -> int:
    """A row's id from a form, or 0 for anything that could not be one."""
    return next(iter(posted_ids(request, name)), 0)


def posted_ids(request: HttpRequest, name: str) -> list[int]:
    return [int(text) for text in request.POST.getlist(name) if text.isascii() and text.isdigit() and len(text) < 19]


def count_announcement(user: User) -> None:
    """Count an action that sends notices to other people, or raise `MoveRefused` if there have been too many."""
    if wait := ratelimit.hit("invitations", f"user{user.pk}"):
        message = gettext_noop("You have sent many invitations and notices. Try again in %(minutes)d min.")
        raise MoveRefused(message, minutes=-(-wait // 60))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Show a `MoveRefused` on the next page."""
    try:
        yield
    except MoveRefused as refused:
        messages.error(request, refusals.translate(refused))
