"""The whitened map: both languages move into a third, shared space. It is not in the paper."""

import numpy as np

from isolingua.methods.least_squares import ridge_gram
from isolingua.methods.procrustes import cross_product


def whitening_matrix(x: np.ndarray, ridge: float) -> np.ndarray:
    """Return (XᵀX + λI)^(−1/2), which gives the rows the same variance in every direction."""
    eigenvalues, eigenvectors = np.linalg.eigh(ridge_gram(x, ridge))
    return (eigenvectors / np.sqrt(eigenvalues)) @ eigenvectors.T


def whitened_maps(x: np.ndarray, y: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """Whiten each side, rotate the two onto each other, and re-weight the shared directions.

        W_x = A U Σ^(1/2),   W_y = B V Σ^(1/2),   where UΣVᵀ = svd((XA)ᵀ YB)

    A and B are the whitening matrices of X and Y. Σ holds the correlation of the two sides along
    each shared direction, so the directions on which they agree count most. Returns W_x and W_y.

    Example:
        No rotation undoes a stretch, but whitening does:

        >>> x = np.array([[1.0, 0.0], [0.0, 1.0], [0.6, 0.8]])
        >>> y = x * [5, 1]
        >>> w_x, w_y = whitened_maps(x, y, ridge=0)
        >>> np.allclose(x @ w_x, y @ w_y, atol=1e-6)
        True

    Reference:
        Artetxe et al. (2018), "Generalizing and improving bilingual word embedding mappings with a
        multi-step framework of linear transformations".
    """
    a = whitening_matrix(x, ridge)
    b = whitening_matrix(y, ridge)
    u, correlations, vt = np.linalg.svd(a @ cross_product(x, y) @ b, full_matrices=False)
    weights = np.sqrt(correlations)
    return (a @ u) * weights, (b @ vt.T) * weights
