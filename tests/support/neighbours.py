"""A mail server and an OpenID Connect provider, as small as will do, on loopback."""

import base64
import email
import email.policy
import hashlib
import json
import queue
import socketserver
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit


@contextmanager
def running(handler):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads, server.inbox = True, queue.Queue()
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


class Mail(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper() == b"DATA\r\n":
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.inbox.put(email.message_from_bytes(text, policy=email.policy.default))
            self.wfile.write(b"250 fine\r\n")


class Provider(BaseHTTPRequestHandler):
    """Vouches for one person, to the client that proves it began the sign-in."""

    def do_GET(self):
        url, root = urlsplit(self.path), f"http://{self.server.address}"
        query = dict(parse_qsl(url.query))
        if url.path == "/.well-known/openid-configuration":
            ends = {f"{name}_endpoint": f"{root}/{name}" for name in ("authorization", "token", "userinfo")}
            self.answer(ends | {"issuer": root})
        elif url.path == "/authorization":
            back = urlencode({"code": query["code_challenge"], "state": query["state"]})
            self.answer({}, 302, Location=f"{query['redirect_uri']}?{back}")
        elif self.headers["Authorization"] == "Bearer granted":
            self.answer({"sub": "7", "preferred_username": "kofi", "email": "kofi@example.org", "email_verified": True})
        else:
            self.answer({}, 401)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        self.answer({"access_token": "granted", "token_type": "Bearer"}, 200 if proof == form["code"] else 400)

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
