"""A query condition on JSON lists, since Django's `contains` does not work on SQLite."""

import json
from collections.abc import Iterable
from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.sql.compiler import SQLCompiler


class HasAny(models.Func):
    """True where the named JSON list of texts holds any of `texts`."""

    output_field = models.BooleanField()

    def __init__(self, column: str, texts: Iterable[str]) -> None:
        super().__init__(models.F(column))
        self.texts = list(texts)

    def as_sqlite(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **extra: Any) -> Any:
        column, params = compiler.compile(self.source_expressions[0])
        sql = f"EXISTS (SELECT 1 FROM json_each({column}) WHERE value IN (SELECT value FROM json_each(%s)))"
        return sql, (*params, json.dumps(self.texts))

    def as_postgresql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **extra: Any) -> Any:
        column, params = compiler.compile(self.source_expressions[0])
        return f"({column} ?| %s::text[])", (*params, self.texts)
