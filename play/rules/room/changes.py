"""Works out whom a change to the party concerns, so that a crowd's other tables are left alone."""

from dataclasses import replace
from typing import NamedTuple

from play.rules.room.state import Member, Party


class PartyChange(NamedTuple):
    """The difference between two states of a party. Whatever it does not single out concerns everybody."""

    members: tuple[Member, ...]  # those who joined, left or changed: as they were, and as they are
    chats: frozenset[int]  # the tables whose chat changed, with 0 for the lines that all tables see
    every_table: bool  # something changed that any game may depend on, such as the pause
    everybody: bool  # something changed besides the chat and who is online

    @classmethod
    def between(cls, old: Party, new: Party) -> "PartyChange":
        every_table = (
            replace(old, members=new.members, seats_given=new.seats_given, news=new.news, chat=new.chat) != new
        )
        everybody = every_table or old.news != new.news or not differ_only_in_presence(old.members, new.members)
        return cls(changed_members(old.members, new.members), changed_chats(old, new), every_table, everybody)

    @property
    def only_chat(self) -> bool:
        return not (self.everybody or self.members)

    def touches_table(self, number: int) -> bool:
        """Whether this table's game, or a view of it, may have changed."""
        return self.every_table or any(member.table == number for member in self.members)

    def touches_chat(self, table: int) -> bool:
        return 0 in self.chats or table in self.chats


def changed_members(old: tuple[Member, ...], new: tuple[Member, ...]) -> tuple[Member, ...]:
    if old is new:
        return ()
    before, after = ({member.seat: member for member in members} for members in (old, new))
    return (*[m for m in old if after.get(m.seat) is not m], *[m for m in new if before.get(m.seat) is not m])


def differ_only_in_presence(old: tuple[Member, ...], new: tuple[Member, ...]) -> bool:
    if old is new or len(old) != len(new):
        return old is new
    pairs = [(was, now) for was, now in zip(old, new, strict=True) if was is not now]
    return all(replace(was, via=now.via, offline_since=now.offline_since) == now for was, now in pairs)


def changed_chats(old: Party, new: Party) -> frozenset[int]:
    if old.chat is new.chat:
        return frozenset()
    # By identity, since a person's two reactions may be equal.
    before, after = ({id(line): line.table for line in party.chat} for party in (old, new))
    return frozenset(table for _, table in before.items() ^ after.items())
