"""Isotropy, isometry and relational similarity (Xu and Koehn 2021, sections 2.3 and 3.4).

These say, before any map is fitted, how well a rotation can work. Each takes r rows of unit norm,
and where there are two spaces, row i of `y` is the translation of row i of `x`.

The paper prints its sums over i ≠ j, which counts each pair twice. Its factor 2 / r(r − 1) is that
of a mean over the pairs i < j, and that is what we compute.
"""

import numpy as np


def pairwise_cosines(x: np.ndarray) -> np.ndarray:
    """Return x_i · x_j for each pair of rows i < j."""
    x = x.astype(float)
    above_diagonal = np.triu_indices(len(x), k=1)
    return (x @ x.T)[above_diagonal]


def isotropy(x: np.ndarray) -> float:
    """Compute D^t, the mean cosine of two rows: 0 if they spread evenly, 1 if they coincide.

        D^t = 2 / r(r − 1) · Σ_{i<j} x_i · x_j        (3)

    The paper samples 1,000 rows. All can be used, since ‖Σ_i x_i‖² = r + 2 Σ_{i<j} x_i · x_j.

    Example:
        >>> isotropy(np.eye(3))
        0.0
        >>> round(isotropy(np.array([[1.0, 0.0], [0.8, 0.6]])), 2)
        0.8
    """
    r = len(x)
    total = x.sum(axis=0, dtype=float)
    return float((total @ total - r) / (r * (r - 1)))


def isometry(x: np.ndarray, y: np.ndarray) -> float:
    """Compute D^m, the mean gap between the two spaces' squared distances: 0 for a rotation.

        D^m = 2 / r(r − 1) · Σ_{i<j} | ‖x_i − x_j‖² − ‖y_i − y_j‖² |        (4)
            = 4 / r(r − 1) · Σ_{i<j} | x_i · x_j − y_i · y_j |              (5)

    The two are equal because ‖a − b‖² = 2 − 2 a · b for vectors of unit norm.

    Example:
        >>> x = np.array([[1.0, 0.0], [0.8, 0.6]])
        >>> isometry(x, -x), isometry(x, np.eye(2))
        (0.0, 1.6)
    """
    gaps = np.abs(pairwise_cosines(x) - pairwise_cosines(y))
    return float(2 * gaps.mean())


def relational_similarity(x: np.ndarray, y: np.ndarray) -> float:
    """Compute RS, the correlation between the two spaces' cosines: 1 for a rotation.

        RS = Pearson's ρ of x_i · x_j and y_i · y_j, over the pairs i < j

    Example:
        >>> x = np.array([[1.0, 0.0], [0.8, 0.6], [0.0, 1.0]])
        >>> round(relational_similarity(x, -x), 2), round(relational_similarity(x, x[::-1]), 2)
        (1.0, 0.88)

    Reference:
        Vulić et al. (2020), "Are all good word vector spaces isomorphic?".
    """
    correlations = np.corrcoef(pairwise_cosines(x), pairwise_cosines(y))
    return float(correlations[0, 1])
