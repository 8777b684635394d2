"""The .npz archives that hold anchors, mappings, aligners and the cache's entries.

They are written atomically and read without pickle. What a user saves also has a `header`, which
gives its kind and format version as JSON.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from isolingua.atomic import replacing
from isolingua.errors import InputError

# The latest version of each kind of file, which is written unless the caller names an earlier one.
FORMAT_VERSIONS = {"anchors": 1, "mapping": 2, "aligner": 1}
Arrays = dict[str, np.ndarray]


def write_arrays(path: Path, arrays: Arrays) -> None:
    """Write an .npz archive, whole or not at all."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def read_arrays(path: Path) -> Arrays:
    """Read an .npz archive. Raise ValueError if it is damaged or holds pickled objects."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return {name: archive[name] for name in archive.files}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(str(error)) from error


def to_json(value: Any) -> np.ndarray:
    """Encode a value as JSON, in an array of bytes that an archive can hold."""
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def from_json(array: np.ndarray) -> Any:
    """Decode what `to_json` wrote."""
    return json.loads(array.tobytes())


def save(path: str | Path, kind: str, arrays: Arrays, version: int | None = None) -> None:
    """Write the arrays with a header. `version` is by default the latest of their kind."""
    header = to_json({"kind": kind, "format_version": version or FORMAT_VERSIONS[kind]})
    write_arrays(Path(path).expanduser(), {"header": header, **arrays})


@contextmanager
def open_stored(path: str | Path, kind: str) -> Iterator[Arrays]:
    """Read a file that `save` wrote, check its header, and yield its arrays.

    A ValueError, KeyError or TypeError in the `with` block is reported as damage to the file.
    """
    latest = FORMAT_VERSIONS[kind]
    try:
        arrays = read_arrays(Path(path).expanduser())
        header = from_json(arrays["header"])
        if header["kind"] != kind:
            raise InputError(f"{path}: holds {header['kind']}; use load_{header['kind']}()")
        if header["format_version"] > latest:
            raise InputError(
                f"{path}: has format version {header['format_version']}, and this isolingua reads "
                f"up to {latest}; upgrade isolingua"
            )
        yield arrays
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not an isolingua {kind} file, or damaged ({error})") from None
