"""The 95% intervals that stand beside the scores."""

import numpy as np
from scipy.stats import binomtest


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The Wilson score interval of a proportion; NaN when there are no trials."""
    if trials == 0:
        return np.nan, np.nan
    interval = binomtest(int(successes), int(trials)).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)
