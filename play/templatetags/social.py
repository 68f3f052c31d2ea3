"""Template tags that bring a person's groups, invitations and rematches to other pages."""

from datetime import datetime
from typing import NamedTuple

from django import template
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import pgettext

from accounts.models import User
from play.models import Evening, Group, Room, Series
from play.results.history import HistoryEntry
from play.results.recaps import Player
from play.rooms import groups
from play.social import invitations, rematches, schedule, series

register = template.Library()
register.simple_tag(invitations.waiting_for, name="invitations_of")
register.simple_tag(rematches.open_room_of, name="rematch_of")


class GroupSummary(NamedTuple):
    group: Group
    is_open: bool
    by_turns: bool
    starts: datetime | None  # its next evening


@register.simple_tag
def groups_of(user: User, *, joined_only: bool = False) -> list[GroupSummary]:
    """The person's groups: those with an open room first, then those that meet soonest.

    `joined_only` leaves out those that they only co-host, since anybody can be made a co-host unasked.
    """
    listed = groups.joined_or_hosted_by(user)
    if not (own := list(listed.filter(memberships__user=user) if joined_only else listed)):
        return []
    now, circles = timezone.now(), [group.circle for group in own]
    is_open = set(Room.objects.filter(circle__in=circles, closed_at=None).values_list("circle", flat=True))
    going = {it.group_id for it in Series.objects.filter(group__in=own).select_related("room") if series.is_going(it)}
    starts = {
        evening.group_id: coming.starts
        for evening in Evening.objects.filter(group__in=own)
        if (coming := schedule.next_occurrence(evening, now))
    }
    found = (GroupSummary(group, group.circle in is_open, group.pk in going, starts.get(group.pk)) for group in own)
    return sorted(found, key=lambda it: (not it.is_open, not it.starts, it.starts or now))


@register.filter
def linked_names(entry: HistoryEntry) -> SafeString:
    """A past game's players, each of whom leads to the reader's record with them."""

    def shown(player: Player) -> SafeString:
        if not entry.seat or entry.game.practice or player.bot or player.anonymous or player.seat == entry.seat.number:
            return format_html("<bdi>{}</bdi>", player.name)
        url = reverse("play:together", args=[entry.game.pk, player.seat])
        return format_html('<a href="{}"><bdi>{}</bdi></a>', url, player.name)

    return format_html_join(pgettext("between names in a list", ", "), "{}", ((shown(it),) for it in entry.players))
