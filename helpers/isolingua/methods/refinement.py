"""Refinement: a map finds further pairs, and is fitted again on them. It is not in the paper.

Reference:
    Artetxe et al. (2017), "Learning bilingual word embeddings with (almost) no bilingual data".
    Conneau et al. (2018), "Word translation without parallel data".
"""

import numpy as np

from isolingua.methods.csls import NEIGHBOURS, csls, hubness, row_blocks
from isolingua.methods.normalization import unit
from isolingua.methods.procrustes import procrustes


def mutual_neighbours(mapped: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the mapped sources and the targets that are each other's best match by CSLS.

        {(i, j) : j = argmax_j' CSLS(x_i, y_j') and i = argmax_i' CSLS(x_i', y_j)}

    Returns the rows i, and the rows j that go with them.

    Example:
        >>> mapped = np.array([[1.0, 0.0], [0.0, 1.0], [0.8, 0.6]])
        >>> sources, targets = mutual_neighbours(mapped, np.array([[0.0, 1.0], [1.0, 0.0]]))
        >>> sources.tolist(), targets.tolist()
        ([0, 1], [1, 0])
    """
    source_hubness = hubness(mapped, targets, NEIGHBOURS)
    target_hubness = hubness(targets, mapped, NEIGHBOURS)
    best_target = _best_matches(mapped, targets, source_hubness, target_hubness)
    best_source = _best_matches(targets, mapped, target_hubness, source_hubness)
    mutual = np.flatnonzero(best_source[best_target] == np.arange(len(mapped)))
    return mutual, best_target[mutual]


def refined_procrustes(
    x: np.ndarray, y: np.ndarray, sources: np.ndarray, targets: np.ndarray, rounds: int
) -> np.ndarray:
    """Fit Procrustes on the seed pairs `x` and `y`, then on those and the mutual neighbours.

    `sources` and `targets` are the two vocabularies, as unit rows that are not paired.

    Example:
        The true map is the identity. A noisy seed turns it by 8 degrees, and refinement by 3:

        >>> words = np.vstack([np.eye(2), -np.eye(2)])
        >>> x = np.eye(2)
        >>> y = np.array([[0.96, 0.28], [0.0, 1.0]])
        >>> for rounds in (0, 1):
        ...     w = refined_procrustes(x, y, words, words[::-1], rounds)
        ...     print(round(np.degrees(np.arcsin(w[0, 1]))))
        8
        3
    """
    w = procrustes(x, y)
    for _ in range(rounds):
        source_rows, target_rows = mutual_neighbours(unit(sources @ w), targets)
        more_x = np.vstack([x, sources[source_rows]])
        more_y = np.vstack([y, targets[target_rows]])
        w = procrustes(more_x, more_y)
    return w


def _best_matches(
    x: np.ndarray, y: np.ndarray, x_hubness: np.ndarray, y_hubness: np.ndarray
) -> np.ndarray:
    """For each row of `x`, find the row of `y` with the highest CSLS."""
    best = np.empty(len(x), np.intp)
    for part in row_blocks(len(x), len(y)):
        best[part] = csls(x[part] @ y.T, x_hubness[part], y_hubness).argmax(axis=1)
    return best
