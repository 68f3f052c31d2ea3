"""Store a list of questions as a deck, and publish it.

The last line printed is the deck's id.
"""

import argparse
import sys

from config.cli import file_input
from config.exceptions import CommandError

DATABASE = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    file_input.add_arguments(parser)
    parser.add_argument("--owner", required=True, metavar="NAME", help="the account that will own the deck")
    parser.add_argument(
        "--visibility",
        choices=["private", "link", "public"],
        default="private",
        help="who sees it (default: private); a public deck waits for review like any other",
    )


def run(args: argparse.Namespace) -> None:
    from accounts.models import User
    from decks.errors import Refused, explain
    from decks.models import Visibility
    from decks.pack import PackError
    from decks.transfer import importing

    owner = User.objects.filter(username__iexact=args.owner).first()
    if owner is None:
        raise CommandError(f"No account is called {args.owner!r}. Make one with parlour adduser.")
    if not owner.is_active:
        raise CommandError(f"The account {owner.username} is suspended.")
    pack = file_input.read_pack(args)
    file_input.show_progress(f"Storing {len(pack.cards):,} cards")
    try:
        deck = importing.create_and_publish(owner=owner, pack=pack, visibility=Visibility(args.visibility))
    except (PackError, Refused) as error:
        raise CommandError(explain(error)) from error
    if deck.visibility == Visibility.PUBLIC and deck.approved_id is None:
        print("The deck will be in the library once a moderator has approved it.", file=sys.stderr)
    print(deck.slug)
