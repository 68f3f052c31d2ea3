"""A receiver of webhooks, on loopback."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import standardwebhooks


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
        with suppress(ConnectionError):
            self.send_response(self.server.status)
            for name, value in self.server.reply_headers.items():
                self.send_header(name, value)
            while self.server.endless == "headers":
                self.send_header("Wait", "more")
                self.flush_headers()
                time.sleep(0.02)
            self.end_headers()
            while self.server.endless == "body":
                self.wfile.write(bytes(65536))

    def log_message(self, *args):
        pass


class Receiver(ThreadingHTTPServer):
    """Answers with `status` and `reply_headers`. `endless` names a part of the answer that never ends."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/services/hidden-path-1234"
        self.requests, self.status, self.reply_headers, self.endless = [], 200, {}, ""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.endless = ""
        self.shutdown()
        self.server_close()

    def take(self, secret):
        """Returns the bodies that have come since it was last called, each verified by the standard's own library."""
        taken, self.requests = self.requests, []
        return [standardwebhooks.Webhook(secret).verify(body, headers) for headers, body in taken]
