"""How alike two words are written, in any two scripts: names, numbers, loans and cognates."""

import re

import numpy as np
from anyascii import anyascii
from numba import njit

SIGNATURE_PARTS = 4  # of 64 bits each
_SHORT = 4  # a word with fewer letters also marks its end
# Letters that languages use for the same sound. An h is dropped, as in theatre and teatro.
_SAME_SOUND = str.maketrans("cqyjwz", "kkiivs", "h")
_DOUBLED = re.compile(r"([a-z])(?=\1)")


def romanized(word: str) -> str:
    """The word in lower-case Latin letters, without accents; itself if it has no such form."""
    return word if word.isascii() else anyascii(word).lower() or word


def _outline(latin: str) -> bytes:
    letters = _DOUBLED.sub("", latin.replace("ph", "f").translate(_SAME_SOUND)) or latin
    end = "$" if len(letters) < _SHORT - 1 else ""
    return f"^{letters}{end}".encode(errors="surrogatepass")


def signatures(latin_words: list[str]) -> np.ndarray:
    """A row of bits a word, in which each pair of neighbouring letters sets one."""
    outlines = [_outline(word) for word in latin_words]
    lengths = np.array([len(outline) for outline in outlines], np.int64)
    words = np.repeat(np.arange(len(outlines)), lengths)
    letters = np.frombuffer(b"".join(outlines), np.uint8).astype(np.uint32)
    within_word = words[1:] == words[:-1]
    bigrams = (letters[:-1] << 8 | letters[1:])[within_word]
    bits = bigrams * np.uint32(2654435761) >> 24  # Knuth's multiplicative hash, to 8 bits
    rows = np.zeros((len(outlines), SIGNATURE_PARTS), np.uint64)
    np.bitwise_or.at(rows, (words[1:][within_word], bits // 64), np.uint64(1) << bits % 64)
    return rows


@njit(cache=True, nogil=True)
def count_bits(bits: np.uint64) -> np.uint64:
    """The compiler knows this idiom, and gives it one instruction."""
    bits -= bits >> np.uint64(1) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    bits = (bits & pairs) + (bits >> np.uint64(2) & pairs)
    bits = bits + (bits >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return bits * np.uint64(0x0101010101010101) >> np.uint64(56)
