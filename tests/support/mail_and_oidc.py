"""A real mail server and a real OpenID Connect provider, on loopback."""

import asyncio
import email
import email.policy
import queue
import ssl
import subprocess
from pathlib import Path

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.programs import find, free_port, wait_for_port

HERE = Path(__file__).parent


class MailServer:
    """aiosmtpd, which takes mail only after STARTTLS and a password. `env` has Parlour use it and trust it."""

    def __init__(self, folder, *, certified_as="127.0.0.1", seconds_each=0):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified_as).configure_cert(context)
        authority.cert_pem.write_to_path(folder / "authority.pem")
        self.inbox, self.seconds_each, port = queue.Queue(), seconds_each, free_port()
        self.env = {
            "EMAIL_URL": f"smtp+tls://parlour:p%40ss@127.0.0.1:{port}",
            "SSL_CERT_FILE": str(folder / "authority.pem"),
        }
        strict = {"require_starttls": True, "auth_required": True, "authenticator": self.authenticate}
        self.controller = Controller(self, "127.0.0.1", port, ready_timeout=30, tls_context=context, **strict)

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *error):
        self.controller.stop()

    def authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"parlour", b"p@ss"), handled=False)

    async def handle_DATA(self, server, session, envelope):
        await asyncio.sleep(self.seconds_each)
        self.inbox.put(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


class IdentityProvider:
    """npm's oidc-provider, for the Parlour at `client_url`. `env` has Parlour use it."""

    def __init__(self, client_url):
        node, self.port = find("node"), free_port()
        if not (HERE.parent / "node_modules" / "oidc-provider").is_dir():
            pytest.skip("oidc-provider is not installed: run `npm ci --prefix tests`")
        self.command = [node, HERE / "identity-provider.js", str(self.port), client_url]
        self.env = {
            "PARLOUR_OIDC_URL": f"http://127.0.0.1:{self.port}",
            "PARLOUR_OIDC_CLIENT_ID": "parlour",
            "PARLOUR_OIDC_CLIENT_SECRET": "secret",
        }

    def __enter__(self):
        self.process = subprocess.Popen(self.command)
        assert wait_for_port(self.port, self.process)
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
