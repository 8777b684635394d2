"""Linear maps from paired rows `x` to `y`: Procrustes, and the presets that try to beat it."""

from typing import Any

import numpy as np

from isolingua.errors import InputError
from isolingua.spaces.normalization import as_rows, unit
from isolingua.spaces.retrieval import Index, neighbours

REFINED_WORDS = 5000  # refinement pairs only the most frequent, whose vectors are the best


def procrustes(x: Any, y: Any) -> np.ndarray:
    """The orthogonal `w` for which `x @ w` is nearest `y`; semi-orthogonal if widths differ."""
    x, y = as_rows(x), as_rows(y)
    if len(x) != len(y):
        raise InputError(f"x has {len(x):,} rows but y has {len(y):,}; they must be pairs")
    u, _, vt = np.linalg.svd(x.T.astype(float) @ y, full_matrices=False)
    return (u @ vt).astype(np.result_type(x, y))


def _gram(x: np.ndarray, ridge: float) -> np.ndarray:
    """x'x, plus `ridge` times its mean eigenvalue on the diagonal."""
    gram = x.T.astype(float) @ x
    return gram + max(ridge, 1e-9) * np.trace(gram) / len(gram) * np.eye(len(gram))


def least_squares(x: np.ndarray, y: np.ndarray, ridge: float) -> np.ndarray:
    """The unconstrained map (Mikolov et al. 2013), with a ridge penalty."""
    return np.linalg.solve(_gram(x, ridge), x.T.astype(float) @ y)


def whitened(x: np.ndarray, y: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """Whiten, rotate and re-weight (Artetxe et al. 2018): one map a side, into a shared space.

    Each shared direction is weighted by the root of the two sides' correlation along it.
    """

    def whitener(rows: np.ndarray) -> np.ndarray:
        values, vectors = np.linalg.eigh(_gram(rows, ridge))
        return vectors / np.sqrt(values) @ vectors.T

    wx, wy = whitener(x), whitener(y)
    u, correlations, vt = np.linalg.svd(wx @ (x.T.astype(float) @ y) @ wy, full_matrices=False)
    return wx @ u * np.sqrt(correlations), wy @ vt.T * np.sqrt(correlations)


def rcsls_loss(w: np.ndarray, x: np.ndarray, y: np.ndarray, k: int) -> tuple[float, np.ndarray]:
    """Minus the mean CSLS of the pairs, and its gradient (Joulin et al. 2018)."""
    mapped = x @ w
    near_y = y[neighbours(mapped, y, k)].mean(axis=1)
    near_x = x[neighbours(y, mapped, k)].mean(axis=1)
    gradient = (x.T @ (near_y - 2 * y) + near_x.T @ y) / len(x)
    return float((gradient * w).sum()), gradient  # with the neighbours fixed, the loss is linear


def rcsls(x: np.ndarray, y: np.ndarray, steps: int, k: int = 10) -> np.ndarray:
    """Descend on `rcsls_loss` from Procrustes, halving the step whenever the loss rises."""
    w, size = procrustes(x, y), 25.0
    loss, gradient = rcsls_loss(w, x, y, k)
    for _ in range(steps):
        tried = w - size * gradient
        new_loss, new_gradient = rcsls_loss(tried, x, y, k)
        if new_loss < loss:
            w, loss, gradient = tried, new_loss, new_gradient
        else:
            size /= 2
    return w


def refined(
    x: np.ndarray, y: np.ndarray, sources: np.ndarray, targets: np.ndarray, rounds: int
) -> np.ndarray:
    """Procrustes, refitted with the sources and targets that are each other's best by CSLS."""
    sources, targets = sources[:REFINED_WORDS], targets[:REFINED_WORDS]

    def partners(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        index = Index([str(row) for row in range(len(b))], b, sources=a)
        return index.search(a, 1)[0][:, 0].astype(int)

    w = procrustes(x, y)
    for _ in range(rounds):
        mapped = unit(sources @ w)
        there, back = partners(mapped, targets), partners(targets, mapped)
        mutual = back[there] == np.arange(len(sources))
        w = procrustes(np.vstack([x, sources[mutual]]), np.vstack([y, targets[there[mutual]]]))
    return w
