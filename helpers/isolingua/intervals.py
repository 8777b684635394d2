"""The 95% intervals and paired tests that stand beside the scores."""

from typing import Any

import numpy as np
from scipy.stats import binomtest

RESAMPLES = 2000


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The Wilson score interval of a proportion; NaN when there are no trials."""
    if trials == 0:
        return np.nan, np.nan
    interval = binomtest(int(successes), int(trials)).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)


def resampled_sums(rows: np.ndarray, seed: int = 0) -> np.ndarray:
    """The column sums of each bootstrap resample of the rows."""
    random, n = np.random.default_rng(seed), len(rows)
    draws = (np.bincount(random.integers(n, size=n), minlength=n) for _ in range(RESAMPLES))
    return np.array([counts @ rows for counts in draws])


def paired(first: Any, second: Any, seed: int = 0) -> dict[str, float]:
    """Compare two systems' hits on the same items, which pandas Series match by their index.

    Gives the `gain` of the first in points with its bootstrap interval, the items that only the
    first gets right (`wins`) or wrong (`losses`), and McNemar's exact two-sided `p`.
    """
    gaps = np.asarray(first * 1.0 - second * 1.0)
    gaps = gaps[~np.isnan(gaps)]
    wins, losses = int((gaps > 0).sum()), int((gaps < 0).sum())
    low, high = np.percentile(100 * resampled_sums(gaps, seed) / len(gaps), [2.5, 97.5])
    return {
        "gain": 100 * float(gaps.mean()),
        "low": float(low),
        "high": float(high),
        "wins": wins,
        "losses": losses,
        "n": len(gaps),
        "p": float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0,
    }
