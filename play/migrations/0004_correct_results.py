from django.apps.registry import Apps
from django.db import migrations


def restore_leavers_scores(apps: Apps, schema_editor: object) -> None:
    """Someone who left before a game's last round was stored with no points. Its rounds have them."""
    Seat, RoundResult = apps.get_model("play", "Seat"), apps.get_model("play", "RoundResult")
    for pk, game, number in list(Seat.objects.filter(left=True, score=0).values_list("pk", "game", "number")):
        rounds = RoundResult.objects.filter(game=game).order_by("number").values_list("data", flat=True)
        scores = {seat: score for data in rounds for seat, score in data.get("scores", ())}
        if scores.get(number):
            Seat.objects.filter(pk=pk).update(score=scores[number])


def drop_wins_without_a_round(apps: Apps, schema_editor: object) -> None:
    apps.get_model("play", "Seat").objects.filter(won=True, game__rounds=None).update(won=False)


class Migration(migrations.Migration):
    dependencies = [("play", "0003_recaps")]

    operations = [
        migrations.RunPython(restore_leavers_scores, migrations.RunPython.noop),
        migrations.RunPython(drop_wins_without_a_round, migrations.RunPython.noop),
    ]
