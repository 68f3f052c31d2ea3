"""An index of the rooms by turns, so that a waiting game can be listed without being loaded."""

from django.db import models

from accounts.models import User
from play.models.rooms import Room


class TurnSummary(models.Model):
    """Where one device stands in a room by turns. Each move rewrites the rows that it changes."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="summaries", db_index=False)
    device = models.CharField(max_length=24, db_index=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    yours = models.BooleanField(default=False)  # it is their turn
    data = models.JSONField(default=dict)  # the fields of a `play.rules.room.turns_view.Summary`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "device"], name="one_summary_per_device")]

    def __str__(self) -> str:
        return f"{self.room_id}:{self.device}"
