"""Download the model that compares cards by meaning, and say where it is.

PARLOUR_MODEL names it: a model hub's id, a folder, or "off". A running server starts to use it without a restart.
"""

import argparse
import tempfile
from pathlib import Path

from config.cli.data_option import add_data_option
from config.exceptions import CommandError

DATABASE = False
HUB_SECONDS = 10  # so that a network that never answers does not hold up `make run`
WITHOUT = "Until there is a model, cards are compared by spelling."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured

    from decks.similarity import model_files

    try:
        name, folder = settings.PARLOUR_MODEL, model_files.folder()
    except ImproperlyConfigured as error:
        raise CommandError(error) from error
    if model_files.is_off():
        print("PARLOUR_MODEL is off, so cards are compared by spelling.")
        return
    if not model_files.has_libraries():
        raise CommandError(f"The model needs the extra `model`: in a clone, pip install '.[model]'. {WITHOUT}")
    if not model_files.installed() and not model_files.names_a_folder():
        download(name, folder)
    if not (model := model_files.installed()):
        raise CommandError(f"{folder} needs a tokenizer.json and a model.onnx. {WITHOUT}")
    print(f"The model for comparing meanings (languages: {', '.join(model.languages) or 'any'}) is in {folder}")


def download(name: str, folder: Path) -> None:
    """Download the two files. The tokenizer is put in place last, so that no process sees half of a model."""
    import huggingface_hub

    from decks.similarity.model_files import TOKENIZER, WEIGHTS

    try:
        offered = [file.rfilename for file in huggingface_hub.model_info(name, timeout=HUB_SECONDS).siblings or ()]
    except Exception as error:  # the hub's HTTP client, and so its errors, differ between versions
        raise CommandError(f"The model hub did not give {name}: {first_line(error)} {WITHOUT}") from error
    weights = next((path for path in WEIGHTS if path in offered), None)
    if not weights or TOKENIZER not in offered:
        raise CommandError(f"{name} has no {TOKENIZER} or no {WEIGHTS[-1]}. Name a model that is exported to ONNX.")
    print(f"Downloading {name}, for finding cards that mean the same.", flush=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as partial:
            for path in (weights, TOKENIZER):
                fetched = Path(huggingface_hub.hf_hub_download(name, path, local_dir=partial))
                fetched.replace(folder / fetched.name)
    except Exception as error:
        raise CommandError(f"{name} could not be downloaded: {first_line(error)} {WITHOUT}") from error


def first_line(error: Exception) -> str:
    return (str(error).strip().partition("\n")[0] or type(error).__name__).rstrip(".") + "."
