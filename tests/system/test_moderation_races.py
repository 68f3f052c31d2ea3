"""Two moderators at the same instant, each with a connection of their own to a real server's database."""

SCRIPT = """
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from django.db import connection
from accounts.models import User
from decks import publishing
from decks.drafts import authoring
from decks.moderation import decisions, reporting, review
from decks.errors import Refused
from decks.models.moderation import Case, Review
from decks.pack import Card, Kind, Pack, Side, new_id

author, *moderators = [User.objects.create(username=new_id(), is_moderator=bool(n)) for n in range(3)]

def race(load, *acts):
    start = Barrier(2)
    def run(act, by):
        item = load()
        start.wait()
        try:
            return bool(act(item, by))
        except Refused:
            return False
        finally:
            connection.close()
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(run, acts, moderators))

for _ in range(3):
    deck = authoring.create_deck(owner=author, pack=Pack("Raced", Kind.PERSONAL, (Card(Side(new_id())),)))
    version = publishing.publish(deck=deck, by=author, visibility="public")
    reviews = race(
        lambda: Review.objects.get(deck=deck),
        lambda item, by: review.approve(review=item, by=by),
        lambda item, by: review.reject(review=item, by=by, reason="No."),
    )
    target = reporting.ReportTarget("deck", deck.slug, deck=deck, version=version)
    reporting.file_report(target=target, ground="spam", source="a")
    cases = race(
        lambda: Case.objects.get(deck=deck),
        lambda item, by: decisions.dismiss(case=item, by=by, reason="Fine."),
        lambda item, by: decisions.take_down_deck(case=item, by=by, reason="Spam."),
    )
    print(reviews, cases, deck.decisions.count())
    publishing.set_visibility(deck=deck, by=author, visibility="private")
User.objects.filter(pk__in=[each.pk for each in moderators]).update(is_moderator=False)
"""


def test_of_two_moderators_who_decide_at_once_exactly_one_counts(server):
    assert server.python(f"exec({SCRIPT!r}, {{}})").splitlines() == ["1 1 2"] * 3
