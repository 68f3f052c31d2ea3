"""What games hold about a person: for their download, and for when they delete their account."""

from functools import partial

from django.db import transaction

from accounts.models import User
from play import oversight, recaps, rooms, seats
from play.models import Seat


def download(user: User) -> dict[str, object]:
    played = Seat.objects.filter(user=user).select_related("game").prefetch_related("game__rounds")
    return {"games": [described(seat, user) for seat in played.order_by("game__ended_at").iterator(100)]}


def described(seat: Seat, user: User) -> dict[str, object]:
    """With their own answers and nobody else's."""
    game = seat.game
    rounds = list(game.rounds.all())
    veil = recaps.Veil(game, rounds, played=True, adult=user.is_adult)
    answers = [
        {
            "round": result.number,
            "question": veil.over(asked["side"]).text or None,
            "answer": answer / 100 if isinstance(answer, int) else answer,
        }
        for result in sorted(rounds, key=lambda result: result.number)
        for asked in result.data["asked"]
        for number, answer in asked["answers"]
        if number == seat.number and answer is not None
    ]
    facts = {"game": game.key, "kind": game.kind, "ended_at": game.ended_at}
    return facts | {"name": seat.name, "score": seat.score, "won": seat.won, "answers": answers}


def forget(user: User) -> None:
    """Other people's games keep an anonymous seat, with no answers."""
    for seat in Seat.objects.filter(user=user).exclude(name=""):
        seats.withdraw(seat=seat)
    Seat.objects.filter(user=user).update(user=None, device="")
    codes = list(rooms.rooms_of(user).values_list("code", flat=True))
    transaction.on_commit(partial(oversight.expel, user.pk, codes))
