"""The server's VAPID key pair, by which a push service knows that a message is this server's.

It is derived from `SECRET_KEY`, which is generated once, shared by every process and kept in backups. A new
`SECRET_KEY` signs everybody out, which ends their subscriptions in any case.
"""

import base64

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.crypto import salted_hmac

CURVE_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551  # of P-256


def private_key() -> ec.EllipticCurvePrivateKey:
    seed = int.from_bytes(salted_hmac("accounts.push", "", algorithm="sha512").digest())
    return ec.derive_private_key(seed % (CURVE_ORDER - 1) + 1, ec.SECP256R1())


def public_key() -> str:
    """Return the key that a browser subscribes with, in URL-safe Base64."""
    point = private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")
