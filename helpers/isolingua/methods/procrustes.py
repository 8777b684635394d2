"""Orthogonal Procrustes: the paper's map (Xu and Koehn 2021, section 2.1, equation 2).

The paper writes a word as a column, and maps it by W x. Here, as everywhere in this package, a word
is a row and is mapped by `x @ w`, so our matrix is the transpose of theirs.
"""

import numpy as np


def cross_product(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return XᵀY, summed in double precision."""
    return x.T.astype(float) @ y


def procrustes(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the orthogonal matrix that takes each row of `x` nearest to the same row of `y`.

        argmin_{W orthogonal} ‖XW − Y‖_F = UVᵀ,   where UΣVᵀ = svd(XᵀY)        (2)

    An orthogonal matrix keeps all lengths and angles. If the two widths differ, W is rectangular,
    with orthonormal rows or columns.

    Example:
        >>> x = np.array([[1.0, 0.0], [0.0, 1.0], [0.6, 0.8]])
        >>> rotation = np.array([[0.8, 0.6], [-0.6, 0.8]])
        >>> procrustes(x, x @ rotation).round(2).tolist()
        [[0.8, 0.6], [-0.6, 0.8]]

    Reference:
        Schönemann (1966), "A generalized solution of the orthogonal Procrustes problem".
    """
    u, _, vt = np.linalg.svd(cross_product(x, y), full_matrices=False)
    return (u @ vt).astype(np.result_type(x, y))
