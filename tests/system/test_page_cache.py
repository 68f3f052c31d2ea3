"""What one process writes ends what every other has cached, with no message between them."""

import httpx
import psycopg
import pytest

PAGES = ["/decks/in-your-head/", "/decks/in-your-head/draw/", "/api/v1/decks/in-your-head/export.json"]
TAKE_DOWN = "from decks.models import Deck; Deck.objects.filter(slug='in-your-head').update(taken_down=True)"


def statuses(*servers):
    return {httpx.get(server.url + page, timeout=60).status_code for server in servers for page in PAGES * 2}


def test_a_command_beside_the_server_ends_its_cached_pages(server):
    assert statuses(server) == {200}
    server.python(TAKE_DOWN)
    assert statuses(server) == {404}


@pytest.fixture
def pair(new_server, postgres, redis):
    shared = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "SECRET_KEY": "shared " * 9}
    servers = [new_server(**shared).start() for _ in range(2)]
    yield servers
    for server in servers:
        server.stop()


def test_two_servers_drop_their_pages_at_each_commit_while_redis_is_down(pair, redis):
    assert statuses(*pair) == {200}
    redis.stop()
    url = pair[0].env["DATABASE_URL"]
    with psycopg.connect(url) as slow, psycopg.connect(url, autocommit=True) as quick:
        slow.execute("UPDATE decks_deck SET taken_down = true WHERE slug = 'in-your-head'")
        # This would time out if the open transaction made it wait for the stamp.
        quick.execute("SET lock_timeout = '5s'")
        quick.execute("UPDATE decks_deck SET likes = 1 WHERE slug = 'by-the-numbers'")
        assert statuses(*pair) == {200}
        slow.commit()
        assert statuses(*pair) == {404}
