"""Open files on disk and inside archives, decompressed and held to a size limit."""

import io
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from xopen import xopen

from isolingua.errors import InputError

MAX_EXPANSION = 200  # ordinary text compresses about 3 to 1, and TMX about 10 to 1
FREE_EXPANSION = 32 * 2**20  # bytes that any archive may unpack to, however small it is
MAX_LAYERS = 3  # archives inside one another; an archive can be made to contain itself
CHUNK_SIZE = 2**16  # bytes that are read at once; a format is detected from the first chunk

Opener = Callable[[], AbstractContextManager[io.BufferedReader]]

_COMPRESSION_SUFFIXES = re.compile(r"(?:\.(?:gz|bz2|xz|zst|zstd))+$")
# xopen takes any "BZh" for bzip2, in which a digit and the mark of a block or of the end follow.
_FALSE_BZIP2 = re.compile(rb"BZh(?![1-9](?:1AY&SY|\x17rE8P\x90))")
_ZIP_ERRORS = (zipfile.BadZipFile, EOFError, OSError, ValueError, NotImplementedError)
_ZIP_ENCRYPTED_FLAG = 1


@dataclass(frozen=True)
class InputFile:
    """A file on disk or inside an archive, which can be opened any number of times."""

    name: str  # as error messages give it
    open_raw: Opener  # does not decompress
    size_limit: int  # the bytes that it may unpack to
    inner_path: str = ""  # its path within its archive or folder
    depth: int = 0  # the number of archives around it

    @property
    def base_name(self) -> str:
        """The name without its folders, and without a suffix such as .gz."""
        last_part = re.split(r"[/\\]", self.inner_path or self.name)[-1]
        return _COMPRESSION_SUFFIXES.sub("", last_part)

    @property
    def suffix(self) -> str:
        """The base name's suffix, in lower case."""
        return PurePosixPath(self.base_name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """Open the file's bytes, decompressed."""
        with ExitStack() as stack:
            stream = stack.enter_context(self.open_raw())
            for _ in range(MAX_LAYERS + 1):
                is_text = _FALSE_BZIP2.match(stream.peek())
                decompressed = stream if is_text else xopen(stream, "rb", threads=0)
                if decompressed is stream:
                    yield stream
                    return
                stack.enter_context(decompressed)
                stream = _limit_size(decompressed, self.name, self.size_limit)
        raise _too_deep_error(self.name)

    def read_start(self) -> bytes:
        """Read the first chunk of the decompressed bytes."""
        with self.open() as stream:
            return stream.read(CHUNK_SIZE)

    def seekable_opener(self) -> Opener:
        """Return an opener that allows random access. A compressed file is held in memory."""
        with self.open() as stream:
            if stream.seekable():
                return self.open_raw
            return partial(_open_in_memory, stream.read())


def too_large_error(name: str) -> InputError:
    return InputError(
        f"{name}: unpacks to more than {MAX_EXPANSION} times its size; "
        "if that is right, unpack it yourself first"
    )


def _too_deep_error(name: str) -> InputError:
    return InputError(f"{name}: is packed more than {MAX_LAYERS} times over; unpack it")


def _damaged_error(name: str, error: Exception) -> InputError:
    return InputError(f"{name}: the archive is cut short or damaged: {error}")


class _SizeLimitedStream(io.RawIOBase):
    """A decompressing stream that raises an error once it has given too many bytes."""

    def __init__(self, stream: Any, file_name: str, size_limit: int) -> None:
        self.stream = stream
        self.file_name = file_name
        self.remaining = size_limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self.stream.readinto(buffer)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # each decompressor has error classes of its own
            raise _damaged_error(self.file_name, error) from None
        self.remaining -= size
        if self.remaining < 0:
            raise too_large_error(self.file_name)
        return size


def _limit_size(stream: Any, name: str, size_limit: int) -> io.BufferedReader:
    return io.BufferedReader(_SizeLimitedStream(stream, name, size_limit), CHUNK_SIZE)


def _size_limit_for(packed_size: int) -> int:
    return max(FREE_EXPANSION, MAX_EXPANSION * packed_size)


def _open_in_memory(data: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(data), CHUNK_SIZE)


def _open_on_disk(path: Path, name: str) -> io.BufferedReader:
    try:
        # Opened from a Path, the stream has no name that xopen would trust over its content.
        return io.BufferedReader(io.FileIO(path), CHUNK_SIZE)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{name!r}: not a path ({error})") from None


def _expand_home(path: str | Path) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:  # a name such as ~draft.txt, which is nobody's home
        return Path(path)


def locate_file(path: str | Path, inner_path: str = "") -> InputFile:
    """Return the file at a path, or raise an error if it cannot be opened."""
    location = _expand_home(path)
    name = str(path)
    opener = partial(_open_on_disk, location, name)
    with opener() as stream:
        if stream.seekable():
            return InputFile(name, opener, _size_limit_for(location.stat().st_size), inner_path)
        data = stream.read()  # a pipe can be read only once
    return InputFile(name, partial(_open_in_memory, data), _size_limit_for(len(data)), inner_path)


def is_folder(path: str | Path) -> bool:
    try:
        return _expand_home(path).is_dir()
    except OSError:  # such as a name that is too long, which opening it will report
        return False


def list_folder(path: str | Path) -> tuple[list[InputFile], list[str]]:
    """List the files that lie directly in a folder, and the names of its visible folders."""
    try:
        paths = sorted(_expand_home(path).iterdir())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    files = [locate_file(member, member.name) for member in paths if member.is_file()]
    folders = [member.name for member in paths if member.is_dir() and member.name[0] != "."]
    return files, folders


def _archive_member(archive: InputFile, path: str, opener: Opener, share: float) -> InputFile:
    """Make a member with its share of the archive's size limit, so that all together keep to it."""
    if archive.depth >= MAX_LAYERS:
        raise _too_deep_error(archive.name)
    size_limit = int(archive.size_limit * share) + 1
    return InputFile(f"{archive.name}: {path}", opener, size_limit, path, archive.depth + 1)


@contextmanager
def _open_zip_member(
    open_archive: Opener, entry: zipfile.ZipInfo, name: str
) -> Iterator[io.BufferedReader]:
    if entry.flag_bits & _ZIP_ENCRYPTED_FLAG:
        raise InputError(f"{name}: is locked with a password; unpack it yourself first")
    with open_archive() as stream, zipfile.ZipFile(stream) as archive:
        try:
            member = archive.open(entry)
        except NotImplementedError as error:  # a method of compression that Python lacks
            raise InputError(f"{name}: {error}; unpack it yourself first") from None
        except _ZIP_ERRORS as error:
            raise _damaged_error(name, error) from None
        with member:
            yield _limit_size(member, name, entry.file_size)


def list_zip(file: InputFile) -> list[InputFile]:
    """List the files of a zip archive, without extracting them."""
    open_archive = file.seekable_opener()
    try:
        with open_archive() as stream, zipfile.ZipFile(stream) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    except _ZIP_ERRORS as error:
        raise _damaged_error(file.name, error) from None
    total_size = sum(entry.file_size for entry in entries)
    if total_size > file.size_limit:
        raise too_large_error(file.name)
    members = []
    for entry in entries:
        opener = partial(_open_zip_member, open_archive, entry, f"{file.name}: {entry.filename}")
        share = entry.file_size / max(total_size, 1)
        members.append(_archive_member(file, entry.filename, opener, share))
    return members


def list_tar(file: InputFile) -> list[InputFile]:
    """List the regular files of a tar archive, which are held in memory."""
    contents = {}
    total_size = 0
    try:
        with file.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in archive:
                total_size += entry.size
                if total_size > file.size_limit:
                    raise too_large_error(file.name)
                member = archive.extractfile(entry) if entry.isfile() else None
                if member is not None:
                    contents[entry.name] = member.read()
    except tarfile.TarError as error:
        raise _damaged_error(file.name, error) from None
    members = []
    for path, data in contents.items():
        share = len(data) / max(total_size, 1)
        members.append(_archive_member(file, path, partial(_open_in_memory, data), share))
    return members
