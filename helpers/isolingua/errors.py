"""The error and the warning that isolingua raises about its input."""

import inspect
import re
import warnings
from pathlib import Path

_PACKAGE = str(Path(__file__).parent)
OUT_OF_MEMORY = "out of memory; use less text or a smaller model, or allow more memory (ulimit -v)"
# How Python, the system's loader, threads and torch say that they could get no memory.
_NO_MEMORY = re.compile(
    r"MemoryError|(cannot|can't) allocate memory|failed to map segment|can't start new thread",
    re.IGNORECASE,
)


class InputError(ValueError):
    """A file, model or setting cannot be used. The message says where and why."""


class MissingPackageError(InputError):
    """An optional package is not installed. The message says how to get it."""


class InputWarning(UserWarning):
    """The work went on, but the result may not be what was meant."""


def is_out_of_memory(kind: str, message: str) -> bool:
    """Tell from an error's class name and message whether memory has run out."""
    return bool(_NO_MEMORY.search(f"{kind} {message}"))


def warn(message: str) -> None:
    """Give an `InputWarning` that points at the caller's own line, outside this package."""
    frame = inspect.currentframe()
    depth = 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
        depth += 1
    warnings.warn(message, InputWarning, stacklevel=depth)
