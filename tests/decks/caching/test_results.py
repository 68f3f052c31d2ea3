import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection, transaction
from django.template import RequestContext, Template
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from accounts.models import User
from decks.caching import results, stamp
from decks.caching.results import cached
from decks.models import Deck

pytestmark = pytest.mark.django_db


@cached
def usernames():
    return list(User.objects.values_list("username", flat=True))


def test_a_repeated_call_costs_one_query_and_gets_its_own_copy(owner, django_assert_num_queries):
    usernames().append("changed by the caller")
    with django_assert_num_queries(1):
        assert usernames() == ["owner"]


def test_every_table_of_decks_and_accounts_is_watched_but_those_that_no_page_caches():
    tables = {table for table in connection.introspection.table_names() if table.startswith(("accounts_", "decks_"))}
    of_notices = {"accounts_notice", "accounts_noticepreferences", "accounts_pushsubscription"}
    unread = {"decks_embedding", "accounts_idempotentreply"}
    assert stamp.watched_tables(connection) == tables - {stamp.TABLE} - unread - of_notices


def test_a_write_in_plain_sql_ends_a_result(owner, stranger):
    usernames()
    with connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_user SET username = 'renamed' WHERE username = 'owner'")
        assert sorted(usernames()) == ["renamed", "stranger"]
        cursor.execute("DELETE FROM accounts_user WHERE username = 'renamed'")
        assert usernames() == ["stranger"]


def test_a_result_read_in_a_transaction_ends_with_its_rollback(make_user):
    with transaction.atomic():
        make_user("uncommitted")
        assert usernames() == ["uncommitted"]
        transaction.set_rollback(True)
    assert usernames() == []
    make_user("committed")
    assert usernames() == ["committed"]


def test_a_result_that_a_write_overtook_is_not_used(make_deck):
    deck = make_deck()

    def read_then_be_overtaken():
        down = Deck.objects.get(pk=deck.pk).taken_down
        Deck.objects.update(taken_down=True)
        return down

    assert [results.get_or_make("down", read_then_be_overtaken) for _ in range(2)] == [False, True]


def test_what_reads_an_unwatched_table_is_not_kept_even_through_another_function():
    inner = cached(lambda: Session.objects.count())
    outer = cached(lambda number: inner() + number)
    assert outer(0) == 0
    Session.objects.create(session_key="k", expire_date=timezone.now())
    assert outer(0) == 1


def test_nothing_is_kept_from_a_table_that_has_lost_its_triggers(make_user):
    stamp.remove_triggers(connection)
    assert usernames() == []
    make_user("unnoticed")
    assert usernames() == ["unnoticed"]


def test_each_language_and_time_zone_has_its_own_result():
    describe = cached(lambda: (translation.get_language(), timezone.get_current_timezone_name()))
    for language, zone in [("fr", "UTC"), ("ja", "UTC"), ("ja", "Asia/Tokyo")]:
        with translation.override(language), timezone.override(zone):
            assert describe() == (language, zone)


def test_the_cache_stays_within_its_size():
    filler = cached(lambda number, size: bytes(size))
    filler(0, results.MAX_ENTRY_BYTES + 1)
    assert not results.entries
    for number in range(40):
        filler(number, 1 << 20)
    assert results.MAX_BYTES / 2 < sum(map(len, results.entries.values())) <= results.MAX_BYTES


def test_a_cached_block_sees_only_what_it_is_given_and_keeps_text_inert(rf, owner):
    page = Template(
        "{% load caching %}{% cached a b=c %}{{ a }} {{ b }}{{ c }}{{ user }}{{ csrf_token }}{% endcached %}"
    )
    request = rf.get("/")
    request.user = owner
    shown = [page.render(RequestContext(request, {"a": a, "c": 2})) for a in ("<", "<", SafeString("<"))]
    assert shown == ["&lt; 2", "&lt; 2", "< 2"]


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_flush_ends_results_and_leaves_the_cache_working(owner, django_assert_num_queries):
    assert usernames() == ["owner"]
    call_command("flush", interactive=False, verbosity=0)
    assert usernames() == []
    with django_assert_num_queries(1):
        usernames()
