"""Adds to each operation in the OpenAPI document what its base view does: the scope, and the `Idempotency-Key`."""

from typing import Any

from drf_spectacular import openapi

ERROR = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "schema": {"type": "string", "minLength": 1, "maxLength": 255},
    "description": "Sent again within a day, the same request with the same key only gets its first reply again.",
}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        responses = operation["responses"]
        if scope := getattr(self.view, "scope", None):
            operation["security"] = [{"token": [scope.value]} if way else way for way in operation["security"]]
            operation["description"] += f" Its scope is `{scope}`."
            responses.setdefault("403", {"content": ERROR, "description": "The token lacks this scope."})
        if self.method == "POST":
            operation.setdefault("parameters", []).append(IDEMPOTENCY_KEY)
            responses["422"] = {"content": ERROR, "description": "The key was used for a different request."}
        return operation
