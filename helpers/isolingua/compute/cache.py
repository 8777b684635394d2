"""The disk cache that every slow stage goes through.

An entry is named by a digest of everything that decides its content: the inputs themselves, the
model revision, the settings and the version of the stage. So nothing ever needs invalidating.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from isolingua.io.store import Arrays, read_arrays, write_arrays


def cache_dir() -> Path:
    chosen = os.environ.get("ISOLINGUA_CACHE")
    if chosen:
        return Path(chosen).expanduser().absolute()
    all_caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(all_caches) / "isolingua"


def digest(*parts: object) -> str:
    """A key for any nesting of JSON values and NumPy arrays."""

    def describe(value: object) -> object:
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


class CacheError(OSError):
    """The cache cannot be written: the disk is full, or the folder is read-only."""


@contextmanager
def writing(*library_errors: type[Exception]) -> Iterator[None]:
    """Explain a failed write. Some libraries report one as an error of their own."""
    errors: tuple[type[Exception], ...] = (OSError, *library_errors)
    try:
        yield
    except errors as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise CacheError(
            f"cannot write to the cache in {cache_dir()}: {cause}. Finished work is kept; free "
            "some space, or set ISOLINGUA_CACHE to a folder that you can write to, and run again"
        ) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """A lock on one entry, so that a second run waits for it and does not repeat the work."""
    with ExitStack() as stack:
        with writing():
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_name(f".{path.name}.lock")))
        yield


def _stored(path: Path) -> Arrays | None:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        return read_arrays(path)
    return None


def cached(stage: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The stored arrays for this key. A missing or damaged entry is computed and stored."""
    path = cache_dir() / stage / f"{key}.npz"
    arrays = _stored(path)  # an entry appears whole, so reading needs no lock and no right to write
    if arrays is not None:
        return arrays
    with locked(path):
        arrays = _stored(path)
        if arrays is None:
            arrays = compute()
            with writing():
                write_arrays(path, arrays)
    return arrays
