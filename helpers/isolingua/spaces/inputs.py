"""Checks of what an annotation cannot say: the items of a list, the shape of an array."""

import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from isolingua.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def as_strings(name: str, values: Iterable[str]) -> list[str]:
    """The values as a list. A lone string is refused, as it would be read letter by letter."""
    if isinstance(values, str):
        raise InputError(f"`{name}` must be a list of strings, not one: {reprlib.repr(values)}")
    strings = list(values)
    for value in strings:
        if not isinstance(value, str):
            found = f"{type(value).__name__} {reprlib.repr(value)}"
            raise InputError(f"`{name}` must hold only strings, not {found}")
    return strings


def as_matrix(x: "ArrayLike", width: int | None = None) -> np.ndarray:
    """An array of numbers with two axes, in the precision that it came in."""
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


def require_at_least(name: str, value: float | None, least: int) -> None:
    """Refuse a number that is too small, infinite or NaN. None stands for a default."""
    if value is not None and not least <= value < np.inf:
        raise InputError(f"{name} must be {least} or more, not {value}")


def require_device(device: object) -> None:
    """A name, a GPU's number or a `torch.device`, which is known here without loading torch."""
    if not isinstance(device, str | int | None) and type(device).__name__ != "device":
        raise InputError(f"`device` must be a name such as 'cpu', not {type(device).__name__}")


def require_scheduler(scheduler: object) -> None:
    if not isinstance(scheduler, str | None) and not hasattr(scheduler, "submit"):
        found = type(scheduler).__name__
        raise InputError(f"`scheduler` must be a Dask client or an address, not {found}")
