"""Doing a POST only once for each `Idempotency-Key`.

The reply is stored by the transaction that makes the change, under a unique key. So a crash keeps both or neither, and
of two requests that arrive together the second is rolled back, and gets the first one's reply.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Callable
from datetime import timedelta

from cryptography.fernet import Fernet
from django.core.files import File
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from accounts.models import IdempotentReply, Token
from accounts.models.token import digest_of
from decks.api.error_body import make_problem
from decks.api.exceptions import APIError, validation_error
from decks.core import batch_writes

HEADER = "Idempotency-Key"
REPLAY_HEADER = "Idempotent-Replayed"
MAX_KEY_LENGTH = 255
RETENTION = timedelta(days=1)


class AlreadyDone(Exception):
    """Another request with this key has committed."""


class IdempotentRequest:
    def __init__(self, request: Request, secret: str) -> None:
        key = request.headers[HEADER].strip()
        if not 0 < len(key) <= MAX_KEY_LENGTH:
            raise validation_error([make_problem(_("A key has 1 to 255 characters."), field=HEADER)])
        assert isinstance(request.auth, Token)
        self.token, self.key_digest, self.request_digest = request.auth, digest_of(key), request_digest(request)
        self.cipher = Fernet(base64.urlsafe_b64encode(hashlib.sha256(f"reply:{secret}".encode()).digest()))

    def run(self, handler: Callable[[], Response]) -> Response:
        """Return the stored reply, or else call the handler, which must call `store` as it commits."""
        if stored := self.replay():
            return stored
        try:
            return handler()
        except Exception:
            # The loser of a race may be refused before it reaches `store`, as when the winner filled a quota.
            if stored := self.replay():
                return stored
            raise

    def store(self, response: Response) -> None:
        """Keep the reply, or raise `AlreadyDone`, which is to roll the caller's transaction back."""
        headers = {name: response[name] for name in ("Location", "ETag") if name in response}
        plain = json.dumps([response.data, response.status_code, headers], cls=JSONEncoder).encode()
        try:
            with transaction.atomic():
                IdempotentReply.objects.create(
                    token=self.token,
                    key_digest=self.key_digest,
                    request_digest=self.request_digest,
                    encrypted=self.cipher.encrypt(zlib.compress(plain)),
                )
        except IntegrityError:
            raise AlreadyDone from None

    def replay(self) -> Response | None:
        stored = IdempotentReply.objects.filter(token=self.token, key_digest=self.key_digest).first()
        if stored is None:
            return None
        if stored.request_digest != self.request_digest:
            raise APIError(422, _("This Idempotency-Key was used for a different request. Send a new key."))
        data, status, headers = json.loads(zlib.decompress(self.cipher.decrypt(bytes(stored.encrypted))))
        return Response(data, status, headers=headers | {REPLAY_HEADER: "true"})


def request_digest(request: Request) -> str:
    """A hash of the address and the body. An upload is hashed by its parts, since each try has a new boundary."""
    digest = hashlib.sha256(request.get_full_path().encode() + b"\n")
    if not request.content_type.lower().startswith("multipart/form-data"):
        digest.update(request.body)
        return digest.hexdigest()
    for name, value in sorted(request.data.items()):
        digest.update(ascii((name, str(value))).encode())
        if isinstance(value, File):
            digest.update(hashlib.sha256(value.read()).digest())
            value.seek(0)
    return digest.hexdigest()


def delete_expired() -> None:
    batch_writes.delete_in_batches(IdempotentReply.objects.filter(created_at__lt=timezone.now() - RETENTION))
