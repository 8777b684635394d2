"""Find mojibake: text that was garbled by decoding it in the wrong encoding."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from isolingua.errors import InputError
from isolingua.text.findings import Evidence, Finding, quote
from isolingua.text.line_features import sample_lines

# Crawled text always has the odd garbled line, so fewer than this share of lines go unreported.
MIN_REPORTED_SHARE = 0.0025
# From this share on, the file's encoding is wrong if most non-ASCII lines are garbled.
MIN_MISREAD_SHARE = 0.01
# From this share on, garbled words are common enough to enter a lexicon, whatever the cause.
MIN_REFUSED_SHARE = 0.05

# Sound text can be valid UTF-8 by chance, as ß“ and É» are. It then decodes to these characters.
_IMPLAUSIBLE = re.compile("[\u0080-\u009f\u01c0-\u0217\u021c-\u0383\u0500-\u058f\u0700-\u08ff]")
_ACCENTED_RUN = re.compile("[\u00a1-\u00ff]{6}")
_QUESTION_MARKS = re.compile(r"\?{3,}[ ,]+\?{2,}[ ,]+\?{2,}")


@cache
def _byte_values(encoding: str) -> dict[int, int]:
    """Map each character to its byte. Unassigned bytes are read as Latin-1, as browsers do."""
    values = {byte: byte for byte in range(256 if encoding == "cp1252" else 160)}
    for byte in range(128, 256):
        for character in bytes([byte]).decode(encoding, "ignore"):
            values[ord(character)] = byte
    return values


def _is_misread_utf8(line: str, encoding: str) -> bool:
    """Tell whether the line turns into plausible UTF-8 when it is encoded in this code page."""
    if line.isascii() or len(line) < 4:  # two letters may well be UTF-8 by chance
        return False
    try:
        original_bytes, _ = codecs.charmap_encode(line, "strict", _byte_values(encoding))
        repaired = original_bytes.decode("utf-8")
    except UnicodeError:
        return False
    return not _IMPLAUSIBLE.search(repaired)


# Each way to garble text, with the test of a line. The likeliest come first.
GARBLINGS: dict[str, Callable[[str], object]] = {
    "UTF-8 that was read as Windows-1252 or Latin-1": partial(_is_misread_utf8, encoding="cp1252"),
    "UTF-8 that was read as Windows-1250": partial(_is_misread_utf8, encoding="cp1250"),
    "UTF-8 that was read as Windows-1251": partial(_is_misread_utf8, encoding="cp1251"),
    "UTF-8 that was read as Windows-1256": partial(_is_misread_utf8, encoding="cp1256"),
    "UTF-8 that was read as Mac Roman": partial(_is_misread_utf8, encoding="mac_roman"),
    "another script that was read as Latin-1": _ACCENTED_RUN.search,
    "text whose characters were replaced by \ufffd": lambda line: "\ufffd" in line,
    "text whose characters were replaced by ?": _QUESTION_MARKS.search,
}


def _sample_garblings(lines: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yield each of `GARBLINGS` that a sample of the lines shows, and whether it is scattered.

    A file that is read in the wrong encoding has nearly all of its non-ASCII lines garbled. Where
    most of them are sound and the garbled ones are few, the encoding is right, and the damage came
    with some of the sources of a crawl.
    """
    sample = [lines[line] for line in sample_lines(len(lines))]
    candidates = [line for line in sample if not line.isascii() or "???" in line]
    for cause, is_garbled in GARBLINGS.items():
        count = sum(1 for line in candidates if is_garbled(line))
        if count > 0 and count >= MIN_REPORTED_SHARE * len(sample):
            limit = MIN_REFUSED_SHARE if count < len(candidates) / 2 else MIN_MISREAD_SHARE
            yield cause, count < limit * len(sample)


def _describe(lines: Sequence[str], side: str, cause: str) -> Finding:
    """Count the lines that are garbled in this way, and quote the first."""
    is_garbled = GARBLINGS[cause]
    garbled = [number for number, line in enumerate(lines) if is_garbled(line)]
    first = garbled[0]
    example = next(filter(is_garbled, lines[first].split(" ")), lines[first])
    message = (
        f"{len(garbled):,} of the {side} lines look like {cause}, first line "
        f"{first + 1:,} ({quote(example)}); check the `encoding`, or get the file again"
    )
    evidence: Evidence = {"side": side, "count": len(garbled), "first_line": first + 1}
    return Finding("mojibake", message, evidence, np.array(garbled))


def find_mojibake(lines: Sequence[str], side: str) -> list[Finding]:
    """Report each way in which the lines are garbled. Lines that fit two count under the first."""
    found = []
    explained: set[int] = set()
    for cause, _ in _sample_garblings(lines):
        finding = _describe(lines, side, cause)
        if not explained.issuperset(finding.pairs.tolist()):
            explained.update(finding.pairs.tolist())
            found.append(finding)
    return found


def refuse_mojibake(lines: Sequence[str], side: str) -> None:
    """Raise an `InputError` if the text is garbled in more than a few scattered lines."""
    for cause, is_scattered in _sample_garblings(lines):
        if not is_scattered:
            raise InputError(_describe(lines, side, cause).message)
