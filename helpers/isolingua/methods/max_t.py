"""Simultaneous intervals and p-values, by a max-t bootstrap with jackknife standard errors.

Among twenty separate 95% intervals, one is expected to miss. Intervals that hold all at once are

    θ_m ± q se_m,   where q is the 95th percentile of max_m |θ*_m − θ_m| / se*_m

and a star marks the value in a resample of the texts. Estimates share their resamples, so q allows
for their correlation, which Bonferroni's correction would not.

The jackknife gives each text's influence on an estimate. A resample then moves the estimate by the
sum of the influences that it draws, so no metric needs computing again, whatever its formula.

Reference:
    Westfall and Young (1993), "Resampling-Based Multiple Testing", on the single-step method.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isolingua.methods.intervals import RESAMPLES, bootstrap_sums

# With fewer texts, resamples say too little of the tails, and Student's t takes their place.
MIN_TEXTS_TO_RESAMPLE = 30
# A resample that misses the few texts on which two models differ has next to no spread. Its t would
# be vast and would widen every interval, so its error counts as at least this share of the whole's.
MIN_ERROR_SHARE = 0.5


class Estimate(NamedTuple):
    """A statistic of n texts. `influences` has an entry a row, which is 0 for an unused row."""

    value: float
    influences: np.ndarray
    n: int

    @property
    def standard_error(self) -> float:
        """The jackknife's standard error, √(n / (n − 1) Σ_i u_i²), for the influences u."""
        return float(np.sqrt((self.influences**2).sum() * self.n / (self.n - 1)))


def jackknife(value: float, leave_one_out: np.ndarray, used: np.ndarray) -> Estimate:
    """Find each text's influence u_i on a statistic θ, from its value θ_(i) without that text.

        u_i = (mean θ_(·) − θ_(i)) (n − 1) / n

    `used` marks the n rows behind the statistic, among all the rows of the corpus.

    Example:
        For the mean of 1, 2 and 6, the standard error is the usual one, √(7/3).

        >>> mean = jackknife(3.0, np.array([4.0, 3.5, 1.5]), used=np.full(3, True))
        >>> round(mean.standard_error, 3)
        1.528
    """
    count = len(leave_one_out)
    influences = np.zeros(len(used))
    influences[used] = (leave_one_out.mean() - leave_one_out) * (count - 1) / count
    return Estimate(value, influences, count)


def simultaneous_intervals(
    estimates: Sequence[Estimate], confidence: float, seed: int
) -> dict[str, np.ndarray]:
    """Return each estimate's interval, and the p-value of its being zero.

    `low`, `high` and `p` hold for all the estimates at once. `low_alone`, `high_alone` and
    `p_alone` are what each would get if it were the only one.

    Example:
        Twenty true means are zero. Alone, one of them seems not to be; together, none does.

        >>> samples = np.random.default_rng(0).normal(size=(20, 100))
        >>> used = np.full(100, True)
        >>> means = [jackknife(x.mean(), (x.sum() - x) / 99, used) for x in samples]
        >>> found = simultaneous_intervals(means, confidence=0.95, seed=0)
        >>> int((found["p_alone"] < 0.05).sum()), int((found["p"] < 0.05).sum())
        (1, 0)
    """
    values = np.array([estimate.value for estimate in estimates])
    errors = np.array([estimate.standard_error for estimate in estimates])
    null_t = _null_distribution(estimates, seed)
    max_t = null_t.max(axis=1, keepdims=True)
    together = _intervals_and_p_values(values, errors, max_t, confidence)
    alone = _intervals_and_p_values(values, errors, null_t, confidence)
    return together | {f"{name}_alone": column for name, column in alone.items()}


def _null_distribution(estimates: Sequence[Estimate], seed: int) -> np.ndarray:
    """Draw the |t| that chance alone gives, with a row a resample and a column an estimate.

    Estimates with equally many rows are resampled together, since those may be translations.
    """
    generator = np.random.default_rng([seed, 1])
    null_t = np.empty((RESAMPLES, len(estimates)))
    columns_by_length: dict[int, list[int]] = {}
    for column, estimate in enumerate(estimates):
        if estimate.n < MIN_TEXTS_TO_RESAMPLE:
            null_t[:, column] = abs(generator.standard_t(estimate.n - 1, RESAMPLES))
        else:
            columns_by_length.setdefault(len(estimate.influences), []).append(column)
    for offset, columns in enumerate(columns_by_length.values()):
        null_t[:, columns] = _bootstrap_t([estimates[column] for column in columns], seed + offset)
    return null_t


def _bootstrap_t(estimates: Sequence[Estimate], seed: int) -> np.ndarray:
    """Return |θ* − θ| / se* of each estimate, in resamples of the rows that they all share."""
    influences = np.column_stack([estimate.influences for estimate in estimates])
    sums = bootstrap_sums(np.hstack([influences, influences**2]), seed)
    shifts, squares = np.hsplit(sums, 2)
    counts = np.array([estimate.n for estimate in estimates])
    variances = (squares - shifts**2 / len(influences)) * counts / (counts - 1)
    least_errors = np.array([MIN_ERROR_SHARE * estimate.standard_error for estimate in estimates])
    return _absolute_t(shifts, np.sqrt(np.maximum(variances, least_errors**2)))


def _intervals_and_p_values(
    values: np.ndarray, errors: np.ndarray, null_t: np.ndarray, confidence: float
) -> dict[str, np.ndarray]:
    """Take intervals and p-values from the same draws, so that the two never disagree."""
    as_extreme = (null_t >= _absolute_t(values, errors)).sum(axis=0)
    tail = int((1 - confidence) * (RESAMPLES + 1))
    margins = np.sort(null_t, axis=0)[-tail] * errors
    return {
        "low": values - margins,
        "high": values + margins,
        "p": (as_extreme + 1) / (RESAMPLES + 1),
    }


def _absolute_t(values: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Return |value| / error, where 0 / 0 is 0 and anything else over 0 is infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(values == 0, 0, abs(values) / errors)
