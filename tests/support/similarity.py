"""The sentence model in tests: the real one where it has been downloaded, or stored results without it."""

from pathlib import Path

import pytest

from decks.models.similarity import SimilarPair
from decks.pack import Side
from decks.similarity import model_files, pairs

# Where `parlour model --data .venv/test-data` puts it.
MODEL = Path(__file__).resolve().parents[2] / ".venv" / "test-data" / "models" / "Xenova--all-MiniLM-L6-v2"


def stored_match(settings, folder, text, other, score=0.99):
    """Store that two wordings mean the same, as the worker would. The model's files are empty, and are never loaded."""
    for name in ("tokenizer.json", "model.onnx"):
        (folder / name).touch()
    settings.PARLOUR_MODEL = str(folder)
    first, second = pairs.ordered(Side(text).key, Side(other).key)
    SimilarPair.objects.create(model=model_files.installed().fingerprint, first=first, second=second, score=score)


def real_model():
    """Returns the default model's folder. Without it, it skips the test."""
    if not (MODEL / "tokenizer.json").exists() or not model_files.has_libraries():
        pytest.skip("the model is missing: parlour model --data .venv/test-data")
    return str(MODEL)
