"""Keeps the Python names of earlier releases working, each with a `DeprecationWarning`.

Every app imports this package, which adds an import hook that answers from the table in `old_names.py`.
"""

import pkgutil
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from parlour_compat.old_names import MODULES, NAMES


def warn(old: str, new: str) -> None:
    warnings.warn(f"{old} is an old name in Parlour. Use {new}.", DeprecationWarning, stacklevel=3)


def get_old_name(module: str, name: str) -> object:
    """A module's `__getattr__`: finds what the name is called today."""
    if new := NAMES.get(module, {}).get(name):
        warn(f"{module}.{name}", new.replace(":", "."))
        return pkgutil.resolve_name(new)
    if module in MODULES and name == "__all__":  # for `import *`
        names = [*vars(import_module(MODULES[module])), *NAMES.get(module, {})]
        return [name for name in names if not name.startswith("_")]
    if module in MODULES and not name.startswith("__"):
        return getattr(import_module(MODULES[module]), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class MovedModuleLoader(Loader):
    """Makes an empty module that forwards to the one at the new path."""

    def exec_module(self, module: ModuleType) -> None:
        warn(module.__name__, MODULES[module.__name__])
        vars(module)["__getattr__"] = partial(get_old_name, module.__name__)


class RenamedNamesLoader(SourceFileLoader):
    """Loads a module as usual, and adds its old names. A `__getattr__` in its source would hide typos from mypy."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(get_old_name, module.__name__)
        super().exec_module(module)


class OldNamesFinder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in MODULES:
            has_children = any(other.startswith(f"{name}.") for other in MODULES)
            return ModuleSpec(name, MovedModuleLoader(), is_package=has_children)
        if name in NAMES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = RenamedNamesLoader(name, spec.origin)
            return spec
        return None


sys.meta_path.insert(0, OldNamesFinder())
