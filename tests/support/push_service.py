"""A stand-in for a push service and the browsers behind it, on loopback.

It checks the VAPID token (RFC 8292) and decrypts the body (RFC 8291) with none of the code that made them.
"""

import base64
import json
import os
import queue
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

MAX_BODY = 4096


def encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def load_point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class Device:
    """One subscription. `fields` is what its browser would post, and `status` is what the service answers for it."""

    def __init__(self, endpoint, server_key):
        self.server_key, self.status, self.requests, self.inbox = server_key, 201, 0, queue.Queue()
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.fields = {"endpoint": endpoint, "public_key": encode(self.point), "auth_key": encode(self.auth)}

    def check_token(self, authorization, origin):
        parts = dict(part.strip().split("=", 1) for part in authorization.removeprefix("vapid ").split(","))
        assert parts["k"] == self.server_key
        claims = jwt.decode(
            parts["t"], load_point(base64.urlsafe_b64decode(parts["k"] + "=")), ["ES256"], audience=origin
        )
        assert claims["exp"] <= time.time() + 24 * 3600
        assert claims["sub"].startswith(("mailto:", "https://"))

    def decrypt(self, body):
        salt, sender, record = body[:16], body[21:86], body[86:]
        shared = self.key.exchange(ec.ECDH(), load_point(sender))
        secret = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.point + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return json.loads(AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0").removesuffix(b"\2"))

    def take(self):
        """Returns the messages that have come since it was last called."""
        return [self.inbox.get() for _ in range(self.inbox.qsize())]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, device = self.rfile.read(int(self.headers["Content-Length"])), self.server.devices[self.path]
        device.requests += 1
        device.check_token(self.headers["Authorization"], self.server.origin)
        assert (self.headers["Content-Encoding"], len(body) <= MAX_BODY) == ("aes128gcm", True)
        if device.status == 201:
            device.inbox.put(device.decrypt(body) | {"ttl": int(self.headers["TTL"])})
        self.send_response(device.status)
        self.send_header("Location", self.server.origin + self.path)
        self.end_headers()

    def log_message(self, *args):
        pass


class PushService(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.origin, self.devices = f"http://{self.host}", {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def new_device(self, server_key):
        path = f"/push/{encode(os.urandom(12))}"
        self.devices[path] = Device(self.origin + path, server_key)
        return self.devices[path]
