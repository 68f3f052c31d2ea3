"""Secrets and signatures, as Standard Webhooks defines them."""

import base64
import hmac
import secrets
import time

PREFIX = "whsec_"


def new_secret() -> str:
    return PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def headers(*, secret: str, message_id: str, body: bytes) -> dict[str, str]:
    """The headers that sign a body which is sent now."""
    key, now = base64.b64decode(secret.removeprefix(PREFIX)), str(int(time.time()))
    digest = hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")
    signature = f"v1,{base64.b64encode(digest).decode()}"
    return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": signature}
