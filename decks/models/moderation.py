"""What moderators decide."""

from django.db import models


class CardRuling(models.Model):
    """Laid over every version of every deck that has a side with this wording."""

    class Action(models.TextChoices):
        BLACK = "black"
        DOWN = "down"

    key = models.CharField(max_length=24, db_index=True)
    action = models.CharField(max_length=5, choices=Action)
    made_at = models.DateTimeField(auto_now_add=True)
    lifted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.action} {self.key}"
