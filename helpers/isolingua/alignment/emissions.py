"""How likely each word of a pair is to produce each word of the other side, for the HMM.

A score is t(f|e) / p(f): how much likelier f is beside e than anywhere. It starts from the two
words' spelling, and is refined by the links of their short stems, long stems and whole forms:

    score = (links(e, f) / p(f) + smoothing * score so far) / (links(e) + smoothing)

So a rare word is scored by its stem and spelling, and a frequent one by its own links.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.alignment.bitext import Grid
from isolingua.alignment.spelling import SIGNATURE_PARTS, count_bits
from isolingua.alignment.stored import PairTable

STEM_LENGTHS = (3, 5, None)  # in Latin letters; None is the whole word
LEVELS = len(STEM_LENGTHS)
# Likeness is the cube of the share of letter pairs that two words have in common. Two unknown words
# score 1 + ALIKE * likeness + IDENTICAL * likeness ** 3, and every score is then multiplied by
# 1 + BONUS * likeness.
ALIKE = 100.0
IDENTICAL = 10_000.0
BONUS = 5.0


class Words(NamedTuple):
    """What is known of one side's words. The first three have a row for each level."""

    stems: np.ndarray  # numbers in the level's table; one past its last for an unknown stem
    links: np.ndarray  # the stem's expected links
    rarity: np.ndarray  # 1 / p(stem)
    signatures: np.ndarray  # a row for each part
    bigrams: np.ndarray  # the bits of the signature

    def of(self, ids: np.ndarray) -> "Words":
        """The same for each token of a text."""
        return Words._make(array.take(ids, axis=-1) for array in self)


@njit(cache=True, nogil=True)
def look_up(
    table: PairTable,
    columns: int,
    source: np.ndarray,
    target: np.ndarray,
    grid: Grid,
    cells: np.ndarray,
) -> None:
    """Fill `cells` with the table's value for each cell's two stems, or with 0.

    Source tokens are taken stem by stem, so one dense row at a time stands in for a hash table.
    """
    rows = len(table.starts) - 1
    latest = np.full(rows + 1, -1, np.int32)  # each stem's tokens, as a linked list
    earlier = np.empty(len(source), np.int32)
    pairs = np.empty(len(source), np.int32)
    for pair in range(len(grid.source) - 1):
        for token in range(grid.source[pair], grid.source[pair + 1]):
            pairs[token] = pair
            earlier[token] = latest[source[token]]
            latest[source[token]] = token

    dense = np.zeros(columns + 1, np.float32)
    for stem in range(rows + 1):
        if latest[stem] < 0:
            continue
        first = np.uint64(table.starts[stem])
        last = np.uint64(table.starts[min(stem + 1, rows)])
        for entry in range(first, last):
            dense[np.uint32(table.columns[entry])] = table.values[entry]
        token = latest[stem]
        while token >= 0:
            pair = pairs[token]
            opening = grid.target[pair]
            m = grid.target[pair + 1] - opening
            row = grid.cells[pair] + (token - grid.source[pair]) * m
            for j in range(m):
                cells[np.uint64(row + j)] = dense[np.uint32(target[np.uint64(opening + j)])]
            token = earlier[token]
        for entry in range(first, last):
            dense[np.uint32(table.columns[entry])] = 0


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nsz", "nnan"})
def score_cells(
    links: np.ndarray, source: Words, target: Words, smoothing: float, grid: Grid
) -> None:
    """Replace `links[0]` by the forward scores and `links[1]` by the reverse ones.

    `links[level]` holds links(e, f) for each cell, and the two `Words` describe each token.
    """
    prior = np.float32(smoothing)
    zero = np.float32(0)
    one = np.float32(1)
    source_shares = one / (np.maximum(source.links, zero) + prior)
    target_shares = one / (np.maximum(target.links, zero) + prior)
    for pair in range(len(grid.cells) - 1):
        cell = np.uint64(grid.cells[pair])
        for e in range(np.uint64(grid.source[pair]), np.uint64(grid.source[pair + 1])):
            for f in range(np.uint64(grid.target[pair]), np.uint64(grid.target[pair + 1])):
                shared = np.uint64(0)
                for part in range(SIGNATURE_PARTS):
                    shared += count_bits(source.signatures[part, e] & target.signatures[part, f])
                dice = np.float32(2 * np.int32(shared)) / (source.bigrams[e] + target.bigrams[f])
                likeness = dice * dice * dice
                forward = one + np.float32(ALIKE) * likeness
                forward += np.float32(IDENTICAL) * likeness * likeness * likeness
                reverse = forward
                for level in range(LEVELS):
                    together = max(links[level, cell], zero)
                    forward = together * target.rarity[level, f] + prior * forward
                    forward *= source_shares[level, e]
                    reverse = together * source.rarity[level, e] + prior * reverse
                    reverse *= target_shares[level, f]
                bonus = one + np.float32(BONUS) * likeness
                links[0, cell] = forward * bonus
                links[1, cell] = reverse * bonus
                cell += np.uint64(1)
