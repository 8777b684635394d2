"""The compiled loops of fast_align: the E-step, the M-step and decoding.

Target tokens are grouped by their word f. All the probabilities t(f|e) that a group needs then fit
one dense row over the source vocabulary, which replaces a hash table. A function that takes `first`
and `last` handles the target words in that range, and writes only their part of the output. So
threads need no locks, and the result is the same for any number of them.

The translation table is passed as the three arrays of a `SparseTable`: the source words that
co-occur with f are `words[starts[f]:starts[f + 1]]`, and `table` runs parallel to `words`. The null
word comes first in each row. Indices are unsigned in the innermost loops, which spares numba's test
for a negative index.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit


class GroupedText(NamedTuple):
    """A corpus in one direction, with its target tokens grouped by word."""

    source: np.ndarray  # word ids
    source_offsets: np.ndarray
    target_offsets: np.ndarray
    sentence: np.ndarray  # the sentence of each target token
    grouped: np.ndarray  # target tokens, ordered by word
    group_starts: np.ndarray  # where each word's tokens begin in `grouped`
    null: int  # the null word's id, which follows those of the source words


@njit(cache=True, nogil=True)
def group_by_word(ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return the token indices ordered by word id, by a stable counting sort."""
    grouped = np.empty(len(ids), np.int32)
    next_place = starts.copy()
    for token, word in enumerate(ids):
        grouped[next_place[word]] = token
        next_place[word] += 1
    return grouped


@njit(cache=True, nogil=True)
def list_cooccurrences(
    first: int, last: int, text: GroupedText, starts: np.ndarray, words: np.ndarray
) -> None:
    """List the source words that share a sentence pair with each f, in `words`.

    If `words` is empty, only count them, in `starts[f + 1]`.
    """
    last_seen_with = np.full(text.null, -1, np.int32)
    cooccurring = np.empty(text.null + 2, np.int32)
    cooccurring[0] = text.null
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
                cooccurring[np.uint64(size)] = e
                size += last_seen_with[e] != f
                last_seen_with[e] = f
        if len(words):
            for k in range(size):
                words[starts[f] + k] = cooccurring[k]
        else:
            starts[f + 1] = size


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _fill_joint(
    text: GroupedText,
    token: int,
    row: np.ndarray,
    prior_factors: np.ndarray,
    null_probability: float,
    joint: np.ndarray,
) -> tuple[int, int, float, float]:
    """Fill `joint` with p(a = i, f) = prior(i) t(f|e_i) for one target token, up to a factor.

    `row` holds t(f|e) by source word. `prior_factors[n, i]` is exp(tension * (i + 1) / n), and
    `prior_factors[-n, i]` its inverse, so the diagonal prior costs two products and no exponential.
    Return the source sentence's start and length, the null word's joint, and the sum of all.
    """
    sentence = text.sentence[token]
    source_start = text.source_offsets[sentence]
    n = text.source_offsets[sentence + 1] - source_start
    m = text.target_offsets[sentence + 1] - text.target_offsets[sentence]
    j = token - text.target_offsets[sentence]
    target_up = prior_factors[m, j]
    target_down = prior_factors[-m, j]
    up = np.uint64(n)
    down = np.uint64(len(prior_factors) - n)
    normalizer = 0.0
    total = 0.0
    for i in range(n):
        prior = min(prior_factors[up, i] * target_down, prior_factors[down, i] * target_up)
        joint[i] = prior * row[np.uint32(text.source[np.uint64(source_start + i)])]
        normalizer += prior
        total += joint[i]
    # The prior is left unnormalized, so the null word's probability is scaled to match it.
    null = row[text.null] * null_probability * normalizer / (1 - null_probability)
    return source_start, n, null, total + null


@njit(cache=True, nogil=True, error_model="numpy")
def decode(
    first: int,
    last: int,
    text: GroupedText,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    prior_factors: np.ndarray,
    null_probability: float,
    best: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Find each target token's most probable source position (-1 for null) and its posterior."""
    row = np.empty(text.null + 1)
    joint = np.empty(prior_factors.shape[1])
    for f in range(first, last):
        for k in range(starts[f], starts[f + 1]):
            row[np.uint32(words[k])] = table[k]
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            _, n, null, total = _fill_joint(
                text, token, row, prior_factors, null_probability, joint
            )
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
    text: GroupedText,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    prior_factors: np.ndarray,
    null_probability: float,
    first_cells: np.ndarray,
    strides: np.ndarray,
    cells: np.ndarray,
) -> None:
    """Write each target token's posteriors to `cells`, from its first cell on, a stride apart."""
    row = np.empty(text.null + 1)
    joint = np.empty(prior_factors.shape[1])
    for f in range(len(starts) - 1):
        for k in range(starts[f], starts[f + 1]):
            row[words[k]] = table[k]
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            _, n, _, total = _fill_joint(text, token, row, prior_factors, null_probability, joint)
            for i in range(n):
                cells[first_cells[token] + i * strides[token]] = joint[i] / total


@njit(cache=True, nogil=True, error_model="numpy")
def e_step(
    first: int,
    last: int,
    text: GroupedText,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    prior_factors: np.ndarray,
    null_probability: float,
    features: np.ndarray,
) -> None:
    """Replace t(f|e) in `table` by expected counts, and sum each f's diagonal feature.

    The feature is minus the expected distance from the diagonal, to which the tension is fitted.
    """
    row = np.empty(text.null + 1)
    counts = np.zeros(text.null + 1)
    joint = np.empty(prior_factors.shape[1])
    for f in range(first, last):
        entries = range(np.uint64(starts[f]), np.uint64(starts[f + 1]))
        for k in entries:
            row[np.uint32(words[k])] = table[k]
        feature = 0.0
        for token in text.grouped[text.group_starts[f] : text.group_starts[f + 1]]:
            source_start, n, null, total = _fill_joint(
                text, token, row, prior_factors, null_probability, joint
            )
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
                counts[np.uint32(text.source[np.uint64(source_start + i)])] += posterior
                distance += posterior * abs((i + 1) * step - place)
            feature -= distance
        features[f] = feature
        for k in entries:
            table[k] = counts[np.uint32(words[k])]
            counts[np.uint32(words[k])] = 0.0


@njit(cache=True, nogil=True, error_model="numpy")
def exp_digamma(x: float) -> float:
    """Compute exp(digamma(x)), by the recurrence up to 7 and the asymptotic series from there."""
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
def m_step_normalizers(words: np.ndarray, table: np.ndarray, null: int, alpha: float) -> np.ndarray:
    """Return 1 / exp(digamma(Σ_f (count(e, f) + alpha))) for each source word e."""
    totals = np.zeros(null + 1)
    for k in range(len(words)):
        totals[np.uint32(words[k])] += table[k] + alpha
    for e in range(len(totals)):
        if totals[e]:
            totals[e] = 1 / exp_digamma(totals[e])
    return totals


@njit(cache=True, nogil=True)
def m_step(
    first: int,
    last: int,
    starts: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    normalizers: np.ndarray,
    alpha: float,
) -> None:
    """Turn the expected counts in `table` into t(f|e), by variational Bayes.

    t(f|e) = exp(digamma(count(e, f) + alpha)) * normalizers[e]
    """
    prior_only = exp_digamma(alpha)  # after two passes, most counts vanish beside the prior
    for k in range(np.uint64(starts[first]), np.uint64(starts[last])):
        count = table[k] + alpha
        numerator = prior_only if count == alpha else exp_digamma(count)
        table[k] = numerator * normalizers[np.uint32(words[k])]
