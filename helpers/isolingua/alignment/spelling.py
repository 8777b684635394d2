"""Spelling similarity across scripts, which finds names, numbers, loanwords and cognates.

A word's *signature* is its set of character bigrams, hashed into 256 bits. The bits that two
signatures share give the Dice coefficient of the two words.
"""

import re

import numpy as np
from anyascii import anyascii
from numba import njit

SIGNATURE_PARTS = 4  # of 64 bits each
_WORDS_AT_ONCE = 4096  # bounds the working arrays, which take some 50 bytes a letter
_SHORT_WORD = 2  # letters; so short a word has few bigrams, so its end counts as one more
# Letters that languages use for the same sound. An h is dropped, as in theatre and teatro.
_SAME_SOUND = str.maketrans("cqyjwz", "kkiivs", "h")
_DOUBLED = re.compile(r"([a-z])(?=\1)")


def romanized(word: str) -> str:
    """Transliterate into Latin letters without accents. A word with no such form is kept."""
    return word if word.isascii() else anyascii(word).lower() or word


def _normalize_spelling(latin: str) -> bytes:
    """Merge letters that sound alike, drop doubled ones, and mark the word's start."""
    letters = _DOUBLED.sub("", latin.replace("ph", "f").translate(_SAME_SOUND)) or latin
    end = "$" if len(letters) <= _SHORT_WORD else ""
    return f"^{letters}{end}".encode(errors="surrogatepass")


def signatures(latin_words: list[str]) -> np.ndarray:
    """Return each word's signature, as a row of `SIGNATURE_PARTS` 64-bit integers."""
    rows = np.zeros((len(latin_words), SIGNATURE_PARTS), np.uint64)
    for first in range(0, len(rows), _WORDS_AT_ONCE):
        part = slice(first, first + _WORDS_AT_ONCE)
        _set_bigram_bits(latin_words[part], rows[part])
    return rows


def _set_bigram_bits(latin_words: list[str], rows: np.ndarray) -> None:
    """Set one bit in a word's row for each of its bigrams."""
    spellings = [_normalize_spelling(word) for word in latin_words]
    lengths = np.array([len(spelling) for spelling in spellings], np.int64)
    words = np.repeat(np.arange(len(spellings)), lengths)
    letters = np.frombuffer(b"".join(spellings), np.uint8).astype(np.uint32)
    within_word = words[1:] == words[:-1]
    bigrams = (letters[:-1] << 8 | letters[1:])[within_word]
    bits = bigrams * np.uint32(2654435761) >> 24  # Knuth's multiplicative hash, to 8 bits
    np.bitwise_or.at(rows, (words[1:][within_word], bits // 64), np.uint64(1) << bits % 64)


@njit(cache=True, nogil=True)
def count_bits(bits: np.uint64) -> np.uint64:
    """Count the set bits. The compiler turns this idiom into one popcount instruction."""
    bits -= bits >> np.uint64(1) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    bits = (bits & pairs) + (bits >> np.uint64(2) & pairs)
    bits = bits + (bits >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return bits * np.uint64(0x0101010101010101) >> np.uint64(56)
