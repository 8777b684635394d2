"""Word vectors, and the fastText and word2vec files that hold them."""

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from pathlib import Path

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.io.decoding import (
    MAX_LINE,
    UNDECODABLE,
    codec_name,
    true_encoding,
    unchecked_lines,
    wrong_encoding,
)
from isolingua.io.files import File
from isolingua.io.readers import text_file
from isolingua.text.vectors import Vectors
from isolingua.text.words import word_key

_BINARY_HEADER = re.compile(rb"(\d{1,12}) (\d{1,12}) *\r?\n")
_TEXT_HEADER = re.compile(r"([0-9]{1,12})[ \t]+([0-9]{1,12})")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_LONGEST_WORD = 1000  # bytes
Entry = tuple[str, str, np.ndarray]  # where it stands, the word, its vector


def _fields(line: str) -> list[str]:
    """Only the ASCII space and the tab part fields: a word may hold a no-break space."""
    fields = line.replace("\t", " ").rstrip(" ").split(" ")
    if "" in fields[1:]:
        return [fields[0], *filter(None, fields[1:])]
    return fields


def _final_numbers(fields: list[str]) -> int:
    """How many fields at the end of a row are numbers, the first field aside."""
    count = 0
    while count < len(fields) - 1 and _NUMBER.fullmatch(fields[-1 - count]):
        count += 1
    return count


def _has_spaced_word(fields: list[str], width: int) -> bool:
    """Whether the fields beyond the width are part of the word, as in ". . ." or "windows 7"."""
    last = fields[-width - 1]
    return not _NUMBER.fullmatch(last) or last.isdecimal() and "." in fields[-width]


def _text_entry(line: str, width: int, where: str) -> Entry:
    fields = _fields(line)
    count = len(fields) - 1
    if not width or count < width or (count > width and not _has_spaced_word(fields, width)):
        expected = f"{width} were" if width else "some were"
        found = count if width else 0
        raise InputError(f"{where}: {found} values after spaces, but {expected} expected")
    try:
        vector = np.array(fields[-width:], dtype=np.float32)
    except ValueError as error:
        raise InputError(f"{where}: {error}") from None
    return where, " ".join(fields[:-width]), vector


def _text_entries(stream: BufferedReader, name: str, encoding: str | None) -> Iterator[Entry]:
    promised = 0
    width = None
    count = 0
    for number, line in enumerate(unchecked_lines(stream, name, encoding), start=1):
        if not line.strip():
            continue
        # word2vec cuts a long word at a byte, which may leave part of a character at its end.
        if "\0" in line or UNDECODABLE in line.replace(f"{UNDECODABLE} ", " ", 1):
            raise wrong_encoding(name, number, encoding)
        if width is None:
            header = _TEXT_HEADER.fullmatch(line.strip())
            if header:
                promised = int(header[1])
                width = int(header[2])
                continue
            width = _final_numbers(_fields(line))
        count += 1
        yield _text_entry(line, width, f"{name}, line {number}")
    if count < promised:
        raise InputError(
            f"{name}, line 1: promises {promised:,} words, but the file ends after {count:,}; "
            "if it was cut on purpose, set `limit`"
        )


def _binary_word(stream: BufferedReader) -> bytes:
    word = bytearray()
    while len(word) < _LONGEST_WORD:
        byte = stream.read(1)
        if byte in (b" ", b""):
            break
        word += byte
    return bytes(word.lstrip(b"\n"))


def _binary_entries(stream: BufferedReader, name: str, encoding: str | None) -> Iterator[Entry]:
    header = stream.readline().split()
    count = int(header[0])
    width = int(header[1])
    if not 0 < width <= MAX_LINE:
        raise InputError(f"{name}, line 1: promises vectors of width {width:,}")
    codec = codec_name(encoding or "utf-8", name)
    for number in range(1, count + 1):
        word = _binary_word(stream).decode(codec, "isolingua")
        data = stream.read(4 * width)
        if len(data) < 4 * width:
            raise InputError(f"{name}, word {number}: the file is cut short")
        yield f"{name}, word {number}", word, np.frombuffer(data, "<f4")


def _is_binary(start: bytes) -> bool:
    """A header, and then rows that do not end in written numbers, as those of text do."""
    header = _BINARY_HEADER.match(start)
    if header is None:
        return False
    lines = start[header.end() :].decode("latin-1").split("\n")
    rows = [_fields(line.rstrip("\r")) for line in lines if line.strip()][:5]
    counts = [_final_numbers(fields) for fields in rows]
    if not counts or all(counts):
        return False
    # A row may be longer than `start`, or hold one bad value, so its numbers count anywhere.
    numbers = sum(bool(_NUMBER.fullmatch(field)) for field in rows[0][1:])
    return numbers < min(max(int(header[2]), 2), 3)


def _entries(file: File, encoding: str | None) -> Iterator[Entry]:
    if _is_binary(file.start()):
        read_entries = _binary_entries
    else:
        read_entries = _text_entries
        encoding = true_encoding(file, encoding)
    with file.open() as stream:
        yield from read_entries(stream, file.name, encoding)


@type_checked
def read_vectors(
    path: str | Path, *, limit: int | None = None, encoding: str | None = None
) -> Vectors:
    """Read a `.vec` file, or word2vec text or binary, with or without a header.

    Words are put in lower case, and the first of any duplicates is kept. A word that was cut
    inside a character is skipped, with a warning that counts them.

    Args:
        path: The file, which may be packed.
        limit: Read only this many rows from the top.
        encoding: The encoding of a file that is not UTF-8 and has no byte-order mark.
    """
    if limit is not None and limit < 1:
        raise InputError(f"limit must be at least 1, not {limit}")
    file = text_file(path, encoding, "vectors")
    found: dict[str, np.ndarray] = {}
    cut_words = []
    for where, word, vector in islice(_entries(file, encoding), limit):
        if UNDECODABLE in word:
            cut_words.append(where)
        elif np.isfinite(vector).all() and vector.any():
            found.setdefault(word_key(word), vector)
        else:
            raise InputError(f"{where}: the vector of {word!r} is zero or not finite")
    if cut_words:
        warn(
            f"{cut_words[0]}: skipped {len(cut_words):,} words, this one first, that are cut "
            "inside a character; if the file is not UTF-8, set `encoding`"
        )
    if not found:
        raise InputError(f"{path}: holds no vectors")
    return Vectors(list(found), np.stack(list(found.values())))
