"""Random games whose host approves typed answers, and now and then strikes something."""

from play.rendering import region_html
from play.rules import typed
from play.rules.base import MoveRefused
from play.rules.room import strikable
from play.rules.room.events import Act, Strike
from play.rules.room.view import RoomViews
from tests.support.random_games import RandomGame
from tests.support.rules_driver import forms_in, viewer_of


class ClassroomGame(RandomGame):
    def start(self):
        self.act(self.host, "approvals::on")
        super().start()

    def make_move(self):
        dice, host, views = self.dice, viewer_of(self.device(self.host)), RoomViews(self.room)
        if dice.random() < 0.04:
            return self.strike(views, host)
        forms = forms_in(region_html.render_all(views.of(host), "en", self.pool)["approvals"])
        if forms and dice.random() < 0.7:
            return self.send(Act(host.who, dice.choice([*forms, forms[0], forms[0]])))
        return super().make_move()

    def strike(self, views, host):
        names = strikable.names_in(self.party)
        # The driver finds its devices by their names, so only an absent Target's is struck.
        absent = [typed.typed_name(name, 0, names) for name in self.party.setup.absent]
        if texts := [*strikable.texts(views, host), *absent, *[typed.ALL_NOTES] * self.party.setup.rules.NOTES]:
            self.send(Strike(host.who, (self.dice.choice(texts),)))

    def follow(self, act):
        try:
            super().follow(act)
        except MoveRefused as refused:
            if "read the answer first" not in str(refused):
                raise
            self.wait(3)
