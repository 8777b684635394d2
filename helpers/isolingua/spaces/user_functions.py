"""Call a user's own fit or transformation, check its result, and name it for the signature.

Only a function's results are kept, never the function, so they can be stored without pickle.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from isolingua.compute.cache import digest
from isolingua.errors import InputError
from isolingua.spaces.matrices import as_matrix, require_nonzero

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

FitFunction = Callable[[np.ndarray, np.ndarray], "ArrayLike"]
Transformation = Callable[[np.ndarray], "ArrayLike"]


def call_fit(function: FitFunction, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the matrix that the function fits to the pairs, in float32."""
    shape = (x.shape[1], y.shape[1])
    demand = (
        f"{_name(function)}(x, y) must return one matrix w of shape {shape}, with x @ w close to y"
    )
    matrix = _as_result(function(x.copy(), y.copy()), demand)
    if matrix.shape != shape:
        raise InputError(f"{demand}; it returned the shape {matrix.shape}")
    if not np.isfinite(matrix).all():
        raise InputError(f"{demand}; its matrix holds NaN or infinity")
    if not (x @ matrix).any(axis=1).all():
        raise InputError(f"{demand}; its matrix maps a word to zero")
    return matrix


def call_transformation(
    function: Transformation, rows: np.ndarray, words: Sequence[str], seed: int
) -> np.ndarray:
    """Return the transformed rows, in float32. The function gets them shuffled by `seed`."""
    order = np.random.default_rng(seed).permutation(len(rows))
    demand = f"{_name(function)}(rows) must return a row for each of the {len(rows):,} rows"
    shuffled = _as_result(function(rows[order]), demand)
    if len(shuffled) != len(rows):
        raise InputError(f"{demand}; it returned the shape {shuffled.shape}")
    transformed = shuffled[np.argsort(order)]
    try:
        require_nonzero(transformed, words)
    except InputError as error:
        raise InputError(f"after {_name(function)}(rows), {error}") from None
    return transformed


def function_label(function: Callable[..., object], *results: np.ndarray) -> str:
    """Name a function in a signature, as `my_fit@3f9c01ab`: its name, and a digest of its results.

    The name alone cannot tell two lambdas apart, and the code alone misses the values that it
    reads. Whatever changes a score changes the results.
    """
    return f"{_name(function)}@{digest(*results)[:8]}"


def _name(function: Callable[..., object]) -> str:
    """Return the name of a function, of the one inside a partial, or of an object's class."""
    if isinstance(function, partial):
        return _name(function.func)
    name = getattr(function, "__name__", type(function).__name__)
    return name.strip("<>")  # a web page would take <lambda> for a tag


def _as_result(result: "ArrayLike", demand: str) -> np.ndarray:
    """Copy a function's result into a float32 matrix, or refuse it with what was demanded."""
    try:
        matrix = as_matrix(result)
    except InputError as error:
        found = f"it returned a {type(result).__name__}"
        raise InputError(f"{demand}; {found} ({error})") from None
    with np.errstate(over="ignore"):  # the caller refuses infinity
        return np.array(matrix, np.float32, order="C")
