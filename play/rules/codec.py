"""States and events as JSON. Fields go by name, so a later release may add one that has a default."""

import json
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from importlib import import_module
from typing import Any

PREFIX = "play.rules."


def dumps(value: object) -> str:
    return ENCODER.encode(plain(value))


def loads(text: str) -> Any:
    return frozen(json.loads(text))


def plain(value: Any) -> Any:
    kind: Any = type(value)
    if kind is tuple:
        return [item if type(item) in SCALARS else plain(item) for item in value]
    if kind in SCALARS:
        return value
    tag, names = layout(kind)
    record = {"": tag}
    for name, default in names:
        item = getattr(value, name)
        # An empty default is left out, since no release will change what it means.
        if item or item != default:
            record[name] = item if type(item) in SCALARS else plain(item)
    return record


def frozen(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(frozen, value))
    if isinstance(value, dict):
        module, _, name = value.pop("").rpartition(".")
        return getattr(import_module(PREFIX + module), name)(**{key: frozen(item) for key, item in value.items()})
    return value


@cache
def layout(kind: Any) -> tuple[str, tuple[tuple[str, object], ...]]:
    tag = f"{kind.__module__.removeprefix(PREFIX)}.{kind.__name__}"
    if is_dataclass(kind):
        return tag, tuple((field.name, field.default) for field in fields(kind))
    return tag, tuple((name, kind._field_defaults.get(name, MISSING)) for name in kind._fields)


SCALARS = frozenset({str, int, bool, type(None)})
ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
