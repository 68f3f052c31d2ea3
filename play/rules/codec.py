"""States and events as JSON. Fields are stored by name, so a later release may add one that has a default."""

import json
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any

from play.rules import awards, base, match, typed
from play.rules.games import GAMES
from play.rules.room import events, state

# The tag that each class has in stored move logs. A class may be renamed or moved, but its tag never changes.
# Each game adds its own classes, in its `TAGS`.
SHARED_TAGS: dict[str, type] = {
    "awards.Award": awards.Award,
    "base.Face": base.CardFace,
    "base.Move": base.Move,
    "typed.Text": typed.TypedText,
    "base.Shape": base.PoolShape,
    "match.Player": match.Player,
    "match.Match": match.Match,
    "match.Asked": match.AskedQuestion,
    "match.Guess": match.Guess,
    "match.Dummy": match.Dummy,
    "room.state.Who": state.Identity,
    "room.state.Source": state.DeckSource,
    "room.state.Supply": state.CardSupply,
    "room.state.Setup": state.Setup,
    "room.state.Member": state.Member,
    "room.state.Request": state.AdmissionRequest,
    "room.state.News": state.News,
    "room.state.Line": state.ChatMessage,
    "room.state.OwnCard": state.OwnCard,
    "room.state.Struck": state.StruckText,
    "room.state.Held": state.HeldAnswer,
    "room.state.Party": state.Party,
    "room.state.Clock": state.Clock,
    "room.state.Table": state.Table,
    "room.state.Room": state.Room,
    "room.events.Act": events.Act,
    "room.events.Join": events.Join,
    "room.events.ScreenRefused": events.ScreenRefused,
    "room.events.Screen": events.OpenScreen,
    "room.events.Configure": events.Configure,
    "room.events.Stock": events.SetSupply,
    "room.events.Start": events.Start,
    "room.events.Presence": events.Presence,
    "room.events.Lapse": events.ProcessDied,
    "room.events.Resume": events.Outage,
    "room.events.Tick": events.Tick,
    "room.events.Claim": events.ClaimSeat,
    "room.events.Identify": events.LinkAccount,
    "room.events.Expel": events.ExpelAccount,
    "room.events.Regroup": events.SetGroupName,
    "room.events.Hosts": events.SetHosts,
    "room.events.AskSeat": events.AskSeat,
    "room.events.SetAddress": events.SetAddress,
    "room.events.TakeDown": events.TakeDown,
    "room.events.SetAwards": events.SetAwards,
    "room.events.Strike": events.Strike,
    "room.events.Withdraw": events.Withdraw,
}


def dumps(value: object) -> str:
    return ENCODER.encode(to_json(value))


def loads(text: str) -> Any:
    return from_json(json.loads(text))


def to_json(value: Any) -> Any:
    kind: Any = type(value)
    if kind is tuple:
        return [item if type(item) in SCALARS else to_json(item) for item in value]
    if kind in SCALARS:
        return value
    tag, names = tag_and_fields(kind)
    record = {"": tag}
    for name, default in names:
        item = getattr(value, name)
        # An empty default is left out, since no release will change what it means.
        if item or item != default:
            record[name] = item if type(item) in SCALARS else to_json(item)
    return record


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(from_json, value))
    if isinstance(value, dict):
        return class_for(value.pop(""))(**{key: from_json(item) for key, item in value.items()})
    return value


def classes_by_tag() -> dict[str, type]:
    return {tag: kind for rules in GAMES.values() for tag, kind in rules.TAGS.items()} | SHARED_TAGS


@cache
def class_for(tag: str) -> Any:
    return classes_by_tag()[tag]


def tag_for(kind: type) -> str:
    for tag, tagged in classes_by_tag().items():
        if tagged is kind:
            return tag
    raise TypeError(f"{kind.__qualname__} cannot be stored. Add it to its game's TAGS, or to SHARED_TAGS.")


@cache
def tag_and_fields(kind: Any) -> tuple[str, tuple[tuple[str, object], ...]]:
    tag = tag_for(kind)
    if is_dataclass(kind):
        return tag, tuple((field.name, field.default) for field in fields(kind))
    return tag, tuple((name, kind._field_defaults.get(name, MISSING)) for name in kind._fields)


SCALARS = frozenset({str, int, bool, type(None)})
ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
