"""Fills a SQLite database with games by turns that are waiting for a move.

Usage: python -m bench.load.seed_turns COPIES. Prints the session key of a player who has five such games. Those are
really started. The rest are copies of one's rows for other people, with only the newest entry of its log.
"""

import itertools
import sys

import django

OWN_GAMES, ACCOUNTS = 5, 30_000


def prepare_database() -> None:
    from django.core.management import call_command

    from decks import starter

    call_command("migrate", verbosity=0)
    starter.load(["in-your-head"])


def start_games() -> str:
    from django.test import Client

    from accounts.models import User
    from decks.models import Deck
    from play.rooms import by_turns, groups, lifecycle
    from play.rules.games import GAMES
    from play.rules.room.events import Join
    from play.rules.room.state import DeckSource, Identity, Setup

    users = [User.objects.create_user(name) for name in ("ana", "bo", "cy")]
    host, *others = (Join(Identity(user.username, user.pk), user.username) for user in users)
    source = DeckSource(Deck.objects.get(slug="in-your-head").pk, "Starter")
    setup = Setup("personal", GAMES["personal"].Options(), (source,), "mixed", pace="1d")
    for _ in range(OWN_GAMES):
        assert by_turns.start_next_game(lifecycle.open_room(site="", setup=setup, host=host, then=tuple(others)))
    groups.create(owner=users[1], name="Fridays", setup=setup)  # whose room the home page looks for
    (client := Client()).force_login(users[1])
    return client.session.session_key


def copy_rows(rows, table: str, **changed: str) -> None:
    """Copy these rows once for each row of `table`, with SQL expressions in place of some of their columns."""
    from django.db import connection

    meta, keys = rows.model._meta, list(rows.values_list("pk", flat=True))
    assert keys, f"The game has no {meta.verbose_name}."
    columns = [field.column for field in meta.concrete_fields if field.column != "id" or "id" in changed]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(changed.get(column, f'it."{column}"') for column in columns)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {meta.db_table} ({names}) SELECT {values} FROM {table} CROSS JOIN {meta.db_table} it "
            f'WHERE it."{meta.pk.column}" IN ({", ".join(["%s"] * len(keys))})',
            keys,
        )


def copy_game(copies: int) -> None:
    from django.db import connection, transaction

    from accounts.models import Notice, User
    from play import models
    from play.live import turn_notices
    from play.models.rooms import CODE_LENGTH, CODE_LETTERS

    room, taken = models.Room.objects.first(), set(models.Room.objects.values_list("code", flat=True))
    codes = (code for code in map("".join, itertools.product(CODE_LETTERS, repeat=CODE_LENGTH)) if code not in taken)
    user, name = f"100 + (3 * n + it.user_id) %% {ACCOUNTS}", "'copy' || n"
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY, new_code TEXT)")
        cursor.executemany(
            "INSERT INTO copies VALUES (%s, %s)", list(zip(range(100, 100 + copies), codes, strict=False))
        )
        User.objects.bulk_create(User(pk=100 + n, username=f"player{n}") for n in range(ACCOUNTS))
        copy_rows(
            models.Room.objects.filter(pk=room.pk),
            "copies",
            id="n",
            code="new_code",
            circle=name,
            due_at="it.due_at - n",
        )
        copy_rows(room.moves.order_by("-number")[:1], "copies", room_id="n")
        copy_rows(room.games.all(), "copies", key=name, room_id="n", circle=name)
        room.invites.create(sender_id=100, recipient_id=101, hidden=True)
        copy_rows(room.invites.all(), "copies", room_id="n", recipient_id=f"100 + n %% {ACCOUNTS}")
        copy_rows(room.members.all(), "copies", room_id="n", user_id=user)
        copy_rows(room.summaries.all(), "copies", room_id="n", user_id=user, device="it.device || n")
        copy_rows(
            Notice.objects.filter(about=turn_notices.about(room.pk)), "copies", user_id=user, about="'room:' || n"
        )


if __name__ == "__main__":
    django.setup()
    prepare_database()
    print(start_games())
    if copies := int(sys.argv[1]):
        copy_game(copies)
