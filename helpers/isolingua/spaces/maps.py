"""Linear maps from paired rows `x` to `y`: Procrustes, and the presets that try to beat it."""

from typing import TYPE_CHECKING

import numpy as np

from isolingua.errors import InputError
from isolingua.spaces.normalization import as_rows, unit
from isolingua.spaces.retrieval import Index, neighbours

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

REFINED_WORDS = 5000  # refinement pairs only the most frequent, whose vectors are the best
SMALLEST_RIDGE = 1e-9  # keeps a Gram matrix invertible
FIRST_STEP_SIZE = 25.0


def _products(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """x'y, in double precision."""
    return x.T.astype(float) @ y


def procrustes(x: "ArrayLike", y: "ArrayLike") -> np.ndarray:
    """The orthogonal `w` for which `x @ w` is nearest `y`; semi-orthogonal if widths differ."""
    x = as_rows(x)
    y = as_rows(y)
    if len(x) != len(y):
        raise InputError(f"x has {len(x):,} rows but y has {len(y):,}; they must be pairs")
    u, _, vt = np.linalg.svd(_products(x, y), full_matrices=False)
    return (u @ vt).astype(np.result_type(x, y))


def _gram(x: np.ndarray, ridge: float) -> np.ndarray:
    """x'x, plus `ridge` times its mean eigenvalue on the diagonal."""
    gram = _products(x, x)
    penalty = max(ridge, SMALLEST_RIDGE) * np.trace(gram) / len(gram)
    return gram + penalty * np.eye(len(gram))


def least_squares(x: np.ndarray, y: np.ndarray, ridge: float) -> np.ndarray:
    """The unconstrained map (Mikolov et al. 2013), with a ridge penalty."""
    return np.linalg.solve(_gram(x, ridge), _products(x, y))


def _whitening(x: np.ndarray, ridge: float) -> np.ndarray:
    """The inverse square root of the Gram matrix."""
    eigenvalues, eigenvectors = np.linalg.eigh(_gram(x, ridge))
    return (eigenvectors / np.sqrt(eigenvalues)) @ eigenvectors.T


def whitened(x: np.ndarray, y: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """Whiten, rotate and re-weight (Artetxe et al. 2018): one map a side, into a shared space.

    Each shared direction is weighted by the root of the two sides' correlation along it.
    """
    whiten_x = _whitening(x, ridge)
    whiten_y = _whitening(y, ridge)
    u, correlations, vt = np.linalg.svd(whiten_x @ _products(x, y) @ whiten_y, full_matrices=False)
    weights = np.sqrt(correlations)
    return (whiten_x @ u) * weights, (whiten_y @ vt.T) * weights


def rcsls_loss(w: np.ndarray, x: np.ndarray, y: np.ndarray, k: int) -> tuple[float, np.ndarray]:
    """Minus the mean CSLS of the pairs, and its gradient (Joulin et al. 2018)."""
    mapped = x @ w
    near_y = y[neighbours(mapped, y, k)].mean(axis=1)
    near_x = x[neighbours(y, mapped, k)].mean(axis=1)
    gradient = (x.T @ (near_y - 2 * y) + near_x.T @ y) / len(x)
    loss = float((gradient * w).sum())  # with the neighbours fixed, the loss is linear
    return loss, gradient


def rcsls(x: np.ndarray, y: np.ndarray, steps: int, k: int = 10) -> np.ndarray:
    """Descend on `rcsls_loss` from Procrustes, halving the step whenever the loss rises."""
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


def _best_rows(queries: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """For each query, the row of its best candidate by CSLS."""
    labels = [str(row) for row in range(len(candidates))]
    best, _ = Index(labels, candidates, sources=queries).search(queries, top=1)
    return best[:, 0].astype(int)


def mutual_neighbours(mapped: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the mapped sources and of the targets that are each other's best by CSLS."""
    best_target = _best_rows(mapped, targets)
    best_source = _best_rows(targets, mapped)
    mutual = np.flatnonzero(best_source[best_target] == np.arange(len(mapped)))
    return mutual, best_target[mutual]


def refined(
    x: np.ndarray, y: np.ndarray, sources: np.ndarray, targets: np.ndarray, rounds: int
) -> np.ndarray:
    """Procrustes, refitted with the sources and targets that are each other's best by CSLS."""
    sources = sources[:REFINED_WORDS]
    targets = targets[:REFINED_WORDS]
    w = procrustes(x, y)
    for _ in range(rounds):
        source_rows, target_rows = mutual_neighbours(unit(sources @ w), targets)
        more_x = np.vstack([x, sources[source_rows]])
        more_y = np.vstack([y, targets[target_rows]])
        w = procrustes(more_x, more_y)
    return w
