"""Mail leaves only over an encrypted connection, to a server whose certificate is good."""

import pytest

from tests.support.mail_and_oidc import MailServer
from tests.support.server import parlour

pytestmark = pytest.mark.own_database


def send_test_mail(env):
    return parlour("manage", "sendtestemail", "maya@example.org", env=env, check=False)


def test_mail_goes_through_starttls_with_a_password(tmp_path):
    with MailServer(tmp_path) as mail:
        assert send_test_mail(mail.env).returncode == 0
    assert mail.inbox.get_nowait()["To"] == "maya@example.org"


@pytest.mark.parametrize("fault", ["unknown authority", "another name"])
def test_no_mail_goes_to_a_server_whose_certificate_is_bad(tmp_path, fault):
    with MailServer(tmp_path, certified_as="mail.example.org" if fault == "another name" else "127.0.0.1") as mail:
        if fault == "unknown authority":
            del mail.env["SSL_CERT_FILE"]
        assert "CERTIFICATE_VERIFY_FAILED" in send_test_mail(mail.env).stderr
    assert mail.inbox.empty()
