"""What only PostgreSQL can get wrong: its query plans, and the order in which rows are locked."""

from subprocess import CalledProcessError

import pytest

pytestmark = pytest.mark.own_database

PRELUDE = """
import re, time
from concurrent.futures import ThreadPoolExecutor
from django.db import connection
from accounts.models import User
from decks import access, publishing
from decks.core import quotas, working_copy
from decks.drafts import authoring
from decks.moderation import decisions, reporting, review
from decks.models.moderation import Case
from decks.pack import Card, Kind, Pack, Side, new_id

sql = connection.cursor().execute
author, other = (User.objects.create(username=new_id()) for _ in range(2))
moderator = User.objects.create(username=new_id(), is_moderator=True)

def make_deck(texts, owner=author, by=moderator):
    cards = tuple(Card(Side(text)) for text in texts)
    deck = authoring.create_deck(owner=owner, pack=Pack("A deck", Kind.PERSONAL, cards))
    publishing.publish(deck=deck, by=by, visibility="public")
    return deck

def case_of(deck):
    target = reporting.ReportTarget("deck", deck.slug, deck=deck, version=deck.latest)
    reporting.file_report(target=target, ground="spam", source="a")
    return Case.objects.get(deck=deck)

def in_thread(act):
    def run():
        try:
            act()
        finally:
            connection.close()
    return ThreadPoolExecutor(1).submit(run)

def until_waiting(count):
    for _ in range(1000):
        if sql("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0] >= count:
            return
        time.sleep(0.01)
    raise TimeoutError
"""


@pytest.fixture(scope="module")
def run(new_server, postgres):
    server = new_server(DATABASE_URL=postgres.new_database())
    server.run("manage", "migrate")

    def run(script):
        try:
            return server.python(f"exec({PRELUDE + script!r}, {{}})")
        except CalledProcessError as error:
            pytest.fail(error.stderr, pytrace=False)

    return run


def test_a_large_deck_is_read_in_one_pass_though_the_planner_last_saw_empty_tables(run):
    pairs_tried = run("""
make_deck(["Soon gone?"])
for table in ("decks_versioncard", "decks_frozencard"):
    sql(f"ALTER TABLE {table} SET (autovacuum_enabled = off)")
    sql(f"DELETE FROM {table}")
    sql(f"ANALYZE {table}")
version = make_deck(f"Question {n}?" for n in range(1000)).latest
cards = access.version_cards(version)
for query in (cards, cards.order_by(), review.changed_cards(version, version, adult=True)):
    print(sum(map(int, re.findall(r"Removed by Join Filter: ([0-9]+)", query.explain(analyze=True)))))
""")
    assert pairs_tried.split() == ["0"] * 3


def test_no_connection_compiles_its_queries(run):
    shown = run("""
for _ in range(4):
    print(connection.cursor().execute("SHOW jit").fetchone()[0])
    connection.close()
""")
    assert shown.split() == ["off"] * 4


@pytest.mark.parametrize("act", ["suspend", "reinstate"])
def test_an_account_is_suspended_or_reinstated_while_one_of_its_decks_is_being_saved(run, act):
    active = run(f"""
deck = make_deck([new_id()])
case = case_of(deck)
suspend = lambda: decisions.suspend(case=case, by=moderator, reason="Spam.")
reinstate = lambda: decisions.undo(decision=decision, by=moderator, reason="A mistake.")
decision = {act} is reinstate and suspend()
with working_copy.locked(deck):
    deciding = in_thread({act})
    until_waiting(1)
    working_copy.record_edit(deck, size=1)
deciding.result()
print(User.objects.get(pk=author.pk).is_active)
""")
    assert active == str(act == "reinstate")


@pytest.mark.parametrize("act", ["take_down", "approve", "undo"])
def test_two_decisions_that_reach_each_others_decks_both_go_through(run, act):
    assert "done" in run(f"""
from decks.models import Deck

text = new_id()
busy, first, second = (make_deck([text], owner=other) for _ in range(3))

def take_down(deck):
    # In a ring of forks, each deck's takedown reaches the others.
    Deck.objects.filter(pk=busy.pk).update(forked_from=second.latest)
    Deck.objects.filter(pk=first.pk).update(forked_from=busy.latest)
    Deck.objects.filter(pk=second.pk).update(forked_from=first.latest)
    case = case_of(deck)
    return lambda: decisions.take_down_deck(case=case, by=moderator, reason="Spam.")

def approve(deck):
    publishing.publish(deck=deck, by=other)
    item = deck.reviews.get(state="waiting")
    return lambda: review.approve(review=item, by=moderator, reason="For adults.", black=[Side(text).key])

def undo(deck):
    decision = take_down(deck)()
    return lambda: decisions.undo(decision=decision, by=moderator, reason="A mistake.")

acts = [{act}(first), {act}(second)]
with working_copy.locked(busy):
    deciding = [in_thread(act) for act in acts]
    until_waiting(2)
for each in deciding:
    each.result()
print("done")
""")
