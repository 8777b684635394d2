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
    """Return `ISOLINGUA_CACHE` if it is set, else `isolingua` in the user's cache folder."""
    chosen = os.environ.get("ISOLINGUA_CACHE")
    if chosen:
        return Path(chosen).expanduser().absolute()
    all_caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(all_caches) / "isolingua"


def digest(*parts: object) -> str:
    """Hash any nesting of JSON values and NumPy arrays into a cache key."""

    def encode_numpy(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, np.ndarray):
            content = hashlib.sha256(value.tobytes()).hexdigest()
            return {"array": [value.dtype.str, value.shape, content]}
        raise TypeError(f"cannot key the cache on a {type(value).__name__}")

    text = json.dumps(parts, sort_keys=True, default=encode_numpy)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class CacheError(OSError):
    """The cache cannot be written: the disk is full, or the folder is read-only."""


@contextmanager
def explain_write_errors(*library_errors: type[Exception]) -> Iterator[None]:
    """Turn an `OSError`, or a library's own error for a failed write, into a `CacheError`."""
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
def lock_entry(path: Path) -> Iterator[None]:
    """Lock a cache entry, so that a second run waits for it and does not repeat the work."""
    with ExitStack() as stack:
        with explain_write_errors():
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_name(f".{path.name}.lock")))
        yield


def _read_entry(path: Path) -> Arrays | None:
    """Read a cache entry; return None if it is missing or damaged."""
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        return read_arrays(path)
    return None


def cached(stage: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """Return the arrays stored under this key. If they are missing or damaged, compute them."""
    path = cache_dir() / stage / f"{key}.npz"
    arrays = _read_entry(path)  # writes are atomic, so reading needs no lock and no right to write
    if arrays is not None:
        return arrays
    with lock_entry(path):
        arrays = _read_entry(path)  # another run may have computed it while we waited
        if arrays is None:
            arrays = compute()
            with explain_write_errors():
                write_arrays(path, arrays)
    return arrays
