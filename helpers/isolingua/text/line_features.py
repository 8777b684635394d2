"""What the checks share: features of each line that need no tokenizer, and samples of lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from isolingua.text.words import UNSPACED

# The kinds of mark that a translation tends to keep, each in the forms of various scripts.
MARKS = (
    "?¿؟？\u037e",
    "!¡！",
    "0123456789٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९０１２３４５６７８９",
    "()[]（）",
    ":：",
    '"“”„«»「」',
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
        letter_hashes: A hash of its letters, whatever their case and order. It is 0 without any.
    """

    lengths: np.ndarray
    bits: np.ndarray
    letter_hashes: np.ndarray

    def select(self, lines: np.ndarray) -> "LineFeatures":
        return LineFeatures(self.lengths[lines], self.bits[lines], self.letter_hashes[lines])

    def emptied(self, kept: np.ndarray) -> "LineFeatures":
        """Return the features that the text would have if all but the kept lines were empty."""
        return LineFeatures(self.lengths * kept, self.bits * kept, self.letter_hashes * kept)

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
    unspaced = UNSPACED.findall("".join(map(chr, range(len(table)))))
    table[list(map(ord, unspaced))] = 1 << _UNSPACED_BIT
    return table


@cache
def letter_codes() -> np.ndarray:
    """Build the table that gives each letter a random code, in either case, and the rest 0."""
    characters = list(map(chr, range(0x10000)))
    codes = np.random.default_rng(0).integers(1 << 32, size=len(characters), dtype=np.uint32)
    lower_case = [ord(character.lower()[0]) for character in characters]
    codes[ord("ß")] = 2 * int(codes[ord("s")]) % (1 << 32)  # its capital is SS
    return codes[lower_case] * np.array(list(map(str.isalpha, characters)))


def character_blocks(lines: Sequence[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the code points of a block of lines at a time, and where each line starts in them."""
    for first in range(0, len(lines), _BLOCK):
        block = lines[first : first + _BLOCK]
        text = "\n" + "\n\n".join(block) + "\n"
        sizes = np.fromiter(map(len, block), dtype=np.int64) + 2
        yield np.frombuffer(text.encode("utf-32-le"), dtype="<u4"), sizes.cumsum() - sizes


def measure_lines(lines: Sequence[str]) -> LineFeatures:
    """Compute the features of all lines."""
    bits = [np.zeros(0, dtype=np.uint8)]
    hashes = [np.zeros(0, dtype=np.uint32)]
    for code_points, starts in character_blocks(lines):
        character_bits = _character_bits().take(code_points, mode="clip")
        bits.append(np.bitwise_or.reduceat(character_bits, starts))
        codes = letter_codes().take(code_points, mode="clip")
        hashes.append(np.add.reduceat(codes, starts, dtype=np.uint32))
    lengths = np.fromiter(map(len, lines), dtype=np.int64, count=len(lines))
    return LineFeatures(lengths, np.concatenate(bits), np.concatenate(hashes))


def sample_lines(count: int) -> np.ndarray:
    """Return the indices of `SAMPLE_SIZE` lines, or of all in a shorter text.

    They are evenly spread, but not in even steps, which could miss a fault in every third line.
    """
    if count <= SAMPLE_SIZE:
        return np.arange(count)
    edges = np.arange(SAMPLE_SIZE + 1) * count // SAMPLE_SIZE
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])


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
