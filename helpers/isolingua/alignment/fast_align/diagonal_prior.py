"""fast_align's distortion model: a prior that favours links near the diagonal.

    prior(i | j) ∝ exp(-tension * |i/n - j/m|)

for source position i of n and target position j of m. The constants are the original program's.
"""

import math

import numpy as np
from numba import njit

INITIAL_TENSION = 4.0
TENSION_RANGE = (0.1, 14.0)
GRADIENT_STEPS = 8  # in each iteration of EM
LEARNING_RATE = 20.0


def prior_factors(tension: float, longest: int) -> np.ndarray:
    """Tabulate exp(tension * (i + 1) / n) at `[n, i]`, and its inverse at `[-n, i]`."""
    positions = np.arange(1, longest + 1)
    exponents = tension * np.minimum(positions / positions[:, None], 1)
    return np.exp(np.vstack([np.zeros(longest), exponents, -exponents[::-1]]))


def fit_tension(tension: float, observed_feature: float, lengths: np.ndarray) -> float:
    """Move the tension by gradient ascent, so that the prior expects the E-step's feature.

    `lengths` has a row for each sentence pair: its numbers of source and of target words.
    """
    base = lengths.max() + 1
    codes = lengths @ [base, 1]
    codes, counts = np.unique(codes[codes > 0], return_counts=True)
    shapes = np.stack(np.divmod(codes, base), axis=1)
    target_tokens = lengths[:, 1].sum()
    for _ in range(GRADIENT_STEPS):
        gradient = observed_feature - _expected_feature(shapes, counts, tension)
        step = LEARNING_RATE * gradient / target_tokens
        tension = float(np.clip(tension + step, *TENSION_RANGE))
    return tension


@njit(cache=True, nogil=True, error_model="numpy")
def _original_normalizer(j: int, n: int, m: int, tension: float, ratio: float) -> float:
    """Return the prior's normalizer times (1 - ratio), with the original's swapped lengths."""
    split = int(j * m / n)
    upper = 1.0 if split > m else 1 - ratio ** (m - split)
    above = math.exp(-tension * abs((split + 1) / m - j / n)) * upper
    below = math.exp(-tension * abs(split / m - j / n)) * (1 - ratio**split)
    return above + below


@njit(cache=True, nogil=True, error_model="numpy")
def _expected_feature(shapes: np.ndarray, counts: np.ndarray, tension: float) -> float:
    """Sum the prior's expectation of -|i/n - j/m| over all target tokens.

    `counts[s]` sentence pairs have the lengths `shapes[s]`. As in the original, the normalizer is
    taken with the two lengths swapped. That moves the tension a little, and is needed to reproduce
    the original's links.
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
