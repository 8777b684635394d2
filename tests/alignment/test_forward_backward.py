from itertools import product

import numpy as np
import pytest

from isolingua.alignment.bitext import PairOffsets
from isolingua.alignment.hmm.distortion import (
    BOUNDARY,
    DEFAULT_JUMPS,
    JUMP_KINDS,
    MAX_BACKWARD,
    NEAR_JUMPS,
    UNIFORM_JUMP,
    Distortion,
)
from isolingua.alignment.hmm.forward_backward import (
    NULL_PROBABILITY,
    forward_backward,
    forward_backward_block,
)


def jump_probabilities(weights, place, n):
    """For each place from 1 to n + 1, the probability of reaching it by each kind of jump."""
    table = np.zeros((n + 2, JUMP_KINDS))
    for landing in range(1, n + 2):
        table[landing, UNIFORM_JUMP] = weights[UNIFORM_JUMP] / (n + 1)
        kind = landing - place + MAX_BACKWARD
        if 0 <= kind < NEAR_JUMPS:
            table[landing, kind] = weights[kind]
    return table / table.sum()


def by_enumeration(scores, weights):
    """The posteriors and the expected jumps, summed over every alignment. 0 is the null word."""
    m, n = scores.shape
    tables = [[jump_probabilities(row, place, n) for place in range(n + 1)] for row in weights]
    posteriors = np.zeros((m, n + 1))
    expected_jumps = np.zeros((m + 1, JUMP_KINDS))
    total = 0
    for alignment in product(range(n + 1), repeat=m):
        probability = 1
        place = 0
        jumps = np.zeros((m + 1, JUMP_KINDS))
        for j, landing in enumerate([*alignment, n + 1]):
            if landing == 0:
                probability *= NULL_PROBABILITY
                continue
            by_kind = tables[j][place][landing]
            probability *= by_kind.sum()
            if j < m:
                probability *= (1 - NULL_PROBABILITY) * float(scores[j, landing - 1])
            jumps[j] = by_kind / by_kind.sum()
            place = landing
        total += probability
        posteriors[range(m), alignment] += probability
        expected_jumps += probability * jumps
    return posteriors[:, 1:] / total, expected_jumps / total


def positive(seed, *shape):
    return np.random.default_rng(seed).lognormal(0, 1.5, shape).astype(np.float32)


@pytest.mark.parametrize("m, n", [(1, 1), (1, 5), (5, 1), (4, 4), (3, 11), (2, 37)])
def test_it_equals_the_sum_over_all_alignments(m, n):
    scores = positive(0, m, n)
    weights = positive(1, m + 1, JUMP_KINDS)
    posteriors, jumps = by_enumeration(scores, weights)
    counts = np.empty_like(weights)
    forward_backward(scores, weights, counts)
    np.testing.assert_allclose(scores, posteriors, rtol=1e-4)
    np.testing.assert_allclose(counts, jumps, rtol=1e-4)


@pytest.mark.parametrize("forward", [True, False])
def test_a_block_uses_the_weights_of_each_word_and_of_the_one_before(forward):
    # An empty pair, and then one of three words a side.
    offsets = PairOffsets(np.array([0, 0, 3]), np.array([0, 0, 3]), np.array([0, 0, 9]))
    classes = np.array([2, 1, 2], np.int32)
    jumps = Distortion(positive(1, 3, JUMP_KINDS), positive(2, 3, JUMP_KINDS))
    scores = positive(3, 3, 3)
    weights = jumps.onto[[*classes, BOUNDARY]] * jumps.after[[BOUNDARY, *classes]]
    posteriors, counts = by_enumeration(scores.T if forward else scores, weights)

    onto, after = forward_backward_block(scores.ravel(), offsets, forward, classes, jumps)
    np.testing.assert_allclose(scores.T if forward else scores, posteriors, rtol=1e-4)
    np.testing.assert_allclose(onto, [counts[3], counts[1], counts[0] + counts[2]], rtol=1e-4)
    np.testing.assert_allclose(after, [counts[0], counts[2], counts[1] + counts[3]], rtol=1e-4)


def test_a_thousand_words_with_extreme_scores_neither_overflow_nor_vanish():
    order = np.random.default_rng(0).permutation(1000)
    scores = np.full((1000, 1000), 1e-15, np.float32)
    scores[range(1000), order] = 1e12
    weights = np.tile(DEFAULT_JUMPS, (1001, 1))
    forward_backward(scores, weights, np.empty_like(weights))
    np.testing.assert_allclose(scores, np.eye(1000)[order], atol=1e-3)
