"""Procrustes and the measures of two spaces' shapes, for a user's arrays.

These check their input, and call `methods/procrustes.py` and `methods/geometry.py`.
"""

from typing import TYPE_CHECKING

import numpy as np

from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError
from isolingua.methods import geometry
from isolingua.methods.normalization import unit
from isolingua.methods.procrustes import procrustes as solve_procrustes
from isolingua.spaces.matrices import as_finite_rows, as_nonzero_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# The paper's numbers of words for D^m and for RS (section 4.3).
ISOMETRY_SAMPLE = 1000
FREQUENT_WORDS = 1500

Seed = int | np.random.Generator | np.random.SeedSequence | None


def procrustes(x: "ArrayLike", y: "ArrayLike") -> np.ndarray:
    """Solve the orthogonal Procrustes problem: find the rotation that best takes `x` to `y`.

    Args:
        x: One row for each source word.
        y: The vector of each one's translation.

    Returns:
        The orthogonal matrix `w` for which `x @ w` is nearest to `y`. If the widths differ, it is
        semi-orthogonal.

    Example:
        >>> il.procrustes([[1, 0], [0, 1]], [[4, 3], [-3, 4]]).round(2).tolist()
        [[0.8, 0.6], [-0.6, 0.8]]
    """
    x = as_finite_rows(x)
    y = as_finite_rows(y)
    if len(x) != len(y):
        raise InputError(f"x has {len(x):,} rows but y has {len(y):,}; they must be pairs")
    return solve_procrustes(x, y)


def isotropy(x: "ArrayLike") -> float:
    """Measure D^t, the mean cosine over all pairs of rows (the paper's equation 3).

    Args:
        x: One row for each word. All are used, where the paper samples 1,000.

    Returns:
        0 if the rows spread evenly in all directions, and 1 if they all point one way.

    Example:
        >>> round(il.isotropy([[5, 0], [4, 3]]), 2)
        0.8
    """
    rows = unit(as_nonzero_rows(x))
    if len(rows) < 2:
        raise InputError(f"needs 2 or more words, not {len(rows)}")
    return geometry.isotropy(rows)


@type_checked
def isometry(
    x: "ArrayLike", y: "ArrayLike", *, sample: int | None = ISOMETRY_SAMPLE, seed: Seed = 0
) -> float:
    """Measure D^m, the mean gap between two spaces' squared distances (the paper's equation 4).

    Args:
        x: One row for each source word. Rows are scaled to unit norm first.
        y: The vector of each one's translation.
        sample: The most rows to draw at random; None for all.
        seed: The seed of that draw.

    Returns:
        A number from 0 to 4, which is 0 if one space is a rotation of the other.

    Example:
        >>> round(il.isometry([[5, 0], [4, 3]], [[1, 0], [0, 1]]), 2)
        1.6
    """
    require_at_least("sample", sample, 2)
    if isinstance(seed, int):
        require_at_least("seed", seed, 0)
    x, y = _as_unit_pairs(x, y, fewest=2)
    rows = np.random.default_rng(seed).permutation(len(x))[:sample]
    return geometry.isometry(x[rows], y[rows])


@type_checked
def relational_similarity(
    x: "ArrayLike", y: "ArrayLike", *, top: int | None = FREQUENT_WORDS
) -> float:
    """Measure RS, the Pearson correlation between two spaces' cosines (Vulić et al. 2020).

    Args:
        x: One row for each source word.
        y: The vector of each one's translation.
        top: How many rows to use from the top, where anchors have their most frequent words; None
            for all.

    Returns:
        A number from −1 to 1, which is 1 if one space is a rotation of the other.

    Example:
        >>> x = np.array([[5, 0], [4, 3], [0, 5]])
        >>> round(il.relational_similarity(x, -x), 2)
        1.0
    """
    require_at_least("top", top, 3)
    x, y = _as_unit_pairs(x, y, fewest=3)
    return geometry.relational_similarity(x[:top], y[:top])


@type_checked
def describe_geometry(x: "ArrayLike", y: "ArrayLike", seed: Seed = 0) -> dict[str, float]:
    """Measure isotropy, isometry and relational similarity: one row of the paper's Table 2.

    Args:
        x: One row for each source word.
        y: The vector of each one's translation.
        seed: The seed of the sample for `isometry`.

    Returns:
        `Dt source` and `Dt target`, the `isotropy` of each space; `Dm`, their `isometry`; and `RS`,
        their `relational_similarity`.

    Example:
        >>> x = np.array([[5, 0], [4, 3], [0, 5]])
        >>> pd.Series(il.describe_geometry(x, -x)).round(2).to_dict()
        {'Dt source': 0.47, 'Dt target': 0.47, 'Dm': 0.0, 'RS': 1.0}
    """
    return {
        "Dt source": isotropy(x),
        "Dt target": isotropy(y),
        "Dm": isometry(x, y, seed=seed),
        "RS": relational_similarity(x, y),
    }


def _as_unit_pairs(x: "ArrayLike", y: "ArrayLike", fewest: int) -> tuple[np.ndarray, np.ndarray]:
    """Check that the rows pair up, and scale them to unit norm."""
    x = as_nonzero_rows(x)
    y = as_nonzero_rows(y)
    if len(x) != len(y) or len(x) < fewest:
        raise InputError(f"needs the same {fewest} or more words twice, not {len(x)} and {len(y)}")
    return unit(x), unit(y)
