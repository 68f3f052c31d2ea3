"""A model instance as plain data, which can be cached, and back again."""

from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import ForeignKey, Model

M = TypeVar("M", bound=Model)


class Row(NamedTuple):
    columns: dict[str, Any]
    related: dict[str, Any]  # a `Row` for each foreign key that was loaded with `select_related`


def from_instance(instance: Model) -> Row:
    fields = instance._meta.concrete_fields
    loaded = [field.name for field in fields if isinstance(field, ForeignKey) and field.is_cached(instance)]
    return Row(
        {field.attname: getattr(instance, field.attname) for field in fields},
        {name: from_instance(other) for name in loaded if (other := getattr(instance, name))},
    )


def to_instance(model: type[M], row: Row) -> M:
    instance = model.from_db(DEFAULT_DB_ALIAS, list(row.columns), list(row.columns.values()))
    for field in model._meta.concrete_fields:
        if isinstance(field, ForeignKey) and field.name in row.related:
            field.set_cached_value(instance, to_instance(field.remote_field.model, row.related[field.name]))
    return instance
