"""Iterative normalization (Xu and Koehn 2021, section 3.4, equations 6 and 7).

Contextual vectors crowd into a narrow cone, of another width in each language, and no rotation can
turn one cone into the other. Two steps, repeated, spread them over the whole sphere:

    z_i = x_i / ‖x_i‖                 (6)  scale to unit norm
    x_i = z_i − (1 / N) Σ_j z_j       (7)  centre

Each step partly undoes the other, but five rounds are enough. We end on step 6, so that the product
of two rows is their cosine.
"""

import numpy as np


def unit(x: np.ndarray) -> np.ndarray:
    """Scale each row to unit norm (equation 6).

    Example:
        >>> unit(np.array([[3.0, 4.0]])).tolist()
        [[0.6, 0.8]]
    """
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def iterative_normalize(x: np.ndarray, iterations: int) -> tuple[np.ndarray, np.ndarray]:
    """Alternately scale the rows to unit norm and centre them.

    Returns the normalized rows, and the mean that each round subtracted, for `apply_normalization`.

    Example:
        >>> z, means = iterative_normalize(np.array([[4.0, 3.0], [4.0, -3.0]]), iterations=1)
        >>> z.tolist(), means.tolist()
        ([[0.0, 1.0], [0.0, -1.0]], [[0.8, 0.0]])

    Reference:
        Zhang et al. (2019), "Are girls neko or shōjo? Cross-lingual alignment of non-isomorphic
        embeddings with iterative normalization".
    """
    z = unit(x)
    means = np.empty((iterations, z.shape[1]), z.dtype)
    for iteration in range(iterations):
        means[iteration] = z.mean(axis=0, dtype=float)
        z = unit(z - means[iteration])
    return z, means


def apply_normalization(x: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Normalize new rows, such as a word in a new sentence, with the means of an earlier run.

    Example:
        >>> apply_normalization(np.array([[8.0, 6.0]]), means=np.array([[0.8, 0.0]])).tolist()
        [[0.0, 1.0]]
    """
    z = unit(x)
    for mean in means:
        z = unit(z - mean)
    return z
