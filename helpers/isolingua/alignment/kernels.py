"""The compiled inner loops of fast_align.

Target tokens are grouped by their word f. All the probabilities t(f|e) that a group needs then fit
one dense row over the source vocabulary, which replaces a hash table. A group writes only its own
part of the output, so threads need no locks and the result is the same for any number of them.

The table is stored by rows: `words[starts[f]:starts[f + 1]]` are the source words that meet f, and
`table` runs parallel to `words`. The null word has the last source id, and comes first in each row.
Indices are made unsigned in the innermost loops, which spares the test for a negative one.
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
    grouped = np.empty(len(ids), np.int32)
    next_place = starts.copy()
    for token, word in enumerate(ids):
        grouped[next_place[word]] = token
        next_place[word] += 1
    return grouped


@njit(cache=True, nogil=True)
def cooccurrences(first: int, last: int, text: Text, starts: np.ndarray, words: np.ndarray) -> None:
    """List the source words that meet each f. If `words` is empty, count them in `starts`."""
    last_met = np.full(text.null, -1, np.int32)
    met = np.empty(text.null + 2, np.int32)
    met[0] = text.null
    for f in range(first, last):
        size = 1
        previous = -1
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            sentence = text.sentence[token]
            if sentence == previous:
                continue
            previous = sentence
            for place in range(text.source_offsets[sentence], text.source_offsets[sentence + 1]):
                e = np.uint32(text.source[np.uint64(place)])
                # Written either way and kept only if new, as a branch here is unpredictable.
                met[np.uint64(size)] = e
                size += last_met[e] != f
                last_met[e] = f
        if len(words):
            for k in range(size):
                words[starts[f] + k] = met[k]
        else:
            starts[f + 1] = size


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _joint(
    text: Text,
    token: int,
    row: np.ndarray,
    rising: np.ndarray,
    null_probability: float,
    joint: np.ndarray,
) -> tuple[int, int, float, float]:
    """Fill `joint` with prior times t(f|e) for each source word that a target token could pick.

    Returns where those words begin and their number, the null word's share, and the sum of all.
    `rising[n, i]` is exp(tension * (i + 1) / n), and `rising[-n, i]` its inverse, so that the
    diagonal prior costs two products and no exponential.
    """
    sentence = text.sentence[token]
    opening = text.source_offsets[sentence]
    n = text.source_offsets[sentence + 1] - opening
    m = text.target_offsets[sentence + 1] - text.target_offsets[sentence]
    j = token - text.target_offsets[sentence]
    target_up = rising[m, j]
    target_down = rising[-m, j]
    up = np.uint64(n)
    down = np.uint64(len(rising) - n)
    normalizer = 0.0
    total = 0.0
    for i in range(n):
        prior = min(rising[up, i] * target_down, rising[down, i] * target_up)
        joint[i] = prior * row[np.uint32(text.source[np.uint64(opening + i)])]
        normalizer += prior
        total += joint[i]
    # On the scale of the unnormalized prior.
    null = row[text.null] * null_probability * normalizer / (1 - null_probability)
    return opening, n, null, total + null


@njit(cache=True, nogil=True, error_model="numpy")
def decode(
    first: int,
    last: int,
    text: Text,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    rising: np.ndarray,
    null_probability: float,
    best: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Give each target token its likeliest source position (-1 for none) and that posterior."""
    row = np.empty(text.null + 1)
    joint = np.empty(rising.shape[1])
    for f in range(first, last):
        for k in range(starts[f], starts[f + 1]):
            row[np.uint32(words[k])] = table[k]
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            _, n, null, total = _joint(text, token, row, rising, null_probability, joint)
            choice = -1
            highest = null
            for i in range(n):
                if joint[i] > highest:
                    choice = i
                    highest = joint[i]
            best[token] = choice
            scores[token] = highest / total


@njit(cache=True, nogil=True, error_model="numpy")
def fill_posteriors(
    text: Text,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    rising: np.ndarray,
    null_probability: float,
    first_cells: np.ndarray,
    strides: np.ndarray,
    cells: np.ndarray,
) -> None:
    """Write each target token's posteriors to `cells`, from its first cell on, a stride apart."""
    row = np.empty(text.null + 1)
    joint = np.empty(rising.shape[1])
    for f in range(len(starts) - 1):
        for k in range(starts[f], starts[f + 1]):
            row[words[k]] = table[k]
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            _, n, _, total = _joint(text, token, row, rising, null_probability, joint)
            for i in range(n):
                cells[first_cells[token] + i * strides[token]] = joint[i] / total


