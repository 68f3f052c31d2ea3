"""Copy a deck from another Parlour, with credit. Run again, it updates the copy.

URL is a deck's address, or a list's, such as https://parlour.example.org/api/v1/decks/?tag=travel. Each copy is
private, and its id is printed on a line of its own. A copy that has been edited is left alone: its authors are told,
and choose which changes to take. So it is safe to run on a schedule.
"""

import argparse
import sys
from typing import TYPE_CHECKING

from config.cli import file_input
from config.exceptions import CommandError
from decks.pack import License, PackError, tidy

if TYPE_CHECKING:
    from accounts.models import User
    from config.cli.pull_client import Remote

DATABASE = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--owner", metavar="NAME", required=True, help="the account here that gets the copy")
    parser.add_argument("--token", default="", help="the other server's, for a private deck or black cards")
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="update an edited copy too: its edits stay in its versions or Deleted cards",
    )


def run(args: argparse.Namespace) -> None:
    from accounts.models import User
    from config.cli.pull_client import Remote, Unreachable

    owner = User.objects.filter(username__iexact=tidy(args.owner), is_active=True).first()
    if owner is None:
        raise CommandError(f"There is no account {args.owner!r}. Make one with `parlour adduser`.")
    remote, failed = Remote(args.url, args.token), 0
    with remote.client:
        ids = remote.deck_ids()
        for number, deck_id in enumerate(ids, 1):
            file_input.show_progress(f"Pulling {deck_id} ({number:,} of {len(ids):,})")
            try:
                print(pull(remote, deck_id, owner, overwrite=args.overwrite), flush=True)
            except CommandError as refusal:
                if remote.deck_id or isinstance(refusal, Unreachable):
                    raise
                print(f"parlour: {deck_id}: {refusal}", file=sys.stderr)
                failed += 1
    if failed:
        raise CommandError(f"{failed:,} of {len(ids):,} decks were not pulled.")
    if not ids:
        print("parlour: warning: the list has no decks.", file=sys.stderr)


def pull(remote: "Remote", deck_id: str, owner: "User", *, overwrite: bool) -> str:
    from decks.errors import Refused
    from decks.transfer import pulling

    sent = remote.pack(deck_id)
    pack = sent.reading.pack
    for notice in sent.reading.notices:
        print(f"parlour: warning: {tidy(str(notice))}", file=sys.stderr)
    if not pack.cards:
        raise CommandError("The server sent no cards. Black ones need the token of an account that is 18 or over.")
    try:
        deck, outcome = pulling.save_copy(
            owner=owner,
            source=remote.page_of(deck_id),
            pack=pack,
            without_black=sent.without_black,
            overwrite=overwrite,
        )
    except (Refused, PackError) as error:
        raise CommandError(error) from error
    print(f"{outcome} “{deck.title}”, {deck.draft_cards:,} cards.", file=sys.stderr)
    if outcome == pulling.PullResult.UPDATED and overwrite:
        print("Any unpublished text that this replaced is in the editor’s Deleted cards for 30 days.", file=sys.stderr)
    if outcome == pulling.PullResult.COPIED and pack.license == License.RESERVED:
        print("parlour: warning: its authors reserve all rights, so ask them before sharing it.", file=sys.stderr)
    return deck.slug
