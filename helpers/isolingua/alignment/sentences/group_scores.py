"""Score every group of sentences that ends in the band: by lengths, words and boundaries.

Each term is a log-likelihood ratio, of the group as a translation against unrelated sentences.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.alignment.sentences.band import Band
from isolingua.alignment.sentences.features import SideFeatures

# The number of source and target sentences in a group, and its share in a typical translation.
SHAPE_PRIORS = {
    (1, 0): 0.015,
    (0, 1): 0.015,
    (1, 1): 0.77,
    (2, 1): 0.07,
    (1, 2): 0.07,
    (2, 2): 0.02,
    (3, 1): 0.012,
    (1, 3): 0.012,
    (3, 2): 0.003,
    (2, 3): 0.003,
    (4, 1): 0.003,
    (1, 4): 0.003,
    (3, 3): 0.001,
    (5, 1): 0.001,
    (1, 5): 0.001,
}
SHAPES = np.array(list(SHAPE_PRIORS))
GAPS = 2  # the first shapes, which leave a sentence without a translation

# These were chosen on Text+Berg's `dev`, and on joins and gaps made in other corpora.
WORD_WEIGHT = 0.42  # for each of the two directions, which repeat each other
LENGTH_WEIGHT = 1.25
EQUAL_LENGTHS = 1.5  # the score of two lengths that agree exactly
DEGREES_OF_FREEDOM = 6  # of Student's t, whose heavy tails forgive a free translation
LEAST_LENGTH = 0.1  # of the mean; added to each length, since short sentences vary more
VECTOR_WEIGHT = 6.0
NEUTRAL_COSINE = 0.25


class GroupModel(NamedTuple):
    """The parameters that are estimated from the two texts.

    Attributes:
        shapes: The log prior of each shape.
        ratio: Target characters for a source character.
        variance: Of the difference of the two lengths, per character (Gale and Church 1993).
        joins: For each side and kind of boundary, the score of having it inside a group.
        ends: For each two kinds of boundary, the score of a group that ends in them.
    """

    shapes: np.ndarray
    ratio: float
    variance: float
    joins: np.ndarray
    ends: np.ndarray


@njit(cache=True, nogil=True, inline="always")
def cell_number(band: Band, i: int, j: int) -> int:
    """Return the number of cell (i, j), or −1 if it is outside the band."""
    if i < 0 or i >= len(band.low) or j < band.low[i] or j >= band.high[i]:
        return -1
    return band.first[i] + j - band.low[i]


@njit(cache=True, nogil=True)
def _side_sums(side: SideFeatures, joins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return running sums of the lengths, and of the scores for joining at each boundary."""
    lengths = np.zeros(len(side.lengths) + 1)
    joined = np.zeros(len(side.lengths) + 1)
    lengths[1:] = side.lengths.cumsum()
    joined[1:] = joins[side.boundaries].cumsum()
    return lengths, joined


@njit(cache=True, nogil=True)
def score_groups(
    source: SideFeatures,
    target: SideFeatures,
    model: GroupModel,
    band: Band,
    transposed: Band,
    forward: np.ndarray,
    reverse: np.ndarray,
) -> np.ndarray:
    """Return a score for each cell and shape, which is −∞ where there can be no such group.

    `forward` and `reverse` are the `word_evidence` for the target, and for the source.
    """
    scores = np.full((band.first[-1], len(SHAPES)), -np.inf, np.float32)
    source_lengths, source_joins = _side_sums(source, model.joins[0])
    target_lengths, target_joins = _side_sums(target, model.joins[1])
    least_length = LEAST_LENGTH * source.lengths.mean()
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            cell = cell_number(band, i, j)
            scores[cell, :GAPS] = model.shapes[:GAPS]
            if i == 0 or j == 0:
                continue
            ending = model.ends[source.boundaries[i - 1], target.boundaries[j - 1]]
            for shape in range(GAPS, len(SHAPES)):
                a, b = SHAPES[shape]
                if j - b + 1 < band.low[i] or i - a + 1 < transposed.low[j] or a > i or b > j:
                    continue
                document = source.documents[i - 1]
                if document != source.documents[i - a] or document != target.documents[j - b]:
                    continue
                if document != target.documents[j - 1]:
                    continue

                words = 0.0
                for back in range(b):
                    words += forward[cell - back, a - 1]
                for back in range(a):
                    words += reverse[cell_number(transposed, j, i) - back, b - 1]

                source_length = source_lengths[i] - source_lengths[i - a]
                target_length = (target_lengths[j] - target_lengths[j - b]) / model.ratio
                size = (source_length + target_length) / 2 + least_length
                deviation = (source_length - target_length) ** 2 / (model.variance * size)
                misfit = (DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(deviation / DEGREES_OF_FREEDOM)

                joins = source_joins[i - 1] - source_joins[i - a]
                joins += target_joins[j - 1] - target_joins[j - b]
                evidence = WORD_WEIGHT * words + LENGTH_WEIGHT * (EQUAL_LENGTHS - misfit)
                scores[cell, shape] = model.shapes[shape] + evidence + joins + ending
    return scores


@njit(cache=True, nogil=True)
def add_similarities(
    scores: np.ndarray, band: Band, source: np.ndarray, target: np.ndarray
) -> None:
    """Add the cosine of each group's two sides, whose vectors are the sums of their sentences'."""
    products = np.zeros(len(scores), np.float32)
    for i in range(1, len(band.low)):
        for j in range(max(band.low[i], 1), band.high[i]):
            products[cell_number(band, i, j)] = (source[i - 1] * target[j - 1]).sum()
    source_norms = _norms_of_sums(source)
    target_norms = _norms_of_sums(target)
    for i in range(1, len(band.low)):
        for j in range(max(band.low[i], 1), band.high[i]):
            cell = cell_number(band, i, j)
            for shape in range(GAPS, len(SHAPES)):
                if scores[cell, shape] == -np.inf:
                    continue
                a, b = SHAPES[shape]
                product = 0.0
                for row in range(i - a + 1, i + 1):
                    last = cell_number(band, row, j)
                    for back in range(b):
                        product += products[last - back]
                cosine = product / (source_norms[i, a - 1] * target_norms[j, b - 1])
                scores[cell, shape] += VECTOR_WEIGHT * (cosine - NEUTRAL_COSINE) * (a + b) / 2


@njit(cache=True, nogil=True)
def _norms_of_sums(vectors: np.ndarray) -> np.ndarray:
    """Return, for each i and k, the length of the sum of the k + 1 vectors before i."""
    norms = np.ones((len(vectors) + 1, SHAPES.max()))
    for i in range(1, len(norms)):
        total = np.zeros(vectors.shape[1], np.float32)
        for size in range(min(i, norms.shape[1])):
            total += vectors[i - 1 - size]
            norms[i, size] = max(np.sqrt((total * total).sum()), 1e-9)
    return norms
