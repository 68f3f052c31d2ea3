"""Striking a text. It is replaced in the room's state, so no view can show it, and kept only as evidence."""

from dataclasses import replace

from play.rules import names
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room import side_play
from play.rules.room.state import Identity, Member, Party, Room, StruckText, Table
from play.rules.typed import ALL_NOTES, ANSWER, CARD, CHAT, NAME, TypedText

MAX_KEPT = 50  # struck texts besides cards
NEWS = {
    NAME: gettext_noop("The host has struck a name. It now reads %(name)s."),
    ANSWER: gettext_noop("The host has struck an answer."),
    CHAT: gettext_noop("The host has struck a line of chat."),
    CARD: gettext_noop("The host has struck a card."),
}
ALL_NOTES_NEWS = gettext_noop("The host has struck the notes, if there were any.")


def strike(room: Room, texts: tuple[TypedText, ...]) -> Room:
    for struck in texts:
        party = without(with_evidence(room.party, struck), struck)
        # One note gets no news, since that any was written is a secret from the Answerer.
        if news := ALL_NOTES_NEWS if struck == ALL_NOTES else NEWS.get(struck.kind):
            party = party.with_news(news, struck.instead if struck.kind == NAME else "")
        room = replace(room, party=party, tables=tuple(table_without(party, table, struck) for table in room.tables))
    return room


def with_evidence(party: Party, struck: TypedText) -> Party:
    if struck == ALL_NOTES:
        return party
    writer = party.member(struck.seat)
    kept = StruckText(struck, writer.name, Identity(writer.device, writer.user)) if writer else StruckText(struck)
    cards = [it for it in party.struck if it.typed.kind == CARD]
    others = [it for it in party.struck if it.typed.kind != CARD]
    return replace(party, struck=(*cards, *others[1 - MAX_KEPT :], kept))


def without(party: Party, struck: TypedText) -> Party:
    """The party with the text replaced wherever it is held. The strike's own news replaces any that quotes it."""
    chat = (line for line in party.chat if TypedText(CHAT, line.text, line.seat) != struck)
    return replace(
        party,
        members=tuple(replace(m, name=struck.instead) if struck.name(m.name) != m.name else m for m in party.members),
        chat=tuple(line._replace(name=struck.name(line.name)) for line in chat),
        setup=replace(party.setup, absent=tuple(map(struck.name, party.setup.absent))),
    )


def table_without(party: Party, table: Table, struck: TypedText) -> Table:
    bets = tuple((seat, struck.name(pick)) for seat, pick in table.bets)
    game = party.setup.rules.without(table.game, struck)
    answerers = side_play.answerers_in(party.setup.rules.side_play(game))
    laughs = tuple((key, seats) for key, seats in table.laughs if key in answerers)
    return replace(table, game=game, bets=bets, laughs=laughs, passed=(), awards=None)


def struck_cards(party: Party) -> frozenset[str]:
    """The keys of the sides that have been struck in this room."""
    return frozenset(it.typed.key for it in party.struck if it.typed.kind == CARD)


def newly_struck(before: Party, after: Party) -> list[TypedText]:
    if after.struck is before.struck:
        return []
    earlier = set(map(id, before.struck))
    return [it.typed for it in after.struck if id(it) not in earlier]


def may_rename(party: Party, member: Member) -> bool:
    """A host may rename anybody in a class, and elsewhere somebody whose name they have struck."""
    return party.classroom or any(it.typed.kind == NAME and it.typed.instead == member.name for it in party.struck)


def renamed(party: Party, member: Member, name: str) -> Party:
    """The party with a member's new name, in the chat and the news too."""
    change, news = TypedText(NAME, member.name, member.seat, name), party.news
    news = news and news._replace(name=change.name(news.name), other=change.name(news.other))
    return replace(without(party, change), news=news)


def check_not_struck(party: Party, who: Identity, text: str) -> None:
    """Refuse a text that this person has had struck already, or a struck card, whose writer is unknown."""
    for it in party.struck:
        writer = it.writer
        theirs = writer and (writer.device == who.device or writer.user == who.user > 0)
        if (theirs or it.typed.kind == CARD) and names.key(it.typed.text) == names.key(text):
            raise MoveRefused(gettext_noop("The host has struck that already. Write something else."))
