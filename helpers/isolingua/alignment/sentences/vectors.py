"""Sentence vectors from a multilingual encoder, for the `neural` method."""

from pathlib import Path

import numpy as np

from isolingua.compute.cache import cached, digest
from isolingua.compute.progress import progress
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.errors import InputError
from isolingua.io.store import Arrays
from isolingua.text.words import Tokens

STAGE_VERSION = 1
LONGEST = 128  # pieces, the length that sentence encoders are trained on
SENTENCES_AT_ONCE = 512  # each such block is cached
PRIOR_SENTENCES = 5  # the mean of a few sentences is mostly their own content, so less is removed


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def _encode(encoder: TransformerEncoder, sentences: list[list[str]]) -> np.ndarray:
    """Sum the vectors of each sentence's pieces, through the cache."""

    def compute() -> Arrays:
        sums = [pieces.vectors.sum(axis=0) for pieces in encoder.encode_pieces(sentences)]
        return {"vectors": _unit(np.array(sums)).astype(np.float16)}

    key = digest(STAGE_VERSION, encoder.key, encoder.spec.precision, sentences)
    return cached("sentences", key, compute)["vectors"]


def centred_vectors(tokens: Tokens, model: str | Path, device: str) -> np.ndarray:
    """Give each sentence a unit vector from the top layer, less the mean of its side."""
    encoder = load_encoder(model, [-1], LONGEST, device)
    if not isinstance(encoder, TransformerEncoder):
        raise InputError(f"{model}: is not a multilingual Hugging Face encoder")
    blocks = []
    for first in progress("encoding", range(0, len(tokens), SENTENCES_AT_ONCE), unit=" blocks"):
        numbers = range(first, min(first + SENTENCES_AT_ONCE, len(tokens)))
        blocks.append(_encode(encoder, [tokens[number] for number in numbers]))
    vectors = np.concatenate(blocks, dtype=np.float32)
    vectors -= vectors.sum(axis=0) / (len(vectors) + PRIOR_SENTENCES)
    return _unit(vectors)
