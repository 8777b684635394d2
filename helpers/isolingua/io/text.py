"""Lines of text from files as people save them: any encoding mark, line ending or gzip."""

import codecs
import gzip
import io
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from isolingua.errors import InputError

MAX_LINE = 1_000_000  # characters
MAX_EXPANSION = 200  # ordinary text packs about 3 to 1, and TMX about 10 to 1
FREE_EXPANSION = 32 * 2**20  # bytes that any archive may unpack to

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
]
# Undecodable bytes become this lone surrogate, so that the line that holds them can be named.
_UNDECODABLE = "\udcff"
codecs.register_error("isolingua", lambda error: (_UNDECODABLE, error.end))


class _Unpacked(io.RawIOBase):
    """A decompressing stream that refuses to grow out of all proportion."""

    def __init__(self, stream: Any, name: str, packed_size: int) -> None:
        self.stream, self.label = stream, name
        self.left = max(FREE_EXPANSION, MAX_EXPANSION * packed_size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self.stream.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise InputError(
                f"{self.label}: the archive is cut short or damaged: {error}"
            ) from None
        self.left -= size
        if self.left < 0:
            raise InputError(
                f"{self.label}: unpacks to more than {MAX_EXPANSION} times its size; "
                "if that is right, unpack it yourself first"
            )
        return size


def unpacked(stream: Any, name: str, packed_size: int) -> io.BufferedReader:
    return io.BufferedReader(_Unpacked(stream, name, packed_size), 2**16)


@contextmanager
def open_bytes(path: str | Path) -> Iterator[io.BufferedReader]:
    """The content of a file, unpacked if it is gzipped, whatever its name."""
    location = Path(path).expanduser()
    try:
        file = location.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    with file:
        if file.peek(2).startswith(b"\x1f\x8b"):
            yield unpacked(gzip.GzipFile(fileobj=file), str(path), location.stat().st_size)
        else:
            yield file


def _text_stream(stream: io.BufferedReader, name: str, encoding: str | None) -> IO[str]:
    start = stream.peek(4)
    if start.startswith(b"PK\x03\x04"):
        raise InputError(f"{name}: a zip archive or a workbook, not text; save it as UTF-8 text")
    marked = next((codec for mark, codec in _MARKS if start.startswith(mark)), None)
    try:
        return io.TextIOWrapper(stream, marked or encoding or "utf-8", "isolingua", newline="\n")
    except LookupError:
        raise InputError(f"{name}: unknown encoding {encoding!r}") from None


def decode_lines(stream: io.BufferedReader, name: str, encoding: str | None) -> Iterator[str]:
    """Lines in NFC. Only a line feed ends one: U+2028, U+0085 and a lone CR are text."""
    text = _text_stream(stream, name, encoding)
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 3), ""), start=1):
        if number == 1 and not line.endswith("\n") and line.count("\r") > 1:
            raise InputError(f"{name}, line 1: lines end in a lone CR; save it with LF or CRLF")
        line = line.rstrip("\r\n").lstrip("\ufeff")
        if len(line) > MAX_LINE:
            raise InputError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
        if _UNDECODABLE in line or "\0" in line:
            raise InputError(
                f"{name}, line {number}: not {encoding or 'UTF-8'} text; name its encoding with "
                "the `encoding` option (such as cp1252 or utf-16-le)"
            )
        yield unicodedata.normalize("NFC", line)


def read_lines(path: str | Path, encoding: str | None = None) -> list[str]:
    with open_bytes(path) as stream:
        return list(decode_lines(stream, str(path), encoding))


def without_surplus(lines: Sequence[str], count: int) -> list[str]:
    """The first `count` lines, if only blank ones follow, as editors often leave; else all."""
    return list(lines if any(map(str.strip, lines[count:])) else lines[:count])


def read_aligned(paths: Sequence[str | Path], encoding: str | None = None) -> list[list[str]]:
    """The stripped lines of files that must have equally many."""
    texts = [[line.strip() for line in read_lines(path, encoding)] for path in paths]
    texts = [without_surplus(lines, min(map(len, texts))) for lines in texts]
    for path, lines in zip(paths, texts, strict=True):
        if not any(lines):
            raise InputError(f"{path}: is empty")
        if len(lines) != len(texts[0]):
            raise InputError(
                f"{paths[0]} has {len(texts[0]):,} lines but {path} has {len(lines):,}"
            )
    return texts
