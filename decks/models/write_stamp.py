"""The value by which each process knows that what it has cached still holds."""

from django.db import models


class WriteStamp(models.Model):
    """A random number, which the triggers in `decks.caching.stamp` replace at every write.

    PostgreSQL has a row for each transaction that has had to write while the other rows were locked.
    """

    token = models.BigIntegerField()

    def __str__(self) -> str:
        return str(self.token)
