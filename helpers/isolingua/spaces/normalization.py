"""Iterative normalization of a user's vectors: `methods/normalization.py`, with input checks."""

from typing import TYPE_CHECKING

import numpy as np

from isolingua.errors import InputError
from isolingua.methods import normalization
from isolingua.spaces.matrices import as_nonzero_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def iterative_normalize(x: "ArrayLike", iterations: int = 5) -> np.ndarray:
    """Alternately scale rows to unit norm and centre them (Zhang et al. 2019).

    Args:
        x: One row for each word.
        iterations: The number of rounds. With 0, the rows are only scaled.

    Returns:
        Rows of unit norm, whose mean is nearly zero.

    Example:
        >>> il.iterative_normalize([[4, 3], [4, -3]]).tolist()
        [[0.0, 1.0], [0.0, -1.0]]
    """
    rows, _ = _run_rounds(x, iterations)
    return rows


def means_per_round(x: "ArrayLike", iterations: int) -> np.ndarray:
    """Return the mean that each round of normalizing `x` subtracts."""
    _, means = _run_rounds(x, iterations)
    return means


def normalize(x: "ArrayLike", means: np.ndarray) -> np.ndarray:
    """Normalize rows with the `means_per_round` of their space."""
    return normalization.apply_normalization(as_nonzero_rows(x), means)


def _run_rounds(x: "ArrayLike", iterations: int) -> tuple[np.ndarray, np.ndarray]:
    """Check the input, and return the normalized rows and the mean of each round."""
    if not isinstance(iterations, int | np.integer) or iterations < 0:
        raise InputError(f"iterations must be a whole number from 0, not {iterations!r}")
    with np.errstate(invalid="ignore"):  # a row that equals the mean gives 0 / 0
        rows, means = normalization.iterative_normalize(as_nonzero_rows(x), iterations)
    if np.isnan(rows).any():
        raise InputError("the vectors all point the same way, so they cannot be centred")
    return rows, means
