"""The compiled inner loops of fast_align.

Target tokens are grouped by their word f. All the probabilities t(f|e) that a group needs then fit
one dense row over the source vocabulary, which replaces a hash table. A group writes only its own
part of the output, so threads need no locks and the result is the same for any number of them.

The table is stored by rows: `words[starts[f]:starts[f + 1]]` are the source words that meet f, and
`table` runs parallel to `words`. The null word has the last source id, and comes first in each row.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit


class Text(NamedTuple):
    """A corpus arranged for one direction."""

    source: np.ndarray  # word ids
    source_offsets: np.ndarray
    target_offsets: np.ndarray
    sentence: np.ndarray  # of each target token
    grouped: np.ndarray  # target tokens, ordered by word
    group_starts: np.ndarray
    null: int


@njit(cache=True, nogil=True)
def group_by_word(ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A stable counting sort."""
    grouped, free = np.empty(len(ids), np.int32), starts.copy()
    for token, word in enumerate(ids):
        grouped[free[word]] = token
        free[word] += 1
    return grouped


@njit(cache=True, nogil=True)
def cooccurrences(first: int, last: int, text: Text, starts: np.ndarray, words: np.ndarray) -> None:
    """List the source words that meet each f. With no room in `words`, count them in `starts`."""
    seen, filling = np.full(text.null, -1, np.int32), len(words) > 0
    for f in range(first, last):
        size = 1
        if filling:
            words[starts[f]] = text.null
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            s = text.sentence[token]
            for e in text.source[text.source_offsets[s] : text.source_offsets[s + 1]]:
                if seen[e] != f:
                    seen[e] = f
                    if filling:
                        words[starts[f] + size] = e
                    size += 1
        if not filling:
            starts[f + 1] = size


@njit(cache=True, nogil=True, error_model="numpy")
def expect(
    first: int,
    last: int,
    text: Text,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    rising: np.ndarray,
    null_probability: float,
    features: np.ndarray,
    best: np.ndarray,
) -> None:
    """The E-step: replace `table` by expected counts. Given room in `best`, decode instead.

    `rising[n, i]` is exp(tension * (i + 1) / n), and `rising[-n, i]` its inverse, so that the
    diagonal prior costs two products and no exponential.
    """
    row, counts = np.empty(text.null + 1), np.zeros(text.null + 1)
    joint = np.empty(rising.shape[1])
    for f in range(first, last):
        for k in range(starts[f], starts[f + 1]):
            row[words[k]] = table[k]
        feature = 0.0
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            s = text.sentence[token]
            source = text.source[text.source_offsets[s] : text.source_offsets[s + 1]]
            n, m = len(source), text.target_offsets[s + 1] - text.target_offsets[s]
            j = token - text.target_offsets[s]
            up, down = rising[n], rising[-n]
            j_up, j_down = rising[m, j], rising[-m, j]
            z, total = 0.0, 0.0
            for i in range(n):
                prior = min(up[i] * j_down, down[i] * j_up)
                joint[i] = prior * row[np.uint32(source[i])]
                z += prior
                total += joint[i]
            # The null word's share, on the scale of the unnormalized prior.
            null = row[text.null] * null_probability * z / (1 - null_probability)
            if len(best):
                top = np.argmax(joint[:n])
                best[token] = top if joint[top] > null else -1
                continue
            scale, step, place, distance = 1 / (total + null), 1 / n, j / m, 0.0
            counts[text.null] += null * scale
            for i in range(n):
                posterior = joint[i] * scale
                counts[np.uint32(source[i])] += posterior
                # The original measures this with a zero-based j, though its prior's is one-based.
                distance += posterior * abs((i + 1) * step - place)
            feature -= distance
        features[f] = feature
        for k in range(starts[f], starts[f + 1]):
            table[k], counts[words[k]] = counts[words[k]], 0.0


@njit(cache=True, nogil=True, error_model="numpy")
def exp_digamma(x: float) -> float:
    """exp(digamma(x)), by the recurrence up to 7 and the asymptotic series from there."""
    numerator, denominator = 0.0, 1.0  # the sum of 1/x, as one fraction
    while x < 7:
        numerator, denominator = numerator * x + denominator, denominator * x
        x += 1
    x -= 0.5
    y = 1 / (x * x)
    series = y * (1 / 24 - y * (7 / 960 - y * (31 / 8064 - y * 127 / 30720)))
    return x * math.exp(series - numerator / denominator)


@njit(cache=True, nogil=True)
def source_weights(words: np.ndarray, table: np.ndarray, null: int, alpha: float) -> np.ndarray:
    """The denominator of each source word's variational update, inverted."""
    totals = np.zeros(null + 1)
    for k in range(len(words)):
        totals[words[k]] += table[k] + alpha
    for e in np.flatnonzero(totals):
        totals[e] = 1 / exp_digamma(totals[e])
    return totals


@njit(cache=True, nogil=True)
def maximize(
    first: int,
    last: int,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    weights: np.ndarray,
    alpha: float,
) -> None:
    """The M-step of variational Bayes: turn the counts in `table` into t(f|e)."""
    for k in range(starts[first], starts[last]):
        table[k] = exp_digamma(table[k] + alpha) * weights[words[k]]


@njit(cache=True, nogil=True, error_model="numpy")
def model_feature(shapes: np.ndarray, counts: np.ndarray, tension: float) -> float:
    """The sum over target tokens of the prior's expectation of -|i/n - j/m|.

    As in the original, the normalizer is taken with the two lengths swapped. That moves the
    tension a little, and the original's links cannot be had without it.
    """
    total = 0.0
    for shape in range(len(shapes)):
        n, m = shapes[shape]
        places = np.arange(1, n + 1) / n
        up = np.exp(tension * places)
        up_sum, up_moment = 0.0, 0.0  # over the source words up to the diagonal
        down_sum, down_moment = (1 / up).sum(), (places / up).sum()  # over those after it
        i, q, expected = 0, math.exp(-tension / m), 0.0
        for j in range(1, m + 1):
            while i < n and (i + 1) * m <= j * n:
                up_sum, up_moment = up_sum + up[i], up_moment + up[i] * places[i]
                down_sum, down_moment = down_sum - 1 / up[i], down_moment - places[i] / up[i]
                i += 1
            b = j / m
            grow = math.exp(tension * b)
            mass = (up_moment - b * up_sum) / grow + (b * down_sum - down_moment) * grow
            f = int(j * m / n)
            top = 1.0 if f > m else 1 - q ** (m - f)
            z = math.exp(-tension * abs((f + 1) / m - j / n)) * top
            z += math.exp(-tension * abs(f / m - j / n)) * (1 - q**f)
            if z > 0:
                expected += mass * (1 - q) / z
        total += counts[shape] * expected
    return total
