"""RCSLS: a map that is trained on the score by which it is tested. It is not in the paper.

Reference:
    Joulin et al. (2018), "Loss in translation: learning bilingual word mapping with a retrieval
    criterion".
"""

import numpy as np

from isolingua.methods.csls import NEIGHBOURS, row_blocks
from isolingua.methods.procrustes import procrustes

# The loss is a mean over the pairs, so its gradient is small. A step that is too long gets halved.
FIRST_STEP_SIZE = 25.0


def rcsls_loss(w: np.ndarray, x: np.ndarray, y: np.ndarray, k: int) -> tuple[float, np.ndarray]:
    """Return minus the mean CSLS of the n pairs, and its gradient with respect to `w`.

        L(W) = (1 / n) Σ_i [−2 x_i W · y_i + r_T(x_i W) + r_S(y_i)]

    The hubness r is taken among the pairs themselves, and x_i W is not scaled back to unit norm.

    Example:
        >>> loss, gradient = rcsls_loss(np.eye(2), np.eye(2), np.eye(2), k=2)
        >>> loss, gradient.tolist()
        (-1.0, [[-0.5, 0.5], [0.5, -0.5]])
    """
    mapped = x @ w
    mean_near_y = y[_nearest_rows(mapped, y, k)].mean(axis=1)
    mean_near_x = x[_nearest_rows(y, mapped, k)].mean(axis=1)
    gradient = (x.T @ (mean_near_y - 2 * y) + mean_near_x.T @ y) / len(x)
    loss = float((gradient * w).sum())  # with the neighbours fixed, the loss is linear in w
    return loss, gradient


def rcsls(x: np.ndarray, y: np.ndarray, steps: int, k: int = NEIGHBOURS) -> np.ndarray:
    """Lower `rcsls_loss` by gradient descent from Procrustes, halving any step that fails.

    Example:
        >>> x = np.array([[1.0, 0.0], [0.0, 1.0], [0.6, 0.8]])
        >>> before, _ = rcsls_loss(procrustes(x, x), x, x, k=2)
        >>> after, _ = rcsls_loss(rcsls(x, x, steps=5, k=2), x, x, k=2)
        >>> after < before
        True
    """
    w = procrustes(x, y)
    loss, gradient = rcsls_loss(w, x, y, k)
    step_size = FIRST_STEP_SIZE
    for _ in range(steps):
        new_w = w - step_size * gradient
        new_loss, new_gradient = rcsls_loss(new_w, x, y, k)
        if new_loss < loss:
            w = new_w
            loss = new_loss
            gradient = new_gradient
        else:
            step_size /= 2
    return w


def _nearest_rows(x: np.ndarray, others: np.ndarray, k: int) -> np.ndarray:
    """For each row of `x`, find the `k` rows of `others` with the largest products, in no order."""
    k = min(k, len(others))
    nearest = np.empty((len(x), k), np.intp)
    for part in row_blocks(len(x), len(others)):
        nearest[part] = np.argpartition(x[part] @ others.T, -k)[:, -k:]
    return nearest
