"""Word vectors, and the fastText and word2vec files that hold them."""

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

import numpy as np

from isolingua.errors import InputError
from isolingua.io.text import decode_lines, open_bytes
from isolingua.text.vectors import Vectors
from isolingua.text.words import word_key

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_HEADER = re.compile(rb"(\d+) (\d+) *\r?\n")
Entry = tuple[str, str, np.ndarray]  # where it stands, the word, its vector


def _text_entries(lines: Iterator[str], name: str) -> Iterator[Entry]:
    rows = ((n, line.rstrip(" \t").split(" ")) for n, line in enumerate(lines, 1) if line.strip())
    declared, width, count = None, 0, 0
    for number, fields in islice(rows, 1):
        if len(fields) == 2 and all(field.isdecimal() for field in fields):
            declared, width = map(int, fields)
        else:
            rows, width = chain([(number, fields)], rows), len(fields) - 1  # type: ignore[assignment]
    for number, (word, *values) in rows:
        where, count = f"{name}, line {number}", count + 1
        if len(values) != width or not width:
            expected = f"{width} were" if width else "some were"
            raise InputError(f"{where}: {len(values)} values after spaces, but {expected} expected")
        try:
            vector = np.array(values, dtype=np.float32)
        except ValueError as error:
            raise InputError(f"{where}: {error}") from None
        yield where, word, vector
    if declared is not None and count < declared:
        raise InputError(
            f"{name}, line 1: promises {declared:,} words, but the file ends after {count:,}; "
            "if it was cut on purpose, set `limit`"
        )


def _binary_entries(stream: BufferedReader, name: str) -> Iterator[Entry]:
    count, width = map(int, stream.readline().split())
    for number in range(1, count + 1):
        word = b"".join(islice(iter(lambda: stream.read(1) or b" ", b" "), 1000))
        data = stream.read(4 * width)
        if len(data) < 4 * width:
            raise InputError(f"{name}, word {number}: the file is cut short")
        text = word.lstrip(b"\n").decode(errors="replace")
        yield f"{name}, word {number}", text, np.frombuffer(data, "<f4")


def _is_binary(start: bytes) -> bool:
    """A header, then a word, and then bytes that no written number holds."""
    if not (header := _HEADER.match(start)):
        return False
    values = start[header.end() :].partition(b" ")[2][: 4 * int(header[2])]
    first_line = values.partition(b"\n")[0]
    return not re.fullmatch(rb"[\t\r -~]+", first_line) and bool(values)


def read_vectors(
    path: str | Path, *, limit: int | None = None, encoding: str | None = None
) -> Vectors:
    """Read a `.vec` file, or word2vec text or binary, with or without a header.

    Words are put in lower case, and the first of any duplicates is kept.

    Args:
        limit: Read only this many rows from the top.
    """
    found: dict[str, np.ndarray] = {}
    with open_bytes(path) as stream:
        start = stream.peek(4096)
        if start.startswith(_FASTTEXT_MAGIC):
            raise InputError(
                f"{path}: is a fastText .bin model; use the .vec file that goes with it"
            )
        if _is_binary(start):
            entries = _binary_entries(stream, str(path))
        else:
            entries = _text_entries(decode_lines(stream, str(path), encoding), str(path))
        for where, word, vector in islice(entries, limit):
            if not (np.isfinite(vector).all() and vector.any()):
                raise InputError(f"{where}: the vector of {word!r} is zero or not finite")
            found.setdefault(word_key(word), vector)
    if not found:
        raise InputError(f"{path}: holds no vectors")
    return Vectors(list(found), np.stack(list(found.values())))
