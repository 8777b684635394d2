"""The error and the warning that isolingua raises about its input."""

import inspect
import warnings
from pathlib import Path

_PACKAGE = str(Path(__file__).parent)
OUT_OF_MEMORY = "out of memory; use less text or a smaller model, or allow more memory (ulimit -v)"


class InputError(ValueError):
    """A file, model or setting cannot be used. The message says where and why."""


class InputWarning(UserWarning):
    """The work went on, but the result may not be what was meant."""


def warn(message: str) -> None:
    """Give an `InputWarning` that points at the caller's own line, outside this package."""
    frame = inspect.currentframe()
    depth = 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
        depth += 1
    warnings.warn(message, InputWarning, stacklevel=depth)
