"""Writes games, rounds and seats in the transaction of the move that causes them. They outlast the move log."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import connection
from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import User
from play import models, signals
from play.models.groups import serialize_setup
from play.pools import Pool
from play.results import card_sets, favourite_characters, seats, side_play, striking
from play.rules.base import CardFace
from play.rules.match import RoundRecord
from play.rules.room.character_picking import character_of
from play.rules.room.state import Identity, Party, Room, Table
from play.rules.room.striking import newly_struck, struck_cards
from play.rules.room.table import finished_round

Write = Callable[[], object]
# Raw SQL, since the ORM takes longer to build this than the database takes to save the whole round's moves.
INSERT_ROUND_SQL = (
    "INSERT INTO play_roundresult (game_id, number, asked, data) VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
)


def writes_for_move(room_id: int, before: Room, after: Room, pool: Pool) -> list[Write]:
    found: list[Write] = []
    if after.party is not before.party and member_user_ids(after.party) != member_user_ids(before.party):
        found.append(partial(sync_members, room_id, member_user_ids(after.party)))
    if not after.tables and after.party.members is not before.party.members:
        for member in favourite_characters.pickers_between(before.party, after.party):
            who = Identity(member.device, member.user)
            found.append(partial(favourite_characters.save, who=who, character=member.favourite))
    if after.tables and not before.tables:
        found.append(partial(create_games, room_id, after, pool))
        if after.party.cards_to_keep:
            found.append(partial(card_sets.create, before.party, after.party, [it.key for it in after.tables], pool))
    for number, (earlier, table) in enumerate(zip(before.tables, after.tables, strict=False), 1):
        if table.game is earlier.game:
            continue
        if record := finished_round(before.party, earlier, table):
            found.append(partial(save_round, before.party, earlier, record, pool))
        for revealed in table.passed if table.passed is not earlier.passed else ():
            if record := after.party.setup.rules.record(revealed.game):
                found.append(partial(save_round, after.party, revealed, record, pool))
        if judging := side_play.late_verdict(after.party, earlier, table):
            found.append(partial(side_play.save_verdict, table.key, judging))
        if table.over and not earlier.over:
            found.append(partial(end_game, after.party, table, number))
    for struck in newly_struck(before.party, after.party):
        found.append(partial(striking.strike, games=models.Game.objects.filter(room=room_id), struck=struck))
    return found


def member_user_ids(party: Party) -> set[int]:
    return {member.user for member in party.members if member.user and not member.gone}


def existing_user_ids(users: set[int]) -> set[int]:
    """Those of these accounts that still exist, since one may be deleted in the middle of a game."""
    return set(User.objects.filter(pk__in=users).values_list("pk", flat=True)) if users else set()


def sync_members(room_id: int, users: set[int]) -> None:
    models.Member.objects.filter(room=room_id).exclude(user__in=users).delete()
    members = [models.Member(room_id=room_id, user_id=user) for user in existing_user_ids(users)]
    models.Member.objects.bulk_create(members, ignore_conflicts=True)


def release_pool(room_id: int) -> None:
    """Have a sweep look again at the pool that a room is about to let go of."""
    long_ago = timezone.now() - timedelta(days=1)
    models.Pool.objects.filter(rooms=room_id).update(used_at=Coalesce("used_at", Value(long_ago)))


def create_games(room_id: int, room: Room, pool: Pool) -> None:
    party, setup = room.party, room.party.setup
    row = models.Room.objects.filter(pk=room_id)
    release_pool(room_id)
    row.update(pool=pool.digest)
    counts = not (party.practice or setup.uncounted or any(source.draft for source in setup.sources))
    circle = row.get().circle
    if party.group:
        models.Group.objects.filter(circle=circle).update(setup=serialize_setup(setup))
    common = {"room_id": room_id, "circle": circle, "kind": setup.kind, "decks": pool.decks}
    common |= {"classroom": party.classroom, "setup": serialize_setup(replace(setup, absent=()))}
    models.Game.objects.bulk_create(
        models.Game(table.key, black=party.black, counts=counts, practice=party.practice, **common)
        for table in room.tables
    )


def save_round(party: Party, table: Table, record: RoundRecord, pool: Pool) -> None:
    pool = pool.without_texts(struck_cards(party))
    asked = " ".join(key for question in record.asked if question.answers for key in pool[question.face].keys)
    data = connection.ops.adapt_json_value(round_data(party, table, record, pool), None)
    with connection.cursor() as cursor:
        cursor.execute(INSERT_ROUND_SQL, [table.key, record.round, asked, data])


def round_data(party: Party, table: Table, record: RoundRecord, pool: Pool) -> dict[str, Any]:
    """A round as stored JSON. Players are seat numbers, an absent Target is a name, and numbers are in hundredths."""

    def counted(face: CardFace) -> dict[str, Any]:
        deck, key = pool[face].counted_as
        return {"key": key, "deck": deck}

    def side(face: CardFace) -> dict[str, Any]:
        it = pool[face]
        data: dict[str, Any] = {
            "text": it.text,
            "key": it.key,
            "deck": it.deck,
            "black": it.black or (it.written and party.black),  # players may have written it for adults
            "extended": it.extended,
        }
        data["language"] = it.language
        if it.translations:
            data |= {"choices": it.choices, "translations": it.translations}
        if it.original:
            data["original"] = it.original
        if it.written:
            data["written"] = True
        if it.own_figures:
            data["own_figures"] = True
        return data

    data = {
        "chair": record.chair,
        "outcome": record.outcome,
        "points": record.points,
        "scores": [(player.seat, player.score) for player in table.match.players],
        "target": record.target,
        "bots": [member.seat for member in party.members if member.bot],
        "asked": [{"side": side(asked.face), "by": asked.by, "answers": asked.answers} for asked in record.asked],
        "refused": [side(face) for face in record.refused],
        "offered": [counted(f) | {"chosen": chosen} for f, chosen in record.offered],
        "guesses": [{"seat": g.seat, "name": g.name, "right": g.right, "after": g.after} for g in record.guesses],
        "dummies": [{"side": side(d.face), "owner": d.owner, "picked": d.picked} for d in record.dummies],
        "thumbs": [counted(face) | {"up": up} for _, face, up in table.thumbs],
    }
    if record.laps:
        data["laps"] = record.laps
    return side_play.add_to(data, party, table, record)


def last_scores(game: str) -> dict[int, int]:
    """Each seat's score after the last round that it was in."""
    rounds = models.RoundResult.objects.filter(game=game).order_by("number").values_list("data__scores", flat=True)
    return {seat: score for scores in rounds for seat, score in scores}


