"""`dataclasses.replace`, in a fifth of the time. A move makes about ten such copies."""

import dataclasses
from typing import TYPE_CHECKING, Any

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # whose arguments mypy checks
else:

    def replace(value: Any, /, **changes: Any) -> Any:
        fields = value.__dict__ | changes
        # Either a name is wrong, or the value has cached a property that would not be true of its copy.
        if len(fields) != len(value.__dataclass_fields__):
            return dataclasses.replace(value, **changes)
        copy = object.__new__(type(value))
        object.__setattr__(copy, "__dict__", fields)
        return copy
