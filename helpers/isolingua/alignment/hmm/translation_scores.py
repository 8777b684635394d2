"""The HMM's translation (emission) model: t(f|e), backed off to stems and spelling.

A score is t(f|e) / p(f): how much more probable f is as a translation of e than in general. It
starts from the two words' spelling similarity. Three *levels* then refine it in turn, by the
expected link counts of the words' short stems, long stems and whole forms:

    score = (links(e, f) / p(f) + smoothing * previous score) / (links(e) + smoothing)

So a rare word is scored by its stem and spelling, and a frequent one by its own links.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.alignment.bitext import PairOffsets
from isolingua.alignment.parameters import SparseTable
from isolingua.alignment.spelling import SIGNATURE_PARTS, count_bits

STEM_LENGTHS = (3, 5, None)  # in Latin letters; None is the whole word
LEVELS = len(STEM_LENGTHS)
# Spelling similarity s is the cubed Dice coefficient of two words' bigrams. Before any link is
# counted, a pair scores 1 + SIMILAR_WEIGHT * s + IDENTICAL_WEIGHT * s ** 3. The final score is
# multiplied by 1 + SPELLING_BONUS * s.
SIMILAR_WEIGHT = 100.0
IDENTICAL_WEIGHT = 10_000.0
SPELLING_BONUS = 5.0


class WordFeatures(NamedTuple):
    """What scoring needs of one side, with a column a word. The first three have a row a level."""

    stems: np.ndarray  # the stem's id; the number of known stems for an unknown one
    links: np.ndarray  # the stem's expected links
    rarity: np.ndarray  # 1 / p(stem)
    signatures: np.ndarray  # a row for each 64-bit part
    bigrams: np.ndarray  # the number of bits set in the signature

    def for_tokens(self, ids: np.ndarray) -> "WordFeatures":
        """Return a copy with a column for each token of a text."""
        return WordFeatures._make(array.take(ids, axis=-1) for array in self)


@njit(cache=True, nogil=True)
def look_up_counts(
    table: SparseTable,
    columns: int,
    source: np.ndarray,
    target: np.ndarray,
    offsets: PairOffsets,
    cells: np.ndarray,
) -> None:
    """Fill `cells` with the table's count for each cell's two stems, or 0 if it has none.

    Source tokens are visited stem by stem, so one dense row at a time replaces a hash table.
    """
    rows = len(table.starts) - 1
    latest = np.full(rows + 1, -1, np.int32)  # each stem's tokens, as a linked list
    earlier = np.empty(len(source), np.int32)
    pairs = np.empty(len(source), np.int32)
    for pair in range(len(offsets.source) - 1):
        for token in range(offsets.source[pair], offsets.source[pair + 1]):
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
            target_start = offsets.target[pair]
            m = offsets.target[pair + 1] - target_start
            row = offsets.cells[pair] + (token - offsets.source[pair]) * m
            for j in range(m):
                cells[np.uint64(row + j)] = dense[np.uint32(target[np.uint64(target_start + j)])]
            token = earlier[token]
        for entry in range(first, last):
            dense[np.uint32(table.columns[entry])] = 0


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nsz", "nnan"})
def score_cells(
    links: np.ndarray,
    source: WordFeatures,
    target: WordFeatures,
    smoothing: float,
    offsets: PairOffsets,
) -> None:
    """Turn link counts into scores, in place: forward in `links[0]`, and reverse in `links[1]`.

    `links[level]` holds links(e, f) for each cell. `source` and `target` have a column a token.
    """
    prior = np.float32(smoothing)
    zero = np.float32(0)
    one = np.float32(1)
    source_shares = one / (np.maximum(source.links, zero) + prior)
    target_shares = one / (np.maximum(target.links, zero) + prior)
    for pair in range(len(offsets.cells) - 1):
        cell = np.uint64(offsets.cells[pair])
        for e in range(np.uint64(offsets.source[pair]), np.uint64(offsets.source[pair + 1])):
            for f in range(np.uint64(offsets.target[pair]), np.uint64(offsets.target[pair + 1])):
                shared = np.uint64(0)
                for part in range(SIGNATURE_PARTS):
                    shared += count_bits(source.signatures[part, e] & target.signatures[part, f])
                dice = np.float32(2 * np.int32(shared)) / (source.bigrams[e] + target.bigrams[f])
                similarity = dice * dice * dice
                forward = one + np.float32(SIMILAR_WEIGHT) * similarity
                forward += np.float32(IDENTICAL_WEIGHT) * similarity * similarity * similarity
                reverse = forward
                for level in range(LEVELS):
                    link_count = max(links[level, cell], zero)
                    forward = link_count * target.rarity[level, f] + prior * forward
                    forward *= source_shares[level, e]
                    reverse = link_count * source.rarity[level, e] + prior * reverse
                    reverse *= target_shares[level, f]
                bonus = one + np.float32(SPELLING_BONUS) * similarity
                links[0, cell] = forward * bonus
                links[1, cell] = reverse * bonus
                cell += np.uint64(1)
