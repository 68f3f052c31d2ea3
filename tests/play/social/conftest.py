"""Fixtures for the tests of groups and invitations."""

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Notice, User
from play.models import Game
from play.models.rooms import new_key
from play.rooms import groups
from play.rules.games import GAMES
from play.rules.room.state import Setup
from play.social import members
from tests.support.http_players import HttpPlayer, Page


class Account(HttpPlayer):
    """A signed-in person, who can also read any page and their notices."""

    def __init__(self, user):
        super().__init__(Client(), user.name)
        self.user = user
        self.client.force_login(user)

    def page(self, path):
        return Page(self.client.get(path, follow=True).text)

    def send(self, path, **fields):
        """Posts a form, and returns what the page that follows says."""
        return Page(self.client.post(path, fields, follow=True).text).says("main")

    @property
    def notices(self):
        return [str(notice) for notice in Notice.objects.current().filter(user=self.user).order_by("pk")]


@pytest.fixture
def account(db):
    return lambda name: Account(User.objects.create(username=f"{name.lower()}-login", display_name=name))


@pytest.fixture
def ana(account):
    return account("Ana")


@pytest.fixture
def bo(account):
    return account("Bo")


@pytest.fixture
def cy(account):
    return account("Cy")


@pytest.fixture
def deck(make_deck):
    return make_deck(12, kind="number")


@pytest.fixture
def group(ana, bo):
    """Ana's group, which Bo has joined. It has no decks."""
    rules = GAMES["number"]
    made = groups.create(owner=ana.user, name="Fridays", setup=Setup("number", rules.Options(), (), rules.SIDES))
    members.join(group=made, user=bo.user)
    return made


@pytest.fixture
def link(group):
    return group.get_absolute_url()


@pytest.fixture
def played(db):
    """Returns a function that stores a finished game. Players are accounts or guests' names. The first wins."""

    def store(*players, circle="somewhere", kind="number"):
        game = Game.objects.create(key=new_key(), circle=circle, kind=kind, ended_at=timezone.now())
        for number, player in enumerate(players, 1):
            who = {"name": player} if isinstance(player, str) else {"name": player.name, "user": player.user}
            game.seats.create(number=number, won=number == 1, score=1, **who)
        return game

    return store
