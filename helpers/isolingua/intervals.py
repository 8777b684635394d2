"""The 95% intervals and paired tests that stand beside the scores."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.stats import binomtest, norm, spearmanr

from isolingua.arguments import type_checked
from isolingua.errors import InputError

RESAMPLES = 2000

Hits: TypeAlias = pd.Series | np.ndarray | Sequence[float]


@type_checked
def wilson(successes: float, trials: float) -> tuple[float, float]:
    """The Wilson score interval of a proportion; NaN when there are no trials."""
    if trials == 0:
        return np.nan, np.nan
    if not 0 <= successes <= trials or trials < 1:
        raise InputError(f"there cannot be {successes} successes in {trials} trials")
    interval = binomtest(int(successes), int(trials)).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)


@type_checked
def resampled_sums(rows: np.ndarray | Sequence[float], seed: int | None = 0) -> np.ndarray:
    """The column sums of each bootstrap resample of the rows."""
    generator = np.random.default_rng(seed)
    count = len(rows)
    sums = []
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(generator.integers(count, size=count), minlength=count)
        sums.append(times_drawn @ rows)
    return np.array(sums)


def _as_numbers(values: Hits, name: str) -> pd.Series | np.ndarray:
    try:
        numbers = values.astype(float) if isinstance(values, pd.Series) else np.array(values, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold True and False, or numbers") from None
    if numbers.ndim != 1:
        raise InputError(f"{name} must have one value an item")
    return numbers


def _matched(first: Hits, second: Hits, function: str) -> tuple[np.ndarray, np.ndarray]:
    """The two values of each item that both have."""
    first_numbers = _as_numbers(first, f"{function}(): `first`")
    second_numbers = _as_numbers(second, f"{function}(): `second`")
    if isinstance(first_numbers, pd.Series) and isinstance(second_numbers, pd.Series):
        first_numbers, second_numbers = first_numbers.align(second_numbers)
    elif len(first) != len(second):
        raise InputError(
            f"{function}(): {len(first):,} values cannot be paired with {len(second):,}; "
            "give two pandas Series to match the items by their index"
        )
    both = np.array([first_numbers, second_numbers])
    both = both[:, ~np.isnan(both).any(axis=0)]
    return both[0], both[1]


@type_checked
def paired(first: Hits, second: Hits, seed: int | None = 0) -> dict[str, float]:
    """Compare two systems' hits on the same items, which pandas Series match by their index.

    Gives the `gain` of the first in points with its bootstrap interval, the items that only the
    first gets right (`wins`) or wrong (`losses`), and McNemar's exact two-sided `p`. With no item
    in common, `n` is 0 and the gain is NaN.
    """
    first_hits, second_hits = _matched(first, second, "paired")
    differences = first_hits - second_hits
    count = len(differences)
    wins = int((differences > 0).sum())
    losses = int((differences < 0).sum())
    gain = low = high = np.nan
    if count:
        gain = 100 * differences.mean()
        low, high = np.percentile(100 * resampled_sums(differences, seed) / count, [2.5, 97.5])
    return {
        "gain": float(gain),
        "low": float(low),
        "high": float(high),
        "wins": wins,
        "losses": losses,
        "n": count,
        "p": float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0,
    }


@type_checked
def rank_correlation(first: Hits, second: Hits) -> dict[str, float]:
    """Spearman's correlation of two scores of the same items, which Series match by their index.

    Gives the `value`, its 95% interval `low` to `high`, and the `n` items that have both scores.
    The interval is Fisher's, with Bonett and Wright's standard error for ranks. It treats the items
    as an independent sample, and is the whole range for three. With fewer, or if either score never
    varies, there is no correlation, and all three numbers are NaN.
    """
    first_scores, second_scores = _matched(first, second, "rank_correlation")
    count = len(first_scores)
    if count < 3 or len(set(first_scores)) == 1 or len(set(second_scores)) == 1:
        return {"value": np.nan, "low": np.nan, "high": np.nan, "n": count}
    value = float(spearmanr(first_scores, second_scores).statistic)
    if count == 3:
        return {"value": value, "low": -1.0, "high": 1.0, "n": count}

    # A perfect order would get no width, so it counts as half a swap of neighbours from perfect.
    limit = 1 - 6 / (count * (count**2 - 1))
    centre = np.arctanh(np.clip(value, -limit, limit))
    margin = norm.ppf(0.975) * np.sqrt((1 + value**2 / 2) / (count - 3))
    low = min(float(np.tanh(centre - margin)), value)
    high = max(float(np.tanh(centre + margin)), value)
    return {"value": value, "low": low, "high": high, "n": count}
