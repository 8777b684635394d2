"""How alike two spaces are: Xu and Koehn's D^t and D^m, and relational similarity."""

from typing import Any

import numpy as np

from isolingua.errors import InputError
from isolingua.spaces.normalization import unit

SAMPLE = 1000
FREQUENT = 1500


def _cosines(x: np.ndarray) -> np.ndarray:
    """The cosine of each unordered pair of rows."""
    x = x.astype(float)
    return (x @ x.T)[np.triu_indices(len(x), k=1)]


def _paired(x: Any, y: Any, least: int) -> tuple[np.ndarray, np.ndarray]:
    x, y = unit(x), unit(y)
    if len(x) != len(y) or len(x) < least:
        raise InputError(f"needs the same {least} or more words twice, not {len(x)} and {len(y)}")
    return x, y


def isotropy(x: Any) -> float:
    """D^t, the mean cosine of all pairs of rows: 0 if they spread evenly, 1 if they coincide.

    The paper samples 1,000 rows. No sample is needed, as the sum of all the cosines is the
    squared length of the sum of the rows.
    """
    x, _ = _paired(x, x, 2)
    total, n = x.sum(axis=0, dtype=float), len(x)
    return float((total @ total - n) / (n * (n - 1)))


def isometry(x: Any, y: Any, *, sample: int = SAMPLE, seed: int = 0) -> float:
    """D^m, the mean gap between a squared distance in `x` and its twin in `y`; 0 is best.

    Rows are scaled to unit length, and at most `sample` of them are drawn at random.
    """
    x, y = _paired(x, y, 2)
    rows = np.random.default_rng(seed).permutation(len(x))[:sample]
    return float(2 * np.abs(_cosines(x[rows]) - _cosines(y[rows])).mean())


def relational_similarity(x: Any, y: Any, *, top: int = FREQUENT) -> float:
    """RS, the Pearson correlation of the cosines in `x` with their twins in `y`; 1 is best.

    It uses the first `top` rows, which in anchors are the most frequent words.
    """
    x, y = _paired(x, y, 3)
    return float(np.corrcoef(_cosines(x[:top]), _cosines(y[:top]))[0, 1])


def describe(x: np.ndarray, y: np.ndarray, seed: int = 0) -> dict[str, float]:
    """One row of the paper's Table 2."""
    return {
        "Dt source": isotropy(x),
        "Dt target": isotropy(y),
        "Dm": isometry(x, y, seed=seed),
        "RS": relational_similarity(x, y),
    }
