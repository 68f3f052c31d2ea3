"""Make an account.

In a terminal it asks for the password. An account that is given none gets a link at which to choose one.
"""

import argparse
import getpass
import sys

from config.exceptions import CommandError

DATABASE = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--moderator", action="store_true", help="may review decks and act on reports")
    parser.add_argument("--admin", action="store_true", help="may moderate, manage people and use the Django admin")
    parser.add_argument("--adult", action="store_true", help="is 18 or over, and so sees black cards")
    parser.add_argument("--token", action="store_true", help="print a full-access API token as the last line")
    parser.add_argument("--password-stdin", action="store_true", help="read the password from standard input")


def run(args: argparse.Namespace) -> None:
    from django.contrib.auth.password_validation import validate_password
    from django.core.exceptions import ValidationError

    from accounts import site_urls, tokens, users
    from accounts.models import Role, Scope

    password = piped_password() if args.password_stdin else typed_password()
    role = Role.ADMIN if args.admin else Role.MODERATOR if args.moderator else Role.MEMBER
    try:
        user = users.add(name=args.name, password=password, role=role, adult=args.adult)
    except ValidationError as error:
        raise CommandError(f"{args.name!r} cannot be a username. {' '.join(error.messages)}") from error
    print(f"Made the account {user.username}.")
    if password is None:
        print(f"Choose its password at {site_urls.site_url()}{users.reset_path(user)}")
    else:
        try:
            validate_password(password, user)
        except ValidationError as weakness:
            print(f"parlour: warning: {' '.join(weakness.messages)}", file=sys.stderr)
    if args.token:
        print(tokens.issue(user=user, name="parlour adduser", writes=True, scopes=Scope.values)[1])


def piped_password() -> str:
    try:
        # The sign-in form trims what is typed, so a password with space around it could never be entered.
        password = sys.stdin.buffer.readline(4096).decode().strip()
    except UnicodeDecodeError as error:
        raise CommandError("The password is not UTF-8 text.") from error
    if not password:
        raise CommandError("Standard input held no password.")
    return password


def typed_password() -> str | None:
    if not sys.stdin.isatty():
        return None
    try:
        password = getpass.getpass("Password (leave empty to get a link instead): ").strip()
        if password and password != getpass.getpass("Once more: ").strip():
            raise CommandError("The two passwords differ.")
    except EOFError as error:
        raise CommandError("No password was typed.") from error
    return password or None
