"""Print a one-time link at which an account can choose a new password."""

import argparse

from config.commands import Refusal

DATABASE = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--two-factor-off", action="store_true", help="also remove its second factor, if that is lost")


def run(args: argparse.Namespace) -> None:
    from allauth.mfa.models import Authenticator

    from accounts import links, people
    from accounts.models import User

    user = User.objects.filter(username__iexact=args.name).first() if args.name.isprintable() else None
    if user is None:
        raise Refusal(f"There is no account called {args.name!r}.")
    if args.two_factor_off:
        Authenticator.objects.filter(user=user).delete()
    print(links.site_url() + people.reset_path(user))
