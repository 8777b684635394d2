"""The vocabularies and sparse tables that aligners learn, and how they are read from a file.

Compiled code checks no index, so the readers check every shape and range. They raise ValueError,
which `io.store.open_stored` reports as damage to the file.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from isolingua.io.store import Arrays, from_json

MAX_VALUE = 1e12  # above any count, probability or weight, and far from overflow

Vocabulary = dict[str, int]  # each word's id


class SparseTable(NamedTuple):
    """A matrix over pairs of words, such as a translation table, in compressed sparse row form.

    Row r has `values[starts[r]:starts[r + 1]]`, at the same slice of `columns`.
    """

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def arrays(self, name: str) -> Arrays:
        """Return the entries that store this table under `name`."""
        return {f"{name}_{part}": array for part, array in self._asdict().items()}


def number_words(words: Iterable[str]) -> Vocabulary:
    """Give the distinct words ids, in order of first occurrence."""
    return {word: number for number, word in enumerate(dict.fromkeys(words))}


def look_up_words(vocabulary: Vocabulary, words: Iterable[str]) -> np.ndarray:
    """Return each word's id. An unknown word gets the size of the vocabulary."""
    unknown = len(vocabulary)
    return np.array([vocabulary.get(word, unknown) for word in words], np.int32)


def read_array(
    arrays: Arrays,
    name: str,
    dtype: type,
    shape: tuple[int, ...],
    lowest: float = 0,
    highest: float = MAX_VALUE,
) -> np.ndarray:
    """Read an array, and check its type, shape and range."""
    array = np.asarray(arrays[name])
    if array.shape != shape or not np.can_cast(array.dtype, dtype, "equiv"):
        raise ValueError(f"{name} must be {np.dtype(dtype)} of shape {shape}")
    if array.size and not lowest <= array.min() <= array.max() <= highest:
        raise ValueError(f"{name} must lie between {lowest:g} and {highest:g}")
    return np.asarray(array, dtype, order="C")


def read_vocabulary(arrays: Arrays, name: str) -> Vocabulary:
    """Read a JSON list of distinct words."""
    words = from_json(arrays[name])
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise ValueError(f"{name} must be a list of words")
    vocabulary = number_words(words)
    if len(vocabulary) < len(words):
        raise ValueError(f"{name} repeats a word")
    return vocabulary


def read_table(arrays: Arrays, name: str, rows: int, columns: int, dtype: type) -> SparseTable:
    """Read a sparse table, and check that its indices fit this many rows and columns."""
    starts = read_array(arrays, f"{name}_starts", np.int64, (rows + 1,))
    if starts[0] != 0 or (np.diff(starts) < 0).any():
        raise ValueError(f"{name}_starts must rise from 0")
    shape = (int(starts[-1]),)
    return SparseTable(
        starts,
        read_array(arrays, f"{name}_columns", np.int32, shape, highest=columns - 1),
        read_array(arrays, f"{name}_values", dtype, shape),
    )
