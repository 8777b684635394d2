"""Decode bytes and split them into lines. No encoding is ever guessed.

Text is UTF-8, unless a byte-order mark or the `encoding` option says otherwise, in that order.
"""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

import webencodings

from isolingua.errors import InputError
from isolingua.io.files import CHUNK_SIZE, InputFile

MAX_LINE = 1_000_000  # characters; a longer line is no sentence, and could fill the memory

_LONE_CR = re.compile(r"\r(?=[^\r\n])")
# Tools write these labels by default, whatever they save. "CHARSET" is gettext's placeholder.
_DEFAULT_LABEL = re.compile(r"utf.*|(?:us-)?ascii|charset", re.IGNORECASE)


def find_codec(encoding: str | None, name: str) -> webencodings.Encoding:
    """Look up the `encoding` option among Python's codecs. None stands for UTF-8."""
    try:
        codec = codecs.lookup(encoding or "utf-8")
        b"text".decode(codec.name, "replace")  # fails for codecs such as hex, which give no text
    except (LookupError, ValueError):
        raise InputError(f"{name}: unknown encoding {encoding!r}") from None
    return webencodings.Encoding(codec.name, codec)


def resolve_declared_encoding(label: str | None, encoding: str | None) -> str | None:
    """Return the encoding that an XML or PO file declares, or else the `encoding` option."""
    if label is None or _DEFAULT_LABEL.fullmatch(label):
        return encoding
    # The web's labels stand for what tools really write: Shift_JIS is Windows' superset of it.
    web_encoding = webencodings.lookup(label)
    return web_encoding.codec_info.name if web_encoding else label


def wrong_encoding_error(name: str, line_number: int, encoding: str | None) -> InputError:
    return InputError(
        f"{name}, line {line_number}: not {encoding or 'UTF-8'} text; name its encoding with "
        "the `encoding` option (such as cp1252 or utf-16-le)"
    )


def _count_line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")


def decode_chunks(
    stream: io.BufferedReader, name: str, encoding: str | None, errors: str = "strict"
) -> Iterator[str]:
    """Decode a stream a chunk at a time. `errors` is as in `bytes.decode`."""
    decoder = webencodings.IncrementalDecoder(find_codec(encoding, name), errors)
    line_number = 1
    is_finished = False
    while not is_finished:
        data = stream.read(CHUNK_SIZE)
        is_finished = not data
        try:
            text = decoder.decode(data, is_finished)
        except UnicodeDecodeError as error:
            valid_text = error.object[: error.start].decode(decoder.encoding.name, "replace")
            line_number += _count_line_ends(valid_text)
            raise wrong_encoding_error(name, line_number, encoding) from None
        except UnicodeError:  # UTF-16 without its byte order
            raise wrong_encoding_error(name, line_number, encoding) from None
        line_number += _count_line_ends(text)
        yield text


def _translate_newlines(chunks: Iterator[str]) -> Iterator[str]:
    """Turn each CR and CRLF into LF."""
    translator = io.IncrementalNewlineDecoder(None, translate=True)
    for chunk in chunks:
        yield translator.decode(chunk)
    yield translator.decode("", final=True)


def _most_lines_end_in_cr(start: str, name: str) -> bool:
    lone_returns = len(_LONE_CR.findall(start))
    line_feeds = start.rstrip().count("\n")
    if lone_returns == 1 and line_feeds == 0 and start.endswith("\r\n"):
        # This may be one sentence or two.
        raise InputError(f"{name}, line 1: lines end in a lone CR; save it with LF or CRLF")
    has_final_line_feed = "\n" in start[len(start.rstrip()) :]
    return lone_returns > line_feeds + has_final_line_feed


def _clean_line(line: str) -> str:
    """Compose to NFC, and drop a final CR and the byte-order marks that joined files leave."""
    return unicodedata.normalize("NFC", line.rstrip("\r").lstrip("\ufeff"))


def decode_lines(
    stream: io.BufferedReader, name: str, encoding: str | None, errors: str = "strict"
) -> Iterator[str]:
    """Yield lines in NFC, without their endings.

    U+2028 and U+0085 do not end a line. Nor does a lone CR, unless most lines end in one.
    """
    chunks = decode_chunks(stream, name, encoding, errors)
    start = next(chunks)
    chunks = chain([start], chunks)
    if _most_lines_end_in_cr(start, name):
        chunks = _translate_newlines(chunks)
    line_number = 1
    unfinished = ""
    for chunk in chunks:
        if "\0" in chunk:  # valid UTF-8, but a sign of UTF-16 or of binary data
            line_number += chunk.count("\n", 0, chunk.index("\0"))
            raise InputError(
                f"{name}, line {line_number}: holds a NUL character; remove it or, if the file is "
                "UTF-16, set the `encoding` option to utf-16-le or utf-16-be"
            )
        lines = (unfinished + chunk).split("\n")
        if len(lines[0].removesuffix("\r")) > MAX_LINE:  # the others are shorter than a chunk
            raise InputError(f"{name}, line {line_number}: longer than {MAX_LINE:,} characters")
        unfinished = lines.pop()
        line_number += len(lines)
        yield from map(_clean_line, lines)
    if unfinished:
        yield _clean_line(unfinished)


def read_file_lines(file: InputFile, encoding: str | None) -> Iterator[str]:
    """Yield a file's lines, as `decode_lines` does."""
    with file.open() as stream:
        yield from decode_lines(stream, file.name, encoding)


def read_file_text(file: InputFile, encoding: str | None) -> str:
    """Read a whole file with LF endings, for formats in which a line may have any length."""
    with file.open() as stream:
        chunks = decode_chunks(stream, file.name, encoding)
        return "".join(_translate_newlines(chunks)).lstrip("\ufeff")
