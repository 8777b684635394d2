"""Iterative normalization (Zhang et al. 2019): scale to unit length, centre, and repeat."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from isolingua.errors import InputError
from isolingua.spaces.inputs import as_matrix

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def as_rows(x: "ArrayLike") -> np.ndarray:
    """Finite numbers with one row a word: float32 if they came so, and else float64."""
    rows = as_matrix(x)
    if not rows.size:
        raise InputError(f"expected numbers with one row a word, not the shape {rows.shape}")
    faulty = np.flatnonzero(~np.isfinite(rows).all(axis=1))
    if len(faulty):
        raise InputError(f"the vector of row {faulty[0]} is not finite")
    if rows.dtype == np.float32:
        return rows
    return rows.astype(float, copy=False)


def require_directions(x: np.ndarray, words: Sequence[str] | None = None) -> np.ndarray:
    """The lengths of the rows, none of which may be zero or NaN."""
    lengths = np.linalg.norm(x, axis=1, keepdims=True)
    has_direction = np.isfinite(lengths) & (lengths > 0)
    faulty = np.flatnonzero(~has_direction)
    if len(faulty):
        name = f"row {faulty[0]}" if words is None else repr(words[faulty[0]])
        raise InputError(f"the vector of {name} is zero or NaN, so it has no direction")
    return lengths


def unit(x: "ArrayLike") -> np.ndarray:
    """The rows, scaled to unit length."""
    rows = as_rows(x)
    return rows / require_directions(rows)


def round_means(x: "ArrayLike", iterations: int) -> np.ndarray:
    """The mean that each round takes away. They let a new vector follow the same path."""
    if not isinstance(iterations, int | np.integer) or iterations < 0:
        raise InputError(f"iterations must be a whole number from 0, not {iterations!r}")
    rows = unit(x)
    means = np.empty((iterations, rows.shape[1]), rows.dtype)
    for iteration in range(iterations):
        means[iteration] = rows.mean(axis=0, dtype=float)
        centred = rows - means[iteration]
        if not centred.any(axis=1).all():
            raise InputError("the vectors all point the same way, so they cannot be centred")
        rows = unit(centred)
    return means


def normalize(x: "ArrayLike", means: np.ndarray) -> np.ndarray:
    """Take the rows through the rounds that gave these `means`."""
    rows = unit(x)
    for mean in means:
        rows = unit(rows - mean)
    return rows


def iterative_normalize(x: "ArrayLike", iterations: int = 5) -> np.ndarray:
    """Rows of unit length whose mean is nearly zero. With 0 iterations they are only scaled."""
    return normalize(x, round_means(x, iterations))
