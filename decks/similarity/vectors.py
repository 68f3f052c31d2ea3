"""Running the sentence model, and comparing its vectors. Only jobs import this, so the server never loads it."""

from collections.abc import Iterator, Sequence

import numpy as np
import onnxruntime
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from decks.similarity.model_files import Model

UNKNOWN_TOKENS = {"[UNK]", "<unk>"}
NOT_LATIN = regex.compile(r"[\p{Letter}--\p{Latin}]", regex.V1)

Matrix = NDArray[np.float32]


class Encoder:
    def __init__(self, model: Model) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for games
        self.session = onnxruntime.InferenceSession(str(model.weights), options, providers=["CPUExecutionProvider"])
        self.inputs = [each.name for each in self.session.get_inputs()]
        tokenizer = Tokenizer.from_file(str(model.tokenizer))
        tokenizer.padding = None
        self.tokenizer = tokenizer.compile()
        self.unknown = {self.tokenizer.token_to_id(token) for token in UNKNOWN_TOKENS}
        self.only_english = model.languages == ("en",)

    def encode(self, text: str) -> bytes:
        """Return the mean of the tokens' vectors as signed bytes, or nothing if the model cannot read the text.

        Texts go one at a time, because a quantized model's result depends on the rest of the batch.
        """
        encoded = self.tokenizer.encode(text)
        # Two questions that differ only where the model cannot read them would seem the same.
        if self.unknown.intersection(encoded.ids) or (self.only_english and NOT_LATIN.search(text)):
            return b""
        given = {"input_ids": encoded.ids, "attention_mask": encoded.attention_mask, "token_type_ids": encoded.type_ids}
        tokens = self.session.run(None, {name: np.array([given[name]], np.int64) for name in self.inputs})[0][0]
        mean = tokens.mean(axis=0)
        vector: bytes = np.round(mean * 127 / np.abs(mean).max()).astype(np.int8).tobytes()
        return vector


def unit_rows(vectors: Sequence[bytes]) -> Matrix:
    rows = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1).astype(np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows


def closest(ours: Matrix, theirs: Matrix, *, at_least: float, most: int) -> Iterator[tuple[int, int, float]]:
    """Yield `(our row, their row, cosine)` for the `most` closest of their rows to each of ours."""
    for row, scores in enumerate(ours @ theirs.T):
        near = np.flatnonzero(scores >= at_least)
        for other in near[np.argsort(-scores[near])[:most]]:
            yield row, int(other), float(scores[other])
