"""Intervals and p-values that hold for many estimates at once, by the bootstrap of the largest t.

An estimate comes with each text's *influence* on it, which the jackknife finds. A resample then
moves the estimate by the sum of the influences that it draws, whatever the metric's formula.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from isolingua.methods.intervals import RESAMPLES, bootstrap_sums

FEW_TEXTS = 30  # below this a resample says too little of the tails, and Student's t is used
# A resample that misses the few texts on which two models differ has next to no spread. Its t
# would be vast, and would widen every other estimate's interval.
LEAST_ERROR = 0.5  # of the whole sample's standard error


class Estimate(NamedTuple):
    """`influences` has an entry for every row, which is 0 for those that are not among the `n`."""

    value: float
    influences: np.ndarray
    n: int

    @property
    def error(self) -> float:
        """The jackknife's standard error."""
        return float(np.sqrt((self.influences**2).sum() * self.n / (self.n - 1)))


def jackknife(value: float, without_each: np.ndarray, used: np.ndarray) -> Estimate:
    """An estimate, from its value on all the `used` rows and its value without each of them."""
    count = len(without_each)
    influences = np.zeros(len(used))
    influences[used] = (without_each.mean() - without_each) * (count - 1) / count
    return Estimate(value, influences, count)


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """In which 0 over 0 is 0, and anything else over 0 is infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(numerator == 0, 0, numerator / denominator)


def _resampled_t(estimates: Sequence[Estimate], seed: int) -> np.ndarray:
    """Each estimate's |t| in each resample of the rows, which they all share."""
    influences = np.column_stack([estimate.influences for estimate in estimates])
    sums = bootstrap_sums(np.hstack([influences, influences**2]), seed)
    shifts, squares = np.hsplit(sums, 2)
    counts = np.array([estimate.n for estimate in estimates])
    variances = (squares - shifts**2 / len(influences)) * counts / (counts - 1)
    least = np.array([LEAST_ERROR * estimate.error for estimate in estimates])
    return _ratio(abs(shifts), np.sqrt(np.maximum(variances, least**2)))


def _chance_t(estimates: Sequence[Estimate], seed: int) -> np.ndarray:
    """The |t| that chance alone gives: a row a resample, and a column an estimate.

    Estimates with equally many rows are resampled together, since those may be translations.
    """
    generator = np.random.default_rng([seed, 1])
    draws = np.empty((RESAMPLES, len(estimates)))
    by_length: dict[int, list[int]] = {}
    for column, estimate in enumerate(estimates):
        if estimate.n < FEW_TEXTS:
            draws[:, column] = abs(generator.standard_t(estimate.n - 1, RESAMPLES))
        else:
            by_length.setdefault(len(estimate.influences), []).append(column)
    for offset, columns in enumerate(by_length.values()):
        draws[:, columns] = _resampled_t([estimates[column] for column in columns], seed + offset)
    return draws


def _tested(
    values: np.ndarray, errors: np.ndarray, chance: np.ndarray, confidence: float
) -> pd.DataFrame:
    """Intervals and p-values from the same draws, so that the two never disagree."""
    as_large = (chance >= _ratio(abs(values), errors)).sum(axis=0)
    tail = int((1 - confidence) * (RESAMPLES + 1))
    margins = np.sort(chance, axis=0)[-tail] * errors
    return pd.DataFrame(
        {
            "low": values - margins,
            "high": values + margins,
            "p": (as_large + 1) / (RESAMPLES + 1),
        }
    )


def intervals_and_tests(
    estimates: Sequence[Estimate], confidence: float, seed: int
) -> pd.DataFrame:
    """A row an estimate, with its interval and the p-value of its being 0.

    `low`, `high` and `p` hold for all the estimates at once. `low_alone`, `high_alone` and
    `p_alone` are what each would get if it were the only one.
    """
    values = np.array([estimate.value for estimate in estimates])
    errors = np.array([estimate.error for estimate in estimates])
    chance = _chance_t(estimates, seed)
    together = _tested(values, errors, chance.max(axis=1, keepdims=True), confidence)
    alone = _tested(values, errors, chance, confidence)
    return together.join(alone.add_suffix("_alone"))
