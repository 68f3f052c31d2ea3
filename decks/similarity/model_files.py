"""Where the sentence model is, and which languages it reads. Nothing here loads it."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings

from decks.cards.tokenizer import base_language

LIBRARIES = ("onnxruntime", "tokenizers", "numpy")
TOKENIZER = "tokenizer.json"
# In order of preference: quantized weights are a quarter of the size, and quicker.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx")
# An English vocabulary takes one or two megabytes, and a multilingual one nine or more.
MULTILINGUAL_TOKENIZER_BYTES = 4 << 20
FINGERPRINT_BYTES = 4 << 20


@dataclass(frozen=True, slots=True)
class Model:
    weights: Path
    tokenizer: Path
    fingerprint: str  # stored with each result, so that two models' vectors are never compared
    languages: tuple[str, ...]  # empty for any

    def reads(self, language: str) -> bool:
        return not self.languages or base_language(language) in self.languages


def is_off() -> bool:
    return settings.PARLOUR_MODEL.lower() == "off"


def names_a_folder() -> bool:
    name = settings.PARLOUR_MODEL
    return name.startswith((".", "~")) or Path(name).is_absolute() or Path(name).is_dir()


def folder() -> Path:
    """The folder that `PARLOUR_MODEL` names, or the one to which `parlour model` downloads it."""
    if names_a_folder():
        return Path(settings.PARLOUR_MODEL).expanduser()
    return Path(settings.PARLOUR_DATA) / "models" / settings.PARLOUR_MODEL.replace("/", "--")


def has_libraries() -> bool:
    return all(find_spec(name) for name in LIBRARIES)


def installed() -> Model | None:
    """Return the model, if it can be used. It looks each time, so a running server notices one that arrives."""
    if is_off() or not (tokenizer := folder() / TOKENIZER).is_file():
        return None
    candidates = (tokenizer.parent / place for name in WEIGHTS for place in (name, Path(name).name))
    if not (weights := next(filter(Path.is_file, candidates), None)) or not has_libraries():
        return None
    guessed = () if tokenizer.stat().st_size > MULTILINGUAL_TOKENIZER_BYTES else ("en",)
    languages = tuple(settings.PARLOUR_MODEL_LANGUAGES) or guessed
    return Model(weights, tokenizer, fingerprint(weights, weights.stat().st_mtime_ns), languages)


def for_language(language: str) -> Model | None:
    model = installed()
    return model if model and model.reads(language) else None


@lru_cache(maxsize=4)
def fingerprint(weights: Path, modified: int) -> str:
    """A hash of the weights' size and first megabytes, which is the same wherever they are copied to."""
    with weights.open("rb") as file:
        return hashlib.blake2b(b"%d" % weights.stat().st_size + file.read(FINGERPRINT_BYTES), digest_size=8).hexdigest()