def end_game(party: Party, table: Table, number: int) -> None:
    if models.Game.objects.filter(pk=table.key, room__closed_at__isnull=False).exists():
        return  # closing the room has just erased its rounds' data
    match = table.match
    members = [m for m in party.members if match.player(m.seat) or (m.played and m.table == number)]
    users, rows = existing_user_ids({member.user for member in party.members} - {0}), []
    scores = {player.seat: player.score for player in match.players}
    if any(member.seat not in scores for member in members):
        scores = last_scores(table.key) | scores
    for member in members:
        player, forgotten = match.player(member.seat), bool(member.user) and member.user not in users
        rows.append(
            models.Seat(
                game_id=table.key,
                number=member.seat,
                name="" if forgotten else member.name,
                character="" if forgotten else character_of(member),
                user_id=member.user if member.user in users else None,
                device="" if member.user else member.device,
                bot=member.bot,
                left=member.gone or not player,
                score=scores.get(member.seat, 0),
                won=member.seat in (match.winners or ()),
            )
        )
    models.Seat.objects.bulk_create(rows, ignore_conflicts=True)
    if nameless := {row.number for row in rows if not row.name}:
        seats.erase_answers(table.key, nameless)
    # A stand-in's seat leads them to the recap. An absent host who does not play, such as a bot, has no other way.
    absent = party.member(party.absent_host)
    host = absent if absent and not absent.plays else party.member(party.host)
    models.Game.objects.filter(pk=table.key).update(
        ended_at=timezone.now(),
        host=host.user if host and host.user in users else None,
        host_device=host.device if host and not host.user else "",
    )
    if not party.practice:
        signals.game_finished.send(None, game=table.key)
