"""Least squares: a map that need not be orthogonal (Xu and Koehn 2021, section 2.1, equation 1)."""

import numpy as np

from isolingua.methods.procrustes import cross_product

# Keeps XᵀX invertible when there are fewer pairs than dimensions.
SMALLEST_RIDGE = 1e-9


def ridge_gram(x: np.ndarray, ridge: float) -> np.ndarray:
    """Return XᵀX + λI, where λ is `ridge` times the mean eigenvalue of XᵀX.

    So one value of `ridge` means the same for any number of pairs and any width.
    """
    gram = cross_product(x, x)
    penalty = max(ridge, SMALLEST_RIDGE) * np.trace(gram) / len(gram)
    return gram + penalty * np.eye(len(gram))


def least_squares(x: np.ndarray, y: np.ndarray, ridge: float) -> np.ndarray:
    """Find the matrix that takes each row of `x` nearest to that of `y`, with a ridge penalty.

        argmin_W ‖XW − Y‖²_F + λ‖W‖²_F = (XᵀX + λI)⁻¹ XᵀY

    With λ = 0 this is equation 1. Unlike a rotation it can stretch the space, and so it overfits
    a small dictionary unless λ holds it back.

    Example:
        >>> y = np.array([[2.0, 1.0], [4.0, 3.0]])
        >>> least_squares(np.eye(2), y, ridge=0).round(2).tolist()
        [[2.0, 1.0], [4.0, 3.0]]
        >>> least_squares(np.eye(2), y, ridge=1).round(2).tolist()
        [[1.0, 0.5], [2.0, 1.5]]

    Reference:
        Mikolov et al. (2013), "Exploiting similarities among languages for machine translation".
    """
    return np.linalg.solve(ridge_gram(x, ridge), cross_product(x, y))