@njit(cache=True, nogil=True, error_model="numpy")
def expect_counts(
    first: int,
    last: int,
    text: Text,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    rising: np.ndarray,
    null_probability: float,
    features: np.ndarray,
) -> None:
    """The E-step: replace `table` by expected counts, and sum each f's distance feature."""
    row = np.empty(text.null + 1)
    counts = np.zeros(text.null + 1)
    joint = np.empty(rising.shape[1])
    for f in range(first, last):
        entries = range(np.uint64(starts[f]), np.uint64(starts[f + 1]))
        for k in entries:
            row[np.uint32(words[k])] = table[k]
        feature = 0.0
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            opening, n, null, total = _joint(text, token, row, rising, null_probability, joint)
            sentence = text.sentence[token]
            m = text.target_offsets[sentence + 1] - text.target_offsets[sentence]
            # The original measures distance with a zero-based j, though its prior's is one-based.
            place = (token - text.target_offsets[sentence]) / m
            scale = 1 / total
            step = 1 / n
            distance = 0.0
            counts[text.null] += null * scale
            for i in range(n):
                posterior = joint[i] * scale
                counts[np.uint32(text.source[np.uint64(opening + i)])] += posterior
                distance += posterior * abs((i + 1) * step - place)
            feature -= distance
        features[f] = feature
        for k in entries:
            table[k] = counts[np.uint32(words[k])]
            counts[np.uint32(words[k])] = 0.0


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
    """`expect_counts` if `best` is empty, and otherwise `decode`."""
    shared = (first, last, text, starts, words, table, rising, null_probability)
    if len(best):
        decode(*shared, best, np.empty(len(best), np.float32))
    else:
        expect_counts(*shared, features)


@njit(cache=True, nogil=True, error_model="numpy")
def exp_digamma(x: float) -> float:
    """exp(digamma(x)), by the recurrence up to 7 and the asymptotic series from there."""
    numerator = 0.0  # of the sum of 1/x, as one fraction
    denominator = 1.0
    while x < 7:
        numerator = numerator * x + denominator
        denominator *= x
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
        totals[np.uint32(words[k])] += table[k] + alpha
    for e in range(len(totals)):
        if totals[e]:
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
    uncounted = exp_digamma(alpha)  # after two passes, most counts vanish beside the prior
    for k in range(np.uint64(starts[first]), np.uint64(starts[last])):
        count = table[k] + alpha
        numerator = uncounted if count == alpha else exp_digamma(count)
        table[k] = numerator * weights[np.uint32(words[k])]


@njit(cache=True, nogil=True, error_model="numpy")
def _original_normalizer(j: int, n: int, m: int, tension: float, ratio: float) -> float:
    """The prior's normalizer times (1 - ratio), with the lengths swapped as in the original."""
    split = int(j * m / n)
    upper = 1.0 if split > m else 1 - ratio ** (m - split)
    above = math.exp(-tension * abs((split + 1) / m - j / n)) * upper
    below = math.exp(-tension * abs(split / m - j / n)) * (1 - ratio**split)
    return above + below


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
        # Sums over the source words up to the diagonal, and over those after it.
        up_sum = 0.0
        up_moment = 0.0
        down_sum = (1 / up).sum()
        down_moment = (places / up).sum()
        ratio = math.exp(-tension / m)
        expected = 0.0
        i = 0
        for j in range(1, m + 1):
            while i < n and (i + 1) * m <= j * n:
                up_sum += up[i]
                up_moment += up[i] * places[i]
                down_sum -= 1 / up[i]
                down_moment -= places[i] / up[i]
                i += 1
            place = j / m
            growth = math.exp(tension * place)
            mass = (up_moment - place * up_sum) / growth + (place * down_sum - down_moment) * growth
            normalizer = _original_normalizer(j, n, m, tension, ratio)
            if normalizer > 0:
                expected += mass * (1 - ratio) / normalizer
        total += counts[shape] * expected
    return total
