"""Compare two lists of scores item by item: a paired test, and a rank correlation."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.stats import binomtest, spearmanr

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.methods.intervals import bootstrap_sums, spearman_interval

Scores: TypeAlias = pd.Series | np.ndarray | Sequence[float]


def _as_numbers(values: Scores, name: str) -> pd.Series | np.ndarray:
    try:
        numbers = values.astype(float) if isinstance(values, pd.Series) else np.array(values, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold True and False, or numbers") from None
    if numbers.ndim != 1:
        raise InputError(f"{name} must have one value an item")
    return numbers


def _match_items(first: Scores, second: Scores, function: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the two scores of each item that has both."""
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
def paired(first: Scores, second: Scores, seed: int | None = 0) -> dict[str, float]:
    """Run a paired bootstrap and McNemar's test on two systems' answers to the same items.

    Args:
        first: For each item, whether the first system got it right.
        second: The same for the second system. Two pandas Series are matched by their index, and
            anything else by position. An item that is missing or NaN in either is left out.
        seed: The seed of the bootstrap.

    Returns:
        `gain`, the first system's lead in percentage points, with its 95% interval `low` to `high`;
        `wins` and `losses`, the items that only the first gets right or wrong; `n`, the items
        compared; and `p`, McNemar's exact two-sided p-value. With no item in common, the gain
        is NaN.

    Example:
        >>> test = il.paired([True] * 9 + [False], [True] * 2 + [False] * 8)
        >>> test["gain"], test["wins"], test["losses"], round(test["p"], 3)
        (70.0, 7, 0, 0.016)
    """
    first_hits, second_hits = _match_items(first, second, "paired")
    differences = first_hits - second_hits
    count = len(differences)
    wins = int((differences > 0).sum())
    losses = int((differences < 0).sum())
    gain = low = high = np.nan
    if count:
        gain = 100 * differences.mean()
        low, high = np.percentile(100 * bootstrap_sums(differences, seed) / count, [2.5, 97.5])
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
def rank_correlation(first: Scores, second: Scores) -> dict[str, float]:
    """Compute Spearman's rank correlation of two scores of the same items.

    Args:
        first: One score for each item.
        second: Another. Two pandas Series are matched by their index, and anything else by
            position. An item that is missing or NaN in either is left out.

    Returns:
        The correlation's `value`, from −1 to 1; its 95% interval `low` to `high`, which treats the
        items as an independent sample; and `n`, the items compared. With fewer than three items,
        or a score that never varies, the value and its interval are NaN.

    Example:
        >>> found = il.rank_correlation([1, 2, 3, 4, 5], [10, 30, 20, 40, 50])
        >>> round(found["value"], 2), found["n"]
        (0.9, 5)
    """
    first_scores, second_scores = _match_items(first, second, "rank_correlation")
    count = len(first_scores)
    if count < 3 or len(set(first_scores)) == 1 or len(set(second_scores)) == 1:
        return {"value": np.nan, "low": np.nan, "high": np.nan, "n": count}
    value = float(spearmanr(first_scores, second_scores).statistic)
    low, high = spearman_interval(value, count)
    return {"value": value, "low": low, "high": high, "n": count}
