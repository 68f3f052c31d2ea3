"""Print a one-time link at which an account can choose a new password."""

import argparse

from config.exceptions import CommandError

DATABASE = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--two-factor-off", action="store_true", help="also remove its second factor, if that is lost")


def run(args: argparse.Namespace) -> None:
    from allauth.mfa.models import Authenticator

    from accounts import site_urls, users
    from accounts.models import User

    user = User.objects.filter(username__iexact=args.name).first() if args.name.isprintable() else None
    if user is None:
        raise CommandError(f"There is no account called {args.name!r}.")
    if args.two_factor_off:
        Authenticator.objects.filter(user=user).delete()
    print(site_urls.site_url() + users.reset_path(user))
