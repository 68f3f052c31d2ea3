"""What games and groups hold about a person: for their download, and for when they delete their account."""

import json
from functools import partial

from django.db import transaction

from accounts.models import User
from play import devices, models
from play.models import Seat
from play.results import favourite_characters, recaps, seats, side_play
from play.rooms import groups, lookup, moderation
from play.social import members, notifications


def download(user: User) -> dict[str, object]:
    played = Seat.objects.filter(user=user).select_related("game").prefetch_related("game__rounds")
    return {
        **download_groups(user),
        "character": {"picked": favourite_characters.picked_by(devices.identify_account(user.pk)) or None},
        "games": [export_seat(seat, user) for seat in played.order_by("game__ended_at").iterator(100)],
    }


def export_seat(seat: Seat, user: User) -> dict[str, object]:
    """One game for the download, with this person's own answers and nobody else's."""
    game = seat.game
    rounds = list(game.rounds.all())
    card_filter = recaps.CardFilter(game, rounds, played=True, adult=user.is_adult)
    answers = [
        {
            "round": result.number,
            "question": card_filter.over(asked["side"]).text or None,
            "answer": answer / 100 if isinstance(answer, int) else card_filter.answer(asked["side"], answer),
        }
        for result in sorted(rounds, key=lambda result: result.number)
        for asked in result.data["asked"]
        for number, answer in asked["answers"]
        if number == seat.number and answer is not None
    ]
    verdicts = [
        {
            "round": result.number,
            "question": card_filter.over(asked["side"]).text or None,
            "verdict": asked["verdict"],
            "own_answer": asked.get("instead"),
        }
        for result in sorted(rounds, key=lambda result: result.number)
        for asked in result.data["asked"]
        if "verdict" in asked and result.data["target"] == seat.number
    ]
    bets = [{"round": result.number} | bet for result in rounds for bet in side_play.own_bets(result.data, seat.number)]
    facts = {"game": game.key, "kind": game.kind, "ended_at": game.ended_at}
    return facts | {
        "name": seat.name,
        "character": seat.character or None,
        "score": seat.score,
        "won": seat.won,
        "answers": answers,
        "verdicts": verdicts,
        "side_bets": bets,
    }


def forget(user: User) -> None:
    """Remove an account from its groups, games and open rooms. Games keep an anonymous seat with no answers."""
    forget_groups(user)
    for seat in Seat.objects.filter(user=user).exclude(name=""):
        seats.anonymize(seat=seat)
    Seat.objects.filter(user=user).update(user=None, device="")
    codes = list(lookup.open_rooms_of(user).values_list("code", flat=True))
    transaction.on_commit(partial(moderation.expel, user.pk, codes))


def download_groups(user: User) -> dict[str, bytes]:
    hosted = [{"name": group.name, "link": group.get_absolute_url()} for group in groups.hosted_by(user)]
    return {"groups.json": json.dumps(hosted, ensure_ascii=False, indent=2).encode()}


@transaction.atomic
def forget_groups(user: User) -> None:
    """Give each of the user's groups to a co-host, or else to a member unless it is a class's, or else delete it."""
    for group in models.Group.objects.filter(owner=user):
        earliest = None if group.classroom else members.of(group).exclude(user=user).first()
        if new_owner := group.cohosts.order_by("-is_active", "pk").first() or (earliest and earliest.user):
            members.hand_over(group, new_owner)
        else:
            notifications.withdraw_news(group)
            group.delete()
        transaction.on_commit(partial(groups.sync_open_room, group, group.name if new_owner else ""))
