"""How well repeats are found by meaning and by spelling, on labelled pairs of questions."""

import os
import re
import sys
import tempfile
from pathlib import Path

from rapidfuzz import fuzz

from decks.similarity import contrasts, spelling

PAIRS = Path(__file__).parent / "pairs"
MODEL = Path(sys.prefix) / "test-data" / "models" / "Xenova--all-MiniLM-L6-v2"
NO_MODEL = "This needs the model: parlour model --data .venv/test-data"
MIN_PRECISION, MIN_GAIN = 0.8, 3


def labelled(name: str) -> list[tuple[str, str, bool]]:
    same, different = (PAIRS / f"{name}.txt").read_text().split("[different]")
    return [
        (*line.split(" | "), part is same) for part in (same, different) for line in part.splitlines() if " | " in line
    ]


def cosines(model, pairs) -> list[float]:
    from decks.similarity import vectors

    encoder = vectors.Encoder(model)
    rows = (vectors.unit_rows([encoder.encode(one), encoder.encode(other)]) for one, other, _same in pairs)
    return [float(one @ other) for one, other in rows]


def found_by_meaning(pairs, scores, threshold: float, *, guarded: bool = True) -> list[bool]:
    """The labels of the pairs that are found."""
    return [
        same
        for (one, other, same), score in zip(pairs, scores, strict=True)
        if score >= threshold and not (guarded and contrasts.conflict(contrasts.of(one), contrasts.of(other)))
    ]


def found_by_spelling(pairs) -> list[bool]:
    key, least = spelling.comparison_key, spelling.NEAR_DUPLICATE_PERCENT
    return [same for one, other, same in pairs if fuzz.ratio(key(one), key(other)) >= least]


def without_unseen_opposites(pairs) -> list[tuple[str, str, bool]]:
    """The pairs without those of the listed opposites that occur in no pair for choosing the thresholds."""
    seen = {word for *texts, _same in labelled("tuning") for word in contrasts.WORD.findall(" ".join(texts).lower())}
    unseen = re.compile(rf"\b(?:{'|'.join(contrasts.PLACES.keys() - seen)})\b", re.IGNORECASE)
    return [(unseen.sub("", one), unseen.sub("", other), same) for one, other, same in pairs]


def report(name: str, found: list[bool]) -> None:
    print(f"  {name:28}{sum(found):4} true,{found.count(False):4} false: {sum(found) / max(1, len(found)):.0%}")


def compare() -> bool:
    from decks.similarity import model_files
    from decks.similarity.pairs import LIKELY, SURE

    if not (model := model_files.installed()):
        sys.exit(NO_MODEL)
    pairs = labelled("tuning")
    scores = cosines(model, pairs)
    print(f"{len(pairs)} pairs for choosing the thresholds")
    for percent in range(76, 98, 2):
        report(f"at {percent / 100:.2f}", found_by_meaning(pairs, scores, percent / 100))
    pairs = labelled("held_out")
    scores = cosines(model, pairs)
    print(f"{len(pairs)} held-out pairs, of which {sum(same for *_texts, same in pairs)} are true")
    report("spelling", spelt := found_by_spelling(pairs))
    report(f"the model alone, at {LIKELY}", found_by_meaning(pairs, scores, LIKELY, guarded=False))
    report(f"Tidy up, at {LIKELY}", meant := found_by_meaning(pairs, scores, LIKELY))
    report("with only the opposites seen", found_by_meaning(without_unseen_opposites(pairs), scores, LIKELY))
    report(f"pools, at {SURE}", found_by_meaning(pairs, scores, SURE))
    print(f"The targets are {MIN_PRECISION:.0%} for Tidy up, and {MIN_GAIN} times spelling's true pairs.")
    return sum(meant) >= MIN_PRECISION * len(meant) and sum(meant) >= MIN_GAIN * sum(spelt)


def main() -> bool:
    import django

    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("PARLOUR_MODEL", str(MODEL))
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", PARLOUR_DATA=folder)
        django.setup()
        return compare()
