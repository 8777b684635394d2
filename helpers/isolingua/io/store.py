"""Files of arrays with a JSON header: written whole or not at all, and read without pickle."""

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
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def read_arrays(path: Path) -> Arrays:
    """Raises ValueError if the file is damaged or is not an .npz archive of plain arrays."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return {name: archive[name] for name in archive.files}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(str(error)) from error


def to_json(value: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)


def from_json(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())


def _version(kind: str) -> int:
    return FORMAT_VERSIONS.get(kind, 1)


def save(path: str | Path, kind: str, arrays: Arrays, version: int | None = None) -> None:
    header = to_json({"kind": kind, "format_version": version or _version(kind)})
    write_arrays(Path(path).expanduser(), {"header": header, **arrays})


@contextmanager
def loading(path: str | Path, kind: str) -> Iterator[Arrays]:
    """Yield a stored file's arrays. A part that the block finds missing is reported as damage."""
    try:
        arrays = read_arrays(Path(path).expanduser())
        header = from_json(arrays["header"])
        if header["kind"] != kind:
            raise InputError(f"{path}: holds {header['kind']}; use load_{header['kind']}()")
        if header["format_version"] > _version(kind):
            raise InputError(
                f"{path}: has format version {header['format_version']}, and this isolingua reads "
                f"up to {_version(kind)}; upgrade isolingua"
            )
        yield arrays
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: not an isolingua {kind} file, or damaged ({error})") from None
