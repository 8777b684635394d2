"""The 95% intervals and paired tests that stand beside the scores."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.stats import binomtest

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


def _as_numbers(hits: Hits, name: str) -> pd.Series | np.ndarray:
    try:
        numbers = hits.astype(float) if isinstance(hits, pd.Series) else np.array(hits, float)
    except (TypeError, ValueError):
        raise InputError(f"paired(): `{name}` must hold True and False, or numbers") from None
    if numbers.ndim != 1:
        raise InputError(f"paired(): `{name}` must have one value an item")
    return numbers


def _differences(first: Hits, second: Hits) -> np.ndarray:
    """The first's hit minus the second's, for the items that both have."""
    first_numbers = _as_numbers(first, "first")
    second_numbers = _as_numbers(second, "second")
    by_index = isinstance(first, pd.Series) and isinstance(second, pd.Series)
    if not by_index and len(first) != len(second):
        raise InputError(
            f"paired(): {len(first):,} hits cannot be paired with {len(second):,}; "
            "give two pandas Series to match the items by their index"
        )
    differences = np.asarray(first_numbers - second_numbers)
    return differences[~np.isnan(differences)]


@type_checked
def paired(first: Hits, second: Hits, seed: int | None = 0) -> dict[str, float]:
    """Compare two systems' hits on the same items, which pandas Series match by their index.

    Gives the `gain` of the first in points with its bootstrap interval, the items that only the
    first gets right (`wins`) or wrong (`losses`), and McNemar's exact two-sided `p`. With no item
    in common, `n` is 0 and the gain is NaN.
    """
    differences = _differences(first, second)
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
