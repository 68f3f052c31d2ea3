import io
import os
import sys
from urllib.parse import urlsplit

import pytest
from allauth.mfa.models import Authenticator

from accounts import tokens
from accounts.models import Role, User
from config import cli

pytestmark = pytest.mark.django_db


@pytest.fixture
def parlour(monkeypatch, capsys):
    def run(*words, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        return cli.main(words), *capsys.readouterr()

    return run


def test_adduser_makes_the_account_that_was_asked_for_and_prints_its_token_last(parlour):
    status, out, _ = parlour(
        "adduser", "maya", "--moderator", "--adult", "--token", "--password-stdin", typed=b"pw\r\n"
    )
    token = tokens.authenticate(out.splitlines()[-1])
    assert (status, token.writes, token.user.role, token.user.is_adult) == (0, True, Role.MODERATOR, True)
    assert token.user.check_password("pw")


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [
        ("OWNER", b"pw", "already exists"),
        ("a b", b"pw", "letters"),
        ("new", b"", "no password"),
        ("new", b"\xff", "UTF"),
    ],
)
def test_adduser_refuses_with_the_cause(parlour, owner, name, typed, said):
    status, out, err = parlour("adduser", name, "--password-stdin", typed=typed)
    assert (status, out, said in err, User.objects.count()) == (1, "", True, 1)


def test_an_account_without_a_password_gets_a_link_and_resetlink_gives_another(parlour, client):
    first = parlour("adduser", "maya", "--admin")[1].split()[-1]
    Authenticator.objects.create(user=User.objects.get(), type="totp", data={})
    second = parlour("resetlink", "MAYA", "--two-factor-off")[1].strip()
    links = [urlsplit(link).path for link in (first, second)]
    assert ['name="password1"' in client.get(link, follow=True).text for link in links] == [True, True]
    assert not Authenticator.objects.exists()
    assert parlour("resetlink", "nobody")[0] == 1


@pytest.mark.parametrize(
    "command", ["adduser maya", "backup a.zip", "manage", "model", "restore a.zip", "serve", "worker"]
)
@pytest.mark.parametrize("words", ["--data here {}", "{} --data here"])
def test_the_data_folder_may_be_named_before_the_command_or_after(words, command):
    assert cli.parser().parse_args(words.format(command).split()).data == "here"


def test_manage_takes_the_data_folder_after_djangos_own_words(parlour, monkeypatch, tmp_path):
    monkeypatch.setenv("PARLOUR_DATA", "elsewhere")
    status, out, _ = parlour("manage", "shell", "-v", "0", "--data", str(tmp_path), "-c", "print(6 * 7)")
    assert (status, out, os.environ["PARLOUR_DATA"]) == (0, "42\n", str(tmp_path))
