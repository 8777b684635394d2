"""Iterative normalization (Zhang et al. 2019): scale to unit length, centre, and repeat."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from isolingua.errors import InputError


def as_rows(x: Any) -> np.ndarray:
    x = np.asarray(x)
    if x.ndim != 2 or not x.size or x.dtype.kind not in "fiu":
        raise InputError(f"expected numbers with one row a word, not {x.dtype} of shape {x.shape}")
    if len(faulty := np.flatnonzero(~np.isfinite(x).all(axis=1))):
        raise InputError(f"the vector of row {faulty[0]} is not finite")
    return x if x.dtype == np.float32 else x.astype(float, copy=False)


def require_directions(x: np.ndarray, words: Sequence[str] | None = None) -> np.ndarray:
    """The lengths of the rows, none of which may be zero or NaN."""
    lengths = np.linalg.norm(x, axis=1, keepdims=True)
    if len(faulty := np.flatnonzero(~(np.isfinite(lengths) & (lengths > 0)))):
        name = f"row {faulty[0]}" if words is None else repr(words[faulty[0]])
        raise InputError(f"the vector of {name} is zero or NaN, so it has no direction")
    return lengths


def unit(x: Any) -> np.ndarray:
    x = as_rows(x)
    return x / require_directions(x)


def round_means(x: np.ndarray, iterations: int) -> np.ndarray:
    """The mean that each round takes away. They let a new vector follow the same path."""
    if not isinstance(iterations, int | np.integer) or iterations < 0:
        raise InputError(f"iterations must be a whole number from 0, not {iterations!r}")
    x = unit(x)
    means = np.empty((iterations, x.shape[1]), x.dtype)
    for mean in means:
        mean[:] = x.mean(axis=0, dtype=float)
        if not (x - mean).any(axis=1).all():
            raise InputError("the vectors all point the same way, so they cannot be centred")
        x = unit(x - mean)
    return means


def normalize(x: np.ndarray, means: np.ndarray) -> np.ndarray:
    x = unit(x)
    for mean in means:
        x = unit(x - mean)
    return x


def iterative_normalize(x: Any, iterations: int = 5) -> np.ndarray:
    """Rows of unit length whose mean is nearly zero. With 0 iterations they are only scaled."""
    return normalize(x, round_means(x, iterations))
