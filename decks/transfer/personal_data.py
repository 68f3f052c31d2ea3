"""Exporting and deleting a user's uploads and download records."""

from accounts.models import User
from decks.models.uploads import Download, Upload


def download(user: User) -> dict[str, bytes]:
    """The user's uploads that have not been imported yet, by file name."""
    waiting = Upload.objects.filter(user=user, imported=False)
    return {f"imports/{upload.token}-{upload.name or 'pasted.txt'}": bytes(upload.data) for upload in waiting}


def forget(user: User) -> None:
    Upload.objects.filter(user=user).delete()
    Download.objects.filter(user=user).delete()
