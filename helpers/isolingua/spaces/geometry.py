"""How alike two spaces are: Xu and Koehn's D^t and D^m, and relational similarity."""

from typing import TYPE_CHECKING

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.spaces.inputs import require_at_least
from isolingua.spaces.normalization import unit

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

SAMPLE = 1000
FREQUENT = 1500

Seed = int | np.random.Generator | np.random.SeedSequence | None


def _cosines(x: np.ndarray) -> np.ndarray:
    """The cosine of each unordered pair of unit rows."""
    x = x.astype(float)
    above_diagonal = np.triu_indices(len(x), k=1)
    return (x @ x.T)[above_diagonal]


def _paired_units(x: "ArrayLike", y: "ArrayLike", fewest: int) -> tuple[np.ndarray, np.ndarray]:
    x = unit(x)
    y = unit(y)
    if len(x) != len(y) or len(x) < fewest:
        raise InputError(f"needs the same {fewest} or more words twice, not {len(x)} and {len(y)}")
    return x, y


def isotropy(x: "ArrayLike") -> float:
    """D^t, the mean cosine of all pairs of rows: 0 if they spread evenly, 1 if they coincide.

    The paper samples 1,000 rows. No sample is needed, as the sum of all the cosines is the
    squared length of the sum of the rows.
    """
    rows = unit(x)
    n = len(rows)
    if n < 2:
        raise InputError(f"needs 2 or more words, not {n}")
    total = rows.sum(axis=0, dtype=float)
    return float((total @ total - n) / (n * (n - 1)))


@type_checked
def isometry(
    x: "ArrayLike", y: "ArrayLike", *, sample: int | None = SAMPLE, seed: Seed = 0
) -> float:
    """D^m, the mean gap between a squared distance in `x` and its twin in `y`; 0 is best.

    Rows are scaled to unit length, and at most `sample` of them are drawn at random.
    """
    require_at_least("sample", sample, 2)
    if isinstance(seed, int):
        require_at_least("seed", seed, 0)
    x, y = _paired_units(x, y, fewest=2)
    rows = np.random.default_rng(seed).permutation(len(x))[:sample]
    gaps = np.abs(_cosines(x[rows]) - _cosines(y[rows]))
    return float(2 * gaps.mean())  # between unit vectors, a squared distance is 2 - 2 cos


@type_checked
def relational_similarity(x: "ArrayLike", y: "ArrayLike", *, top: int | None = FREQUENT) -> float:
    """RS, the Pearson correlation of the cosines in `x` with their twins in `y`; 1 is best.

    It uses the first `top` rows, which in anchors are the most frequent words.
    """
    require_at_least("top", top, 3)
    x, y = _paired_units(x, y, fewest=3)
    correlations = np.corrcoef(_cosines(x[:top]), _cosines(y[:top]))
    return float(correlations[0, 1])


@type_checked
def describe_geometry(x: "ArrayLike", y: "ArrayLike", seed: Seed = 0) -> dict[str, float]:
    """One row of the paper's Table 2, for two spaces whose rows are pairs.

    `Dt source` and `Dt target` are the `isotropy` of each, `Dm` is their `isometry` on a sample
    drawn with `seed`, and `RS` is their `relational_similarity`.
    """
    return {
        "Dt source": isotropy(x),
        "Dt target": isotropy(y),
        "Dm": isometry(x, y, seed=seed),
        "RS": relational_similarity(x, y),
    }
