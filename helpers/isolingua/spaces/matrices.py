"""Checks on arrays of word vectors, made before they go to `methods/`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from isolingua.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def as_matrix(x: "ArrayLike", width: int | None = None) -> np.ndarray:
    """Convert to a two-dimensional array of numbers, keeping their type."""
    try:
        matrix = np.asarray(x)
    except (ValueError, TypeError, RuntimeError) as error:  # ragged rows; a tensor on a GPU
        raise InputError(f"expected numbers with one row a word: {error}") from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiu":
        found = f"{matrix.dtype} of shape {matrix.shape}" if matrix.ndim else type(x).__name__
        raise InputError(f"expected numbers with one row a word, not {found}")
    if width is not None and matrix.shape[1] != width:
        raise InputError(f"expected vectors of width {width}, not {matrix.shape[1]}")
    return matrix


def as_finite_rows(x: "ArrayLike", width: int | None = None) -> np.ndarray:
    """Convert to a matrix that is finite and not empty: float32 if it came so, else float64."""
    rows = as_matrix(x, width)
    if not rows.size:
        raise InputError(f"expected numbers with one row a word, not the shape {rows.shape}")
    faulty = np.flatnonzero(~np.isfinite(rows).all(axis=1))
    if len(faulty):
        raise InputError(f"the vector of row {faulty[0]} is not finite")
    if rows.dtype == np.float32:
        return rows
    return rows.astype(float, copy=False)


def as_nonzero_rows(x: "ArrayLike") -> np.ndarray:
    """Convert to a finite matrix whose rows can all be scaled to unit norm."""
    rows = as_finite_rows(x)
    require_nonzero(rows)
    return rows


def require_nonzero(x: np.ndarray, words: Sequence[str] | None = None) -> None:
    """Refuse a row that is zero or NaN, naming it by its word if `words` are given."""
    norms = np.linalg.norm(x, axis=1)
    has_direction = np.isfinite(norms) & (norms > 0)
    faulty = np.flatnonzero(~has_direction)
    if len(faulty):
        name = f"row {faulty[0]}" if words is None else repr(words[faulty[0]])
        raise InputError(f"the vector of {name} is zero or NaN, so it has no direction")
