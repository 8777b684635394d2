"""The disk cache that every slow stage goes through.

An entry is named by a digest of everything that decides its content: the inputs themselves, the
model revision, the settings and the version of the stage. So nothing ever needs invalidating.
"""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from isolingua.io.store import Arrays, read_arrays, write_arrays


def cache_dir() -> Path:
    if chosen := os.environ.get("ISOLINGUA_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "isolingua"


def digest(*parts: Any) -> str:
    """A key for any nesting of JSON values and NumPy arrays."""

    def describe(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ndarray):
            content = hashlib.sha256(value.tobytes()).hexdigest()
            return {"array": [value.dtype.str, value.shape, content]}
        raise TypeError(f"cannot key the cache on a {type(value).__name__}")

    text = json.dumps(parts, sort_keys=True, default=describe)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def locked(path: Path) -> FileLock:
    """A lock on one entry, so that a second run waits for it and does not repeat the work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(f".{path.name}.lock"))


def cached(stage: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The stored arrays for this key. A missing or damaged entry is computed and stored."""
    path = cache_dir() / stage / f"{key}.npz"
    with locked(path):
        with suppress(FileNotFoundError, ValueError):
            return read_arrays(path)
        arrays = compute()
        try:
            write_arrays(path, arrays)
        except OSError as error:
            raise OSError(
                error.errno,
                f"cannot write to the cache in {cache_dir()}: {error.strerror}. Finished work is "
                "kept; free some space or set ISOLINGUA_CACHE, then run again",
            ) from None
        return arrays
