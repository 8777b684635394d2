"""What every encoder offers: one vector for each word of a sentence."""

from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from isolingua.arguments import as_strings, require_type
from isolingua.errors import InputError

MAX_LENGTH = 150  # pieces of a sentence, as in the paper


class EncoderSpec(NamedTuple):
    """The arguments of `load_encoder`, and the precision, from which a worker loads its own."""

    model: str
    layers: tuple[int, ...] | None = None
    max_length: int = MAX_LENGTH
    device: str = "auto"
    precision: str = "float32"  # or bfloat16


@runtime_checkable
class Encoder(Protocol):
    """A model that gives each word of a sentence a vector. `load_encoder` makes one.

    Attributes:
        spec: The arguments with which it was loaded, and its `precision`: `float32` or `bfloat16`.
        name: A name that loads this same model again: `name@commit`, or an absolute path.
        key: A digest of all that decides the vectors, up to rounding. It is the same on every
            machine, so the cache adds `spec.precision` to it.
        width: The number of dimensions of a vector.
        special_pieces: The number of pieces, such as [CLS], that are added to every sentence.
        max_pieces: The number of pieces that are left for a sentence's words.
        word_tokenizer: How `in_context` and its like split sentences into words, by default. A
            mapping's encoders have that of its anchors. It is no part of `key`.
        language: The language for that tokenizer, if it takes one.
    """

    spec: EncoderSpec
    name: str
    key: str
    width: int
    special_pieces: int
    max_pieces: int
    word_tokenizer: str
    language: str | None

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Count each word's pieces, and say whether any of them is not the unknown token."""

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Compute the contextual vector of each word. Nothing is cached.

        Args:
            sentences: A list of words for each sentence.

        Returns:
            For each sentence, a float32 array with one row of unit length for each word: the mean
            over its pieces and the chosen layers. Words past `max_pieces` get no row. A word that
            the tokenizer drops gets zeros, or no row if it ends the sentence.
        """


def as_word_lists(sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """Check the argument of `encode`: a sentence that is not split would be read by the letter."""
    require_type("sentences", sentences, Iterable)
    return [as_strings(f"sentences[{index}]", words) for index, words in enumerate(sentences)]


def layer_numbers(layers: Sequence[int], depth: int, model: str | Path) -> list[int]:
    """Check and sort layers, from 0, the embeddings, to `depth`. Negatives count from the top."""
    if not all(isinstance(layer, Real) and float(layer).is_integer() for layer in layers):
        raise InputError(f"`layers` must be whole numbers, not {list(layers)}")
    if not len(layers) or not all(-depth - 1 <= layer <= depth for layer in layers):
        raise InputError(f"{model} has layers 0 to {depth}, so `layers` cannot be {list(layers)}")
    return sorted({int(layer) % (depth + 1) for layer in layers})
