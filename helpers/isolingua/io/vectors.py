"""Read word vectors in the formats of fastText (.vec) and word2vec, or from a spaCy pipeline."""

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from pathlib import Path

import numpy as np

from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError, warn
from isolingua.io.decoding import MAX_LINE, decode_lines, find_codec, wrong_encoding_error
from isolingua.io.files import InputFile, locate_file
from isolingua.io.readers import find_plain_file
from isolingua.io.spacy_vectors import is_pipeline_name, read_pipeline_rows
from isolingua.text.vectors import Vectors
from isolingua.text.words import word_key

_BINARY_HEADER = re.compile(rb"(\d{1,12}) (\d{1,12}) *\r?\n")
_TEXT_HEADER = re.compile(r"([0-9]{1,12})[ \t]+([0-9]{1,12})")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_MAX_WORD_BYTES = 1000  # ends the search for a space in a damaged binary file
# word2vec cuts a long word at a byte, which may leave part of a character at its end. So files
# are decoded with "surrogateescape", which turns each undecodable byte into one of these.
_BAD_BYTE = re.compile(r"[\udc80-\udcff]")
_CUT_CHARACTER = re.compile(r"[\udc80-\udcff]{1,3} ")

VectorRow = tuple[str, str, np.ndarray]  # its place in the file, the word, and the vector


def _split_fields(line: str) -> list[str]:
    """Split only at ASCII spaces and tabs, since a word may hold a no-break space."""
    fields = line.replace("\t", " ").rstrip(" ").split(" ")
    if "" in fields[1:]:
        return [fields[0], *filter(None, fields[1:])]
    return fields


def _count_final_numbers(fields: list[str]) -> int:
    """Count the numbers at the end of a row. The first field is always the word."""
    count = 0
    while count < len(fields) - 1 and _NUMBER.fullmatch(fields[-1 - count]):
        count += 1
    return count


def _has_spaced_word(fields: list[str], width: int) -> bool:
    """Tell whether a row's surplus fields are part of its word, as in ". . ." or "windows 7"."""
    word_end = fields[-width - 1]
    first_value = fields[-width]
    return not _NUMBER.fullmatch(word_end) or (word_end.isdecimal() and "." in first_value)


def _parse_text_row(line: str, width: int, where: str) -> VectorRow:
    fields = _split_fields(line)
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


def _read_text_rows(stream: BufferedReader, name: str, encoding: str | None) -> Iterator[VectorRow]:
    promised = 0
    width = None
    count = 0
    lines = decode_lines(stream, name, encoding, errors="surrogateescape")
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        if not line.isascii() and _BAD_BYTE.search(_CUT_CHARACTER.sub(" ", line, count=1)):
            raise wrong_encoding_error(name, number, encoding)
        if width is None:
            header = _TEXT_HEADER.fullmatch(line.strip())
            if header:
                promised = int(header[1])
                width = int(header[2])
                continue
            width = _count_final_numbers(_split_fields(line))
        count += 1
        yield _parse_text_row(line, width, f"{name}, line {number}")
    if count < promised:
        raise InputError(
            f"{name}, line 1: promises {promised:,} words, but the file ends after {count:,}; "
            "if it was cut on purpose, set `limit`"
        )


def _read_binary_word(stream: BufferedReader) -> bytes:
    word = bytearray()
    while len(word) < _MAX_WORD_BYTES:
        byte = stream.read(1)
        if byte in (b" ", b""):
            break
        word += byte
    return bytes(word.lstrip(b"\n"))


def _read_binary_rows(
    stream: BufferedReader, name: str, encoding: str | None
) -> Iterator[VectorRow]:
    header = stream.readline().split()
    count = int(header[0])
    width = int(header[1])
    if not 0 < width <= MAX_LINE:
        raise InputError(f"{name}, line 1: promises vectors of width {width:,}")
    codec = find_codec(encoding, name).name
    for number in range(1, count + 1):
        word = _read_binary_word(stream).decode(codec, "surrogateescape")
        data = stream.read(4 * width)
        if len(data) < 4 * width:
            raise InputError(f"{name}, word {number}: the file is cut short")
        yield f"{name}, word {number}", word, np.frombuffer(data, "<f4")


def _is_binary(start: bytes) -> bool:
    """Detect word2vec's binary format: a header, then rows that do not end in written numbers."""
    header = _BINARY_HEADER.match(start)
    if header is None:
        return False
    lines = start[header.end() :].decode("latin-1").split("\n")
    rows = [_split_fields(line.rstrip("\r")) for line in lines if line.strip()][:5]
    counts = [_count_final_numbers(fields) for fields in rows]
    if not counts or all(counts):
        return False
    # A row may be longer than `start`, or hold one bad value, so its numbers count anywhere.
    numbers = sum(bool(_NUMBER.fullmatch(field)) for field in rows[0][1:])
    return numbers < min(max(int(header[2]), 2), 3)


def _read_rows(file: InputFile, encoding: str | None) -> Iterator[VectorRow]:
    read_rows = _read_binary_rows if _is_binary(file.read_start()) else _read_text_rows
    with file.open() as stream:
        yield from read_rows(stream, file.name, encoding)


@type_checked
def read_vectors(
    path: str | Path, *, limit: int | None = None, encoding: str | None = None
) -> Vectors:
    r"""Read word vectors from a `.vec` file, or word2vec text or binary, with or without a header.

    Words are put in lower case, and the first of any duplicates is kept. A word that was cut
    inside a character is skipped, with a warning that counts them.

    Args:
        path: The file, which may be compressed. Or the name of an installed spaCy pipeline that
            has vectors, such as `de_core_news_lg`; that needs `isolingua[spacy]`.
        limit: Read only this many rows from the top.
        encoding: The encoding of a file that is not UTF-8 and has no byte-order mark.

    Returns:
        The words in the file's order, and their vectors as they are stored, in float32.

    Example:
        >>> _ = Path("tiny.vec").write_text("2 3\nCat 1 0 0\ndog 0 1 0\n")
        >>> vectors = il.read_vectors("tiny.vec")
        >>> vectors.words, vectors.array.shape
        (['cat', 'dog'], (2, 3))
    """
    require_at_least("limit", limit, 1)
    if is_pipeline_name(path):
        rows = read_pipeline_rows(str(path))
    else:
        rows = _read_rows(find_plain_file(locate_file(path), encoding, "vectors"), encoding)
    vectors: dict[str, np.ndarray] = {}
    cut_words = []
    for where, word, vector in islice(rows, limit):
        if _BAD_BYTE.search(word):
            cut_words.append(where)
        elif np.isfinite(vector).all() and vector.any():
            vectors.setdefault(word_key(word), vector)
        else:
            raise InputError(f"{where}: the vector of {word!r} is zero or not finite")
    if len(cut_words) > max(1, sum(not word.isascii() for word in vectors)):
        raise InputError(
            f"{cut_words[0]}: not {encoding or 'UTF-8'} text; name its encoding with the "
            "`encoding` option"
        )
    if cut_words:
        warn(
            f"{cut_words[0]}: skipped {len(cut_words):,} words, this one first, that are cut "
            "inside a character"
        )
    if not vectors:
        raise InputError(f"{path}: holds no vectors")
    return Vectors(list(vectors), np.stack(list(vectors.values())))
