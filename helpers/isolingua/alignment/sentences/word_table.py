"""Learn which words translate each other from aligned sentences, and score sentences by them."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array, diags_array, vstack

from isolingua.alignment.sentences.band import Band
from isolingua.alignment.sentences.features import SideFeatures

LARGEST_SIDE = 5  # the most sentences on one side of a group
TRANSLATED_SHARE = 0.65  # how often a word that the table knows gives one of its translations
WEAKEST_DICE = 0.15
DICE_POWER = 3  # favours a word's strongest association
SAME_SPELLING = 0.7  # the association of a word with itself
UNEXPLAINED = 0.02  # a word whose associations sum to this is half known
WORDS_AT_ONCE = 4096  # bounds the memory of counting


def _dice(source: csr_array, target: csr_array) -> csr_array:
    """Return Dice's coefficient of each two words over these pairs of rows.

    Each count is less one, so that no pair of sentences vouches for itself.
    """
    source_counts = source.sum(axis=0)
    target_counts = target.sum(axis=0)
    by_word = source.T.tocsr()
    blocks = []
    for first in range(0, by_word.shape[0], WORDS_AT_ONCE):
        block = (by_word[first : first + WORDS_AT_ONCE] @ target).tocoo()
        totals = source_counts[first + block.row] + target_counts[block.col]
        block.data = 2 * (block.data - 1) / totals
        block.data[block.data < WEAKEST_DICE] = 0
        block.eliminate_zeros()
        blocks.append(block)
    return vstack(blocks, format="csr")


def learn_associations(source: csr_array, target: csr_array, is_shared: np.ndarray) -> csr_array:
    """Associate words by their meetings in these pairs of rows, and by equal spelling."""
    same = diags_array(SAME_SPELLING * is_shared, dtype=np.float32)
    table = csr_array(_dice(source, target).power(DICE_POWER) + same)
    table.eliminate_zeros()
    return table


@njit(cache=True, nogil=True)
def _log_ratios(
    given: SideFeatures,
    explained: SideFeatures,
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    band: Band,
    known: np.ndarray,
) -> np.ndarray:
    """Sum log(P(f | group) / P(f)) over a sentence's words f, for each cell and size of group.

    A word e of the group gives one of its translations with the probability `known[e]`, and
    otherwise a word by its frequency. So a word that the table lacks is no evidence either way.
    """
    row_starts, columns, ratios = table
    scores = np.zeros((band.first[-1], LARGEST_SIDE), np.float32)
    # For each word f, and each of the last few sentences, the sum of t(f | e) / P(f) over its e.
    recent = np.zeros((len(row_starts) - 1, LARGEST_SIDE), np.float32)
    weights = np.zeros(LARGEST_SIDE)
    backoffs = np.zeros(LARGEST_SIDE)
    products = np.ones(LARGEST_SIDE)
    for i in range(1, len(band.low)):
        slot = i % LARGEST_SIDE
        if i > LARGEST_SIDE:
            oldest = i - LARGEST_SIDE - 1
            for e in given.stems[given.starts[oldest] : given.starts[oldest + 1]]:
                for entry in range(row_starts[e], row_starts[e + 1]):
                    recent[columns[entry], slot] = 0
        for e in given.stems[given.starts[i - 1] : given.starts[i]]:
            for entry in range(row_starts[e], row_starts[e + 1]):
                recent[columns[entry], slot] += ratios[entry]

        sizes = min(i, LARGEST_SIDE)
        for size in range(sizes):
            stems = given.stems[given.starts[i - 1 - size] : given.starts[i]]
            weights[size] = 1 / max(len(stems), 1)
            backoffs[size] = 1 - known[stems].sum() * weights[size]
        for j in range(max(band.low[i], 1), band.high[i]):
            cell = band.first[i] + j - band.low[i]
            start = explained.starts[j - 1]
            stop = explained.starts[j]
            for place in range(start, stop):
                total = 0.0
                for size in range(sizes):
                    total += recent[explained.stems[place], (i - size) % LARGEST_SIDE]
                    products[size] *= backoffs[size] + weights[size] * total
                if place == stop - 1 or (place - start) % 32 == 31:  # before it can overflow
                    for size in range(sizes):
                        scores[cell, size] += np.log(products[size])
                        products[size] = 1
    return scores


def word_evidence(
    given: SideFeatures, explained: SideFeatures, associations: csr_array, band: Band
) -> np.ndarray:
    """Compare IBM Model 1 with word frequencies, as accounts of the `explained` sentences.

    Returns:
        For cell (i, j) and column k, the log-likelihood ratio of sentence j − 1 given the k + 1
        sentences before i.
    """
    frequencies = np.bincount(explained.stems, minlength=associations.shape[1]) + 0.5
    frequencies /= len(explained.stems) + 1
    strengths = associations.sum(axis=1)
    scales = TRANSLATED_SHARE / (strengths + UNEXPLAINED)
    ratios = csr_array(diags_array(scales) @ associations @ diags_array(1 / frequencies))
    table = (ratios.indptr.astype(np.int64), ratios.indices.astype(np.int64), ratios.data)
    return _log_ratios(given, explained, table, band, (scales * strengths).astype(float))
