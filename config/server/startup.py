"""What `parlour serve` checks, loads and prints before it serves."""

import os
import sys

from config.exceptions import CommandError


def require_shared_state() -> None:
    missing = [] if os.environ.get("DATABASE_URL", "").startswith(("postg", "pgsql", "psql")) else ["DATABASE_URL"]
    missing += [] if os.environ.get("REDIS_URL") else ["REDIS_URL"]
    if missing:
        raise CommandError(
            "--workers needs PostgreSQL and Redis, through which the processes share rooms and rate limits. "
            f"Set {' and '.join(missing)}, or leave --workers out."
        )


def prepare(local_url: str, *, lan_wanted: bool) -> str:
    """Run the checks, load the starter decks, and return the text to print at start."""
    from django.conf import settings
    from django.core import checks

    from accounts import invitations
    from config import database
    from config.server import lan
    from decks import starter

    found = checks.run_checks(tags=["parlour"])
    if errors := [problem.msg for problem in found if problem.is_serious()]:
        raise CommandError("\n".join(errors))
    for problem in found:
        print(f"parlour: warning: {problem.msg}", file=sys.stderr)
    with database.setup_lock():
        starter.load()
        first_admin = invitations.invite_first_admin()

    lines = [f"Parlour is at {local_url}/"]
    if settings.PARLOUR_URL:
        lines.append(f"Its public address is {settings.PARLOUR_URL}/")
    if lan_wanted and settings.PARLOUR_LAN_URLS:
        best, *others = settings.PARLOUR_LAN_URLS
        lines += [f"Phones on this network can open {best}/ or scan this:", lan.qr_code(f"{best}/")]
        lines += [f"If that does not reach it, try {url}/" for url in others]
    elif lan_wanted:
        print("parlour: warning: This machine is on no network. Join the Wi-Fi, and start again.", file=sys.stderr)
    lines.append(f"Its data is in {settings.PARLOUR_DATA if settings.ON_SQLITE else 'PostgreSQL'}")
    if first_admin:
        lines.append(
            f"It has no admin yet. This link makes one, once: {settings.PARLOUR_URL or local_url}{first_admin}"
        )
    return "\n".join(lines)
