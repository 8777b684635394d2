"""Read the parts of a stored aligner. Compiled code checks no index, so all are checked here.

A fault is a ValueError, which `io.store.loading` reports as damage to the file.
"""

from typing import NamedTuple

import numpy as np

from isolingua.alignment.bitext import Vocabulary, numbered
from isolingua.io.store import Arrays, from_json

LARGEST = 1e12  # above any count, probability or weight, and far from overflow


class PairTable(NamedTuple):
    """A number for some pairs of words, by rows.

    Row `r` has the numbers `values[starts[r]:starts[r + 1]]`, in the same part of `columns`.
    """

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    def arrays(self, name: str) -> Arrays:
        return {f"{name}_{part}": array for part, array in self._asdict().items()}


def read_array(
    arrays: Arrays,
    name: str,
    dtype: type,
    shape: tuple[int, ...],
    lowest: float = 0,
    highest: float = LARGEST,
) -> np.ndarray:
    array = np.asarray(arrays[name])
    if array.shape != shape or not np.can_cast(array.dtype, dtype, "equiv"):
        raise ValueError(f"{name} must be {np.dtype(dtype)} of shape {shape}")
    if array.size and not lowest <= array.min() <= array.max() <= highest:
        raise ValueError(f"{name} must lie between {lowest:g} and {highest:g}")
    return np.asarray(array, dtype, order="C")


def read_words(arrays: Arrays, name: str) -> Vocabulary:
    words = from_json(arrays[name])
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise ValueError(f"{name} must be a list of words")
    vocabulary = numbered(words)
    if len(vocabulary) < len(words):
        raise ValueError(f"{name} repeats a word")
    return vocabulary


def read_table(arrays: Arrays, name: str, rows: int, columns: int, dtype: type) -> PairTable:
    starts = read_array(arrays, f"{name}_starts", np.int64, (rows + 1,))
    if starts[0] != 0 or (np.diff(starts) < 0).any():
        raise ValueError(f"{name}_starts must rise from 0")
    shape = (int(starts[-1]),)
    return PairTable(
        starts,
        read_array(arrays, f"{name}_columns", np.int32, shape, highest=columns - 1),
        read_array(arrays, f"{name}_values", dtype, shape),
    )
