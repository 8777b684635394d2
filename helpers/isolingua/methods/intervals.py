"""The 95% intervals that stand beside the scores: Wilson's, the bootstrap's and Fisher's."""

import numpy as np
from scipy.stats import norm

# The standard normal quantile that leaves 2.5% in each tail.
Z_95 = float(norm.ppf(0.975))
# With 2,000 resamples, each end of a 95% interval has 50 of them beyond it.
RESAMPLES = 2000


def wilson_interval(successes: float, trials: float) -> tuple[float, float]:
    """Return the 95% Wilson score interval of a proportion p = successes / n, as shares.

        (p + z²/2n ± z √(p(1 − p)/n + z²/4n²)) / (1 + z²/n)

    The counts may be fractional, as an effective sample size is. With no trials both ends are NaN.

    Example:
        >>> low, high = wilson_interval(81, 263)
        >>> round(low, 4), round(high, 4)
        (0.2553, 0.3662)

    Reference:
        Wilson (1927), "Probable inference, the law of succession, and statistical inference".
    """
    if trials == 0:
        return np.nan, np.nan
    share = successes / trials
    correction = Z_95**2 / trials
    centre = (share + correction / 2) / (1 + correction)
    variance = share * (1 - share) / trials + correction / (4 * trials)
    margin = Z_95 * np.sqrt(variance) / (1 + correction)
    low = 0.0 if successes == 0 else centre - margin
    high = 1.0 if successes == trials else centre + margin
    return float(low), float(high)


def bootstrap_sums(rows: np.ndarray, seed: int | None = 0) -> np.ndarray:
    """Resample the n rows with replacement, and return the column sums of each resample.

        S_b = Σ_i c_bi row_i,   where c_bi counts how often resample b drew row i

    A statistic that is a ratio of sums, such as bits per character, can be computed from each S_b.
    The 2.5th and 97.5th percentiles of those values are its 95% interval.

    Example:
        >>> hits = np.array([1] * 80 + [0] * 20)
        >>> np.percentile(bootstrap_sums(hits), [2.5, 97.5]).tolist()
        [72.0, 88.0]

    Reference:
        Efron (1979), "Bootstrap methods: another look at the jackknife".
    """
    generator = np.random.default_rng(seed)
    count = len(rows)
    sums = []
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(generator.integers(count, size=count), minlength=count)
        sums.append(times_drawn @ rows)
    return np.array(sums)


def spearman_interval(correlation: float, count: int) -> tuple[float, float]:
    """Return the 95% interval of Spearman's correlation r over n items, by Fisher's transform.

        tanh(artanh r ± z √((1 + r²/2) / (n − 3)))

    Three items give the whole range from −1 to 1.

    Example:
        >>> low, high = spearman_interval(0.78, 21)
        >>> round(low, 2), round(high, 2)
        (0.48, 0.92)

    Reference:
        Bonett and Wright (2000), "Sample size requirements for estimating Pearson, Kendall and
        Spearman correlations".
    """
    if count == 3:
        return -1.0, 1.0
    # A perfect order would get no width, so it counts as half a swap of neighbours from perfect.
    limit = 1 - 6 / (count * (count**2 - 1))
    centre = np.arctanh(np.clip(correlation, -limit, limit))
    margin = Z_95 * np.sqrt((1 + correlation**2 / 2) / (count - 3))
    low = min(float(np.tanh(centre - margin)), correlation)
    high = max(float(np.tanh(centre + margin)), correlation)
    return low, high
