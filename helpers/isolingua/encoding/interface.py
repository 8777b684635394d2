"""What every encoder offers: one vector for each word of a sentence."""

from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from isolingua.errors import InputError


class Spec(NamedTuple):
    """All that it takes to load an encoder, here or on a worker."""

    model: str
    layers: tuple[int, ...] | None = None
    max_length: int = 150
    device: str = "auto"


@runtime_checkable
class Encoder(Protocol):
    """What `load_encoder` returns."""

    spec: Spec
    name: str  # loads this very model again
    key: str  # changes with anything that changes the vectors
    width: int
    special_pieces: int  # added to every sentence
    max_pieces: int  # left for its words

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """How many pieces each word takes, and whether any of them is a known piece."""

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each sentence, a unit row a word, up to the cut; zeros for a word with no piece."""


def layer_numbers(layers: Sequence[int], depth: int, model: str | Path) -> list[int]:
    """Layers counted from 0, the embeddings, to `depth`. Negative ones count from the top."""
    if not all(isinstance(layer, Real) and float(layer).is_integer() for layer in layers):
        raise InputError(f"`layers` must be whole numbers, not {list(layers)}")
    if not len(layers) or not all(-depth - 1 <= layer <= depth for layer in layers):
        raise InputError(f"{model} has layers 0 to {depth}, so `layers` cannot be {list(layers)}")
    return sorted({int(layer) % (depth + 1) for layer in layers})
