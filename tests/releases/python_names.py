"""Lists the Python names that a release promises to scripts. Run it once for each release, from that release's source:

python tests/releases/python_names.py > tests/releases/VERSION/python_names.txt

A line is a module, or a module and one of its functions, classes or methods with its parameters.
"""

import inspect
import os
import sys
from enum import Enum
from importlib import import_module
from pathlib import Path

APPS = ("accounts", "config", "decks", "play")
PUBLIC_MODULES = {
    "config": "asgi cli settings",
    "accounts": "models users tokens notices invitations suspension adult",
    "decks": "pack models errors access publishing starter drafts.authoring drafts.card_edits formats.reading "
    "formats.writers transfer.importing transfer.exporting collaboration.copying collaboration.coauthors "
    "collaboration.suggestions library.search library.favourites moderation.decisions moderation.review "
    "moderation.reporting moderation.rulings moderation.appeals",
    "play": "models rooms.lifecycle rooms.lookup rooms.gateway rooms.cleanup rooms.groups results.recaps "
    "results.history rules.games rules.head rules.numbers",
}


def parameters(value):
    """Returns a signature as `a, b=, *, c`, where `=` marks a default. Empty if the constructor is not ours."""
    if inspect.isclass(value):
        is_record = hasattr(value, "_fields") or hasattr(value, "__dataclass_fields__")
        ours = getattr(value.__init__, "__module__", "").startswith(APPS)
        if issubclass(value, Enum) or not (is_record or ours):
            return ""
    signature = inspect.signature(value)
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(bare))[1:-1].replace("=Ellipsis", "=")


def names_in(module):
    for name, value in sorted(vars(module).items()):
        if name.startswith("_") or not callable(value):
            continue
        home = getattr(value, "__module__", "")
        is_own = home == module.__name__ or (hasattr(module, "__path__") and home.startswith(f"{module.__name__}."))
        if is_own and (inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value))):
            yield name, value
            for method_name, method in vars(value).items() if inspect.isclass(value) else ():
                if inspect.isfunction(method) and method.__module__ == home and not method_name.startswith("_"):
                    yield f"{name}.{method_name}", method


def main():
    import django

    sys.path.insert(0, "")
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    for app in APPS:
        for file in sorted(Path(app).rglob("*.py")):
            if file.name != "__main__.py":
                print(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
        for path in PUBLIC_MODULES[app].split():
            for name, value in names_in(import_module(f"{app}.{path}")):
                print(f"{app}.{path}:{name}({parameters(value)})")


if __name__ == "__main__":
    main()
