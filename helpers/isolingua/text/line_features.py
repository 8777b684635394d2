"""What the checks share: features of each line that need no tokenizer, and samples of lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

# The kinds of mark that a translation tends to keep, each in the forms of various scripts.
MARKS = (
    "?¿؟？\u037e",
    "!¡！",
    "0123456789٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९０１２３４５６７８９",
    "()[]（）",
    ":：",
    '"“”„«»「」',
)
# Thai and Lao, Myanmar, Khmer, kana, and Han.
_UNSPACED_RANGES = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3040, 0x30FF),
    (0x3400, 0x9FFF),
)
_UNSPACED_BIT = len(MARKS)
_BLOCK = 512  # lines whose characters are held as one array
SAMPLE_SIZE = 2000  # enough to show a fault that is in 1% of the lines


@dataclass(frozen=True)
class LineFeatures:
    """The features of each line of a text.

    Attributes:
        lengths: Its length in characters.
        bits: Bit `n` is set if it has one of `MARKS[n]`, and the next bit for an unspaced script.
    """

    lengths: np.ndarray
    bits: np.ndarray

    def has_mark(self, number: int) -> np.ndarray:
        return (self.bits & (1 << number)) > 0

    @property
    def has_unspaced_script(self) -> np.ndarray:
        return self.has_mark(_UNSPACED_BIT)


@cache
def _character_bits() -> np.ndarray:
    """Build the table that gives each code point its bit of `LineFeatures.bits`."""
    table = np.zeros(0x10000, dtype=np.uint8)
    for number, characters in enumerate(MARKS):
        table[[ord(character) for character in characters]] = 1 << number
    for first, last in _UNSPACED_RANGES:
        table[first : last + 1] = 1 << _UNSPACED_BIT
    return table


def measure_lines(lines: Sequence[str]) -> LineFeatures:
    """Compute the features of all lines, with NumPy and a block of lines at a time."""
    lengths = np.fromiter(map(len, lines), dtype=np.int64, count=len(lines))
    bits = np.zeros(len(lines), dtype=np.uint8)
    for first in range(0, len(lines), _BLOCK):
        block = slice(first, first + _BLOCK)
        text = "\n".join(lines[block]) + "\n"
        code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
        sizes = lengths[block] + 1
        character_bits = _character_bits().take(code_points, mode="clip")
        bits[block] = np.bitwise_or.reduceat(character_bits, sizes.cumsum() - sizes)
    return LineFeatures(lengths, bits)


def sample_lines(count: int) -> np.ndarray:
    """Return the indices of `SAMPLE_SIZE` evenly spread lines, or of all in a shorter text."""
    if count <= SAMPLE_SIZE:
        return np.arange(count)
    return np.arange(SAMPLE_SIZE) * count // SAMPLE_SIZE


def find_runs(scores: np.ndarray, threshold: float) -> list[tuple[int, int]]:
    """Return the start and stop of each run of scores whose sum reaches the threshold (X-drop).

    A run ends at its highest sum, once the sum has fallen from there by the threshold.
    """
    found = []
    start = 0
    stop = 0
    total = 0.0
    highest = 0.0
    for position, score in enumerate(scores.tolist(), 1):
        total += score
        if total > highest:
            highest = total
            stop = position
        elif total <= 0 or total < highest - threshold:
            if highest >= threshold:
                found.append((start, stop))
            start = position
            total = 0.0
            highest = 0.0
    if highest >= threshold:
        found.append((start, stop))
    return found
