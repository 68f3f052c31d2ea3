"""Friends who play by turns through Django's test client, with time that moves only when it is told to."""

from datetime import UTC, datetime, timedelta

from django.test import Client
from django.utils import timezone

from config.middleware import time_zone
from play import models
from play.rooms import by_turns, gateway
from play.rules.room import clock
from tests.support.http_players import HttpPlayer, Page

# Europe changes to summer time on Sunday 28 March 2027, at 01:00 UTC.
START = datetime(2027, 3, 25, 18, tzinfo=UTC)
ZONES = {"Ana": "Europe/Paris", "Bo": "America/New_York", "Cy": "Asia/Tokyo", "Di": "Europe/Paris"}


class Friend(HttpPlayer):
    def __init__(self, name, user=None):
        super().__init__(Client(), name)
        self.user = user
        self.client.cookies[time_zone.COOKIE] = ZONES[name]
        if user:
            self.client.force_login(user)

    def home(self):
        return Page(self.client.get("/").text)

    def count_in_menu(self, path="/decks/"):
        return sum(int(link.get("data-turns")) for link in Page(self.client.get(path).text).all("[data-turns]"))

    def told(self):
        return [str(notice) for notice in self.user.notices.order_by("pk")]


class Friends:
    """A room by turns that the first friend hosts. `time` is time-machine's traveller."""

    def __init__(self, people, deck, time, run_jobs, **settings):
        self.people, self.time, self.run_jobs = people, time, run_jobs
        self.host = people[0]
        self.path = self.host.host(deck, **{"pace": "1d"} | settings)
        self.code = self.path.split("/")[2]
        for friend in people[1:]:
            friend.room = self.path
            friend.join()

    def start(self):
        assert self.host.move("start") == ""
        return self

    def wait(self, **duration):
        """Lets time pass, with the worker doing whatever falls due meanwhile."""
        until = timezone.now() + timedelta(**duration)
        while (due := self.row.due_at) and not self.row.closed_at and due <= until.timestamp() * 1000:
            self.time.move_to(max(timezone.now(), datetime.fromtimestamp(due / 1000, UTC)) + timedelta(seconds=1))
            by_turns.schedule()
            self.run_jobs()
        self.time.move_to(max(until, timezone.now()))
        self.run_jobs()

    @property
    def row(self):
        return models.Room.objects.get(code=self.code)

    @property
    def state(self):
        return gateway.get_state(self.code)

    def at(self, *seats):
        party = self.state.party
        return [friend for seat in seats for friend in self.people if friend.name == party.member(seat).name]

    @property
    def awaited(self):
        room = self.state
        return self.at(*clock.current_wait(room.party, room.tables[0]).seats) if room.phase == "playing" else []

    @property
    def chair(self):
        return self.at(self.state.tables[0].match.chair)[0]
