"""Text from bytes as people save them: with any encoding mark and any line ending."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import chain, takewhile

from isolingua.errors import InputError
from isolingua.io.files import START, File

MAX_LINE = 1_000_000  # characters
# Undecodable bytes become this lone surrogate, so that the line that holds them can be named.
UNDECODABLE = "\udcff"
codecs.register_error("isolingua", lambda error: (UNDECODABLE, error.end))

_BLOCK = 2**14  # characters that are decoded at once
_compose = partial(unicodedata.normalize, "NFC")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_LONE_CR = re.compile(r"\r(?=[^\r\n])")
# An accent or a curly quote in UTF-8, inside a word: too regular to be there by chance.
_UTF8_IN_A_WORD = re.compile(
    rb"[A-Za-z](?:\xc3[\x80-\xbf]|\xe2\x80)|(?:[\xc2-\xef][\x80-\xbf]+){8}"
)


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark names."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    return None


def codec_name(encoding: str, name: str) -> str:
    """Python's own name for an encoding of text."""
    try:
        "".encode(encoding)
        b"text".decode(encoding, "isolingua")
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(f"{name}: unknown encoding {encoding!r}") from None


def wrong_encoding(name: str, number: int, encoding: str | None) -> InputError:
    return InputError(
        f"{name}, line {number}: not {encoding or 'UTF-8'} text; name its encoding with "
        "the `encoding` option (such as cp1252 or utf-16-le)"
    )


def _is_utf8(line: bytes) -> bool:
    try:
        line.decode()
    except UnicodeDecodeError:
        return False
    return True


def true_encoding(file: File, encoding: str | None) -> str | None:
    """`encoding`, unless the file is UTF-8: one option serves files that were saved differently."""
    if encoding is None or codec_name(encoding, file.name).startswith("utf-8"):
        return encoding
    is_wide = codec_name(encoding, file.name).startswith(("utf-16", "utf-32"))
    utf8_line = None
    other_line = None
    is_ascii = True
    with file.open() as stream:
        if marked_encoding(stream.peek(4)):
            return None
        for number, line in enumerate(stream, start=1):
            if b"\0" in line:
                return encoding
            if line.isascii():
                continue
            is_ascii = False
            if not _is_utf8(line):
                other_line = other_line or number
            elif _UTF8_IN_A_WORD.search(line):
                utf8_line = utf8_line or number
    if utf8_line and other_line:
        raise InputError(
            f"{file.name}, line {utf8_line}: is UTF-8, but line {other_line} is not; "
            "save the whole file in one encoding"
        )
    if other_line or (is_ascii and not is_wide):
        return encoding
    return None


def text_stream(
    stream: io.BufferedReader, name: str, encoding: str | None, newline: str | None = "\n"
) -> io.TextIOWrapper:
    marked = marked_encoding(stream.peek(4))
    codec = marked or codec_name(encoding or "utf-8", name)
    if marked is None and codec in ("utf-16", "utf-32"):
        codec += "-be" if stream.peek(1).startswith(b"\0") else "-le"
    return io.TextIOWrapper(stream, codec, "isolingua", newline=newline)


def start_text(start: bytes, name: str, encoding: str | None = None) -> str:
    """The first bytes of a file as text, for telling its form."""
    text = text_stream(io.BufferedReader(io.BytesIO(start)), name, encoding)
    return text.read().lstrip("\ufeff")


def _ends_lines_with_cr(start: str, name: str) -> bool:
    lone_returns = len(_LONE_CR.findall(start))
    line_feeds = start.rstrip().count("\n")
    if lone_returns == 1 and line_feeds == 0 and start.endswith("\r\n"):
        raise InputError(f"{name}, line 1: lines end in a lone CR; save it with LF or CRLF")
    has_final_line_feed = "\n" in start[len(start.rstrip()) :]
    return lone_returns > line_feeds + has_final_line_feed


def _blocks(stream: io.BufferedReader, name: str, encoding: str | None) -> Iterator[str]:
    """The text in blocks of whole lines, each block without its last line feed."""
    start = start_text(stream.peek(START), name, encoding)
    newline = None if _ends_lines_with_cr(start, name) else "\n"
    with text_stream(stream, name, encoding, newline) as text:
        for block in iter(partial(text.read, _BLOCK), ""):
            if not block.endswith("\n"):
                block += text.readline(MAX_LINE + 3)
            yield block.removesuffix("\n")


def _split(block: str) -> list[str]:
    lines = block.split("\n")
    if "\r" in block or "\ufeff" in block:
        return [line.rstrip("\r").lstrip("\ufeff") for line in lines]
    return lines


def _unchecked_blocks(
    stream: io.BufferedReader, name: str, encoding: str | None
) -> Iterator[tuple[list[str], bool]]:
    """Some lines at a time, and whether any of them holds bytes that are no text."""
    count = 0
    for block in _blocks(stream, name, encoding):
        lines = _split(block)
        count += len(lines)
        is_faulty = UNDECODABLE in block or "\0" in block
        if len(lines[-1]) > MAX_LINE:  # a block's other lines are shorter than the block
            yield lines[:-1], is_faulty
            raise InputError(f"{name}, line {count}: longer than {MAX_LINE:,} characters")
        yield lines, is_faulty


def unchecked_lines(stream: io.BufferedReader, name: str, encoding: str | None) -> Iterator[str]:
    """Lines without their endings, which may still hold undecodable bytes."""
    for lines, _ in _unchecked_blocks(stream, name, encoding):
        yield from lines


def _line_blocks(stream: io.BufferedReader, name: str, encoding: str | None) -> Iterator[list[str]]:
    """Some lines at a time, in NFC. The lines before a faulty one are still given."""
    count = 0
    for lines, is_faulty in _unchecked_blocks(stream, name, encoding):
        if is_faulty:
            sound = list(
                takewhile(lambda line: UNDECODABLE not in line and "\0" not in line, lines)
            )
            yield list(map(_compose, sound))
            raise wrong_encoding(name, count + len(sound) + 1, encoding)
        count += len(lines)
        yield list(map(_compose, lines))


def decode_lines(stream: io.BufferedReader, name: str, encoding: str | None) -> Iterator[str]:
    """Lines in NFC. U+2028 and U+0085 are text, as is a lone CR unless most lines end in one."""
    return chain.from_iterable(_line_blocks(stream, name, encoding))


def file_lines(file: File, encoding: str | None) -> Iterator[str]:
    encoding = true_encoding(file, encoding)
    with file.open() as stream:
        yield from decode_lines(stream, file.name, encoding)


def file_chunks(file: File, encoding: str | None) -> Iterator[str]:
    """A file's text in parts, for forms such as XML, in which a line may have any length."""
    encoding = true_encoding(file, encoding)
    line = 1
    with file.open() as stream, text_stream(stream, file.name, encoding, newline=None) as text:
        for chunk in iter(lambda: text.read(START), ""):
            if UNDECODABLE in chunk:
                line += chunk.count("\n", 0, chunk.index(UNDECODABLE))
                raise wrong_encoding(file.name, line, encoding)
            line += chunk.count("\n")
            yield chunk


def file_text(file: File, encoding: str | None) -> str:
    return "".join(file_chunks(file, encoding)).lstrip("\ufeff")
