"""Find text that was decoded wrongly, and lines with no spaces between their words."""

import codecs
import re
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
import regex

from isolingua.text.findings import Finding, quoted
from isolingua.text.surface import Surface, sample_lines
from isolingua.text.words import UNSPACED

GARBLED_SHARE = 0.01
UNSEGMENTED_SHARE = 0.05  # of a side that is in an unspaced script throughout
LATE_START = 100  # lines in other scripts, after which an unspaced one is a change of language

# What two good characters in a row give when they are taken for UTF-8, as ß“ and É» do.
_IMPLAUSIBLE = re.compile("[\u0080-\u009f\u01c0-\u0217\u021c-\u0383\u0500-\u058f\u0700-\u08ff]")
_ACCENTED_RUN = re.compile("[\u00a1-\u00ff]{6}")
_QUESTION_MARKS = re.compile(r"\?{3,}[ ,]+\?{2,}[ ,]+\?{2,}")
# A run that is too long for a word, or a short one with its full stop or comma still attached.
_CLAUSE = regex.compile(
    r"[\p{Han}\p{Hiragana}]{9}|[\p{Han}\p{Hiragana}\p{Katakana}]{4}[。，、？！]"
    r"|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{20}"
)


@cache
def _byte_values(encoding: str) -> dict[int, int]:
    """Each character's byte. Bytes that the encoding lacks are read as Latin-1, as browsers do."""
    values = {byte: byte for byte in range(256 if encoding == "cp1252" else 160)}
    for byte in range(128, 256):
        for character in bytes([byte]).decode(encoding, "ignore"):
            values[ord(character)] = byte
    return values


def _is_misread_utf8(line: str, encoding: str) -> bool:
    if line.isascii() or len(line) < 4:  # two letters may well be UTF-8 by chance
        return False
    try:
        repaired = codecs.charmap_encode(line, "strict", _byte_values(encoding))[0].decode("utf-8")
    except UnicodeError:
        return False
    return not _IMPLAUSIBLE.search(repaired)


# Each way to garble text, with the test of a line. The first that fits is reported.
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


def mojibake(lines: Sequence[str], side: str) -> list[Finding]:
    """A finding if a sample of the lines shows a wrong decoding. It is then counted in them all."""
    sample = [lines[line] for line in sample_lines(len(lines))]
    candidates = [line for line in sample if not line.isascii() or "???" in line]
    for cause, is_garbled in GARBLINGS.items():
        hits = sum(1 for line in candidates if is_garbled(line))
        if hits == 0 or hits < GARBLED_SHARE * len(sample):
            continue
        garbled = [number for number, line in enumerate(lines) if is_garbled(line)]
        words = lines[garbled[0]].split(" ")
        example = next(filter(is_garbled, words), lines[garbled[0]])
        message = (
            f"{len(garbled):,} of the {side} lines look like {cause}, first line "
            f"{garbled[0] + 1:,} ({quoted(example)}); check the `encoding`, or get the file again"
        )
        evidence: dict[str, int | str] = {
            "side": side,
            "count": len(garbled),
            "first_line": garbled[0] + 1,
        }
        return [Finding("mojibake", message, evidence)]
    return []


def _is_unsegmented(line: str) -> bool:
    return bool(_CLAUSE.search(line)) and len(UNSPACED.findall(line)) > len(line) / 2


def unsegmented_lines(
    lines: Sequence[str], surface: Surface, side: str, tokenizer: str | None
) -> list[Finding]:
    """A finding for unsegmented lines amid other scripts, or that the tokenizer cannot split."""
    candidates = np.flatnonzero(surface.has_unspaced_script)
    if len(candidates) == 0:
        return []
    filled = surface.lengths > 0
    is_minority = len(candidates) < filled.sum() / 2
    is_mixed = is_minority or filled[: candidates[0]].sum() >= LATE_START
    needs_spaces = tokenizer in ("words", "spaces")
    if not is_mixed and not needs_spaces:
        return []
    found = [line for line in candidates.tolist() if _is_unsegmented(lines[line])]
    if not found or (not is_mixed and len(found) < UNSEGMENTED_SHARE * len(candidates)):
        return []
    message = (
        f"{len(found):,} of the {side} lines have no spaces between their words, first line "
        f"{found[0] + 1:,} ({quoted(lines[found[0]], 20)})"
    )
    if is_mixed:
        message += "; other lines are in another script, so two languages may be mixed"
    if tokenizer != "icu":
        message += '; only tokenizer="icu" splits such lines into words'
    evidence: dict[str, int | str] = {"side": side, "count": len(found), "first_line": found[0] + 1}
    return [Finding("unsegmented lines", message, evidence)]
