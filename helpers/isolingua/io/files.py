"""The bytes of a file, unpacked whatever its name, and the files inside an archive or a folder."""

import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from isolingua.errors import InputError

MAX_EXPANSION = 200  # ordinary text packs about 3 to 1, and TMX about 10 to 1
FREE_EXPANSION = 32 * 2**20  # bytes that any archive may unpack to
MAX_LAYERS = 3  # of one packing inside another
START = 2**16  # bytes that a form is recognized by

_PACKING_SUFFIXES = re.compile(r"(?:\.(?:gz|bz2|xz|zst|zstd))+$")
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd


def _open_bz2(stream: IO[bytes]) -> IO[bytes]:
    import bz2

    return bz2.open(stream)


# How each packing begins, and what opens it.
PACKINGS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P)": _open_bz2,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": lambda stream: _zstd().open(stream),
}


def size_limit(packed_size: int) -> int:
    return max(FREE_EXPANSION, MAX_EXPANSION * packed_size)


def too_large(name: str) -> InputError:
    return InputError(
        f"{name}: unpacks to more than {MAX_EXPANSION} times its size; "
        "if that is right, unpack it yourself first"
    )


def damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name}: the archive is cut short or damaged: {error}")


class _Limited(io.RawIOBase):
    """A decompressing stream that refuses to grow out of all proportion."""

    def __init__(self, stream: Any, name: str, limit: int) -> None:
        self.stream = stream
        self.label = name
        self.remaining = limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self.stream.readinto(buffer)
        except Exception as error:
            # zstd's error is told by its name, so that its module is loaded only for its files.
            if isinstance(error, _DAMAGE) or type(error).__name__ == "ZstdError":
                raise damaged(self.label, error) from None
            raise
        self.remaining -= size
        if self.remaining < 0:
            raise too_large(self.label)
        return size


def _limited(stream: Any, name: str, limit: int) -> io.BufferedReader:
    return io.BufferedReader(_Limited(stream, name, limit), START)


def unpacked(stream: Any, name: str, packed_size: int) -> io.BufferedReader:
    """Hold a decompressing stream to the limit on unpacked size."""
    return _limited(stream, name, size_limit(packed_size))


def _unpacker(stream: io.BufferedReader) -> Callable[[IO[bytes]], Any] | None:
    start = stream.peek(10)
    for pattern, unpack in PACKINGS.items():
        if re.match(pattern, start):
            return unpack
    return None


@dataclass(frozen=True)
class File:
    """A file on disk or inside an archive, which can be opened any number of times."""

    name: str  # as messages give it
    open_packed: Callable[[], AbstractContextManager[io.BufferedReader]]
    limit: int  # the bytes that it may unpack to
    inner_path: str = ""  # where it lies in its archive or folder
    depth: int = 0  # how many archives lie around it

    @property
    def base_name(self) -> str:
        """The name without its folders, and without a suffix such as .gz."""
        last = re.split(r"[/\\]", self.inner_path or self.name)[-1]
        return _PACKING_SUFFIXES.sub("", last)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.base_name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        with ExitStack() as stack:
            stream = stack.enter_context(self.open_packed())
            for _ in range(MAX_LAYERS + 1):
                unpack = _unpacker(stream)
                if unpack is None:
                    yield stream
                    return
                stream = _limited(stack.enter_context(unpack(stream)), self.name, self.limit)
        raise InputError(f"{self.name}: is packed more than {MAX_LAYERS} times over; unpack it")

    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(START)

    def seekable(self) -> Callable[[], AbstractContextManager[io.BufferedReader]]:
        """An opener for forms that are not read from the front. Packed ones are held in memory."""
        with self.open() as stream:
            if stream.seekable():
                return self.open_packed
            return partial(_from_memory, stream.read())


def _from_memory(data: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(data), START)


def _from_disk(path: Path, name: str) -> io.BufferedReader:
    try:
        return io.BufferedReader(io.FileIO(path), START)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{name!r}: not a path ({error})") from None


def _location(path: str | Path) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:  # a name such as ~draft.txt, which is nobody's home
        return Path(path)


def file_at(path: str | Path, inner_path: str = "") -> File:
    location = _location(path)
    name = str(path)
    opener = partial(_from_disk, location, name)
    with opener() as stream:
        if stream.seekable():
            return File(name, opener, size_limit(location.stat().st_size), inner_path)
        data = stream.read()  # a pipe can be read only once
    return File(name, partial(_from_memory, data), size_limit(len(data)), inner_path)


def open_bytes(path: str | Path) -> AbstractContextManager[io.BufferedReader]:
    """The content of a file, unpacked if it is packed, whatever its name."""
    return file_at(path).open()


def _member(
    archive: File,
    path: str,
    opener: Callable[[], AbstractContextManager[io.BufferedReader]],
    share: float,
) -> File:
    """A member gets its share of the archive's limit, so that together they keep to it."""
    if archive.depth >= MAX_LAYERS:
        raise InputError(f"{archive.name}: is packed more than {MAX_LAYERS} times over; unpack it")
    limit = int(archive.limit * share) + 1
    return File(f"{archive.name}: {path}", opener, limit, path, archive.depth + 1)


@contextmanager
def _open_zip_member(
    open_archive: Callable[[], AbstractContextManager[io.BufferedReader]],
    entry: zipfile.ZipInfo,
    name: str,
) -> Iterator[io.BufferedReader]:
    if entry.flag_bits & 1:
        raise InputError(f"{name}: is locked with a password; unpack it yourself first")
    with open_archive() as stream, zipfile.ZipFile(stream) as archive:
        try:
            member = archive.open(entry)
        except (*_DAMAGE, ValueError) as error:
            raise damaged(name, error) from None
        except NotImplementedError as error:
            raise InputError(f"{name}: {error}; unpack it yourself first") from None
        with member:
            yield _limited(member, name, entry.file_size)


def zip_members(file: File) -> list[File]:
    """The files of a zip archive, which is never extracted to disk."""
    open_archive = file.seekable()
    try:
        with open_archive() as stream, zipfile.ZipFile(stream) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    except (*_DAMAGE, ValueError, NotImplementedError) as error:
        raise damaged(file.name, error) from None
    total = sum(entry.file_size for entry in entries)
    if total > file.limit:
        raise too_large(file.name)
    members = []
    for entry in entries:
        opener = partial(_open_zip_member, open_archive, entry, f"{file.name}: {entry.filename}")
        members.append(_member(file, entry.filename, opener, entry.file_size / max(total, 1)))
    return members


def tar_members(file: File) -> list[File]:
    """The plain files of a tar archive, held in memory."""
    import tarfile

    contents = {}
    total = 0
    try:
        with file.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in archive:
                total += entry.size
                if total > file.limit:
                    raise too_large(file.name)
                member = archive.extractfile(entry) if entry.isfile() else None
                if member is not None:
                    contents[entry.name] = member.read()
    except tarfile.TarError as error:
        raise damaged(file.name, error) from None
    return [
        _member(file, path, partial(_from_memory, data), len(data) / max(total, 1))
        for path, data in contents.items()
    ]


def is_folder(path: str | Path) -> bool:
    try:
        return _location(path).is_dir()
    except OSError:  # such as a name that is too long, which opening it will report
        return False


def folder_members(path: str | Path) -> list[File]:
    """The files that lie directly in a folder."""
    try:
        paths = sorted(_location(path).iterdir())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return [file_at(member, member.name) for member in paths if member.is_file()]
