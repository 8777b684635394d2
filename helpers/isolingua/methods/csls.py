"""CSLS: cross-domain similarity local scaling (Xu and Koehn 2021, section 2.2).

In many dimensions a few vectors, the hubs, are the nearest neighbours of very many others, so the
plain cosine offers them as the translation of everything. CSLS marks each vector down by its
hubness r, its mean cosine with its k nearest neighbours in the other language:

    CSLS(x, y) = 2 cos(x, y) − r_T(x) − r_S(y)

Here x is a mapped source vector and y a target vector. All rows have unit norm, so that a product
is a cosine. `spaces/retrieval.py` searches a vocabulary with these functions.

Reference:
    Conneau et al. (2018), "Word translation without parallel data".
"""

from collections.abc import Iterator
from math import isqrt

import numpy as np

# The k of Conneau et al.
NEIGHBOURS = 10
# The most cosines in memory at once: 64 MB, where all those of two vocabularies could take 160 GB.
BLOCK = 2**24


def csls(cosines: np.ndarray, x_hubness: np.ndarray, y_hubness: np.ndarray) -> np.ndarray:
    """Turn the cosines of each x (a row) with each y (a column) into CSLS scores.

    Example:
        The first target is a hub. The cosine gives it to both sources, and CSLS to only one:

        >>> x = np.array([[1.0, 0.0], [0.8, 0.6]])
        >>> y = np.array([[0.96, 0.28], [0.5, 0.866]])
        >>> (x @ y.T).argmax(axis=1).tolist()
        [0, 0]
        >>> csls(x @ y.T, hubness(x, y, k=2), hubness(y, x, k=2)).argmax(axis=1).tolist()
        [0, 1]
    """
    scores = 2 * cosines
    scores -= x_hubness[:, None]
    scores -= y_hubness
    return scores


def hubness(x: np.ndarray, others: np.ndarray, k: int, block: int = BLOCK) -> np.ndarray:
    """Return the mean cosine of each row of `x` with its `k` nearest rows of `others`.

        r(x) = (1 / k) Σ_{y in N_k(x)} cos(x, y)

    This is `mean_of_largest(x @ others.T, k)`, computed `block` cosines at a time.

    Example:
        >>> others = np.array([[1.0, 0.0], [0.6, 0.8], [0.0, 1.0]])
        >>> hubness(np.array([[1.0, 0.0]]), others, k=2).tolist()
        [0.8]
    """
    means = np.empty(len(x), x.dtype)
    for part in row_blocks(len(x), isqrt(block), block):
        rows = x[part]
        tiles = row_blocks(len(others), len(rows), block)
        nearest_in_tiles = [_largest(rows @ others[tile].T, k) for tile in tiles]
        means[part] = mean_of_largest(np.hstack(nearest_in_tiles), k)
    return means


def mean_of_largest(cosines: np.ndarray, k: int) -> np.ndarray:
    """Return the mean of each row's `k` largest values."""
    largest = _largest(cosines.copy(), k)
    # Sorting fixes the order of the sum, so the size of a block cannot change the rounding.
    return np.sort(largest).mean(axis=1)


def row_blocks(rows: int, columns: int, block: int = BLOCK) -> Iterator[slice]:
    """Cut a matrix's rows into slices of at most `block` cells, or else of one row."""
    step = max(block // max(columns, 1), 1)
    for first in range(0, rows, step):
        yield slice(first, first + step)


def _largest(values: np.ndarray, k: int) -> np.ndarray:
    """Return each row's `k` largest values, in no order. This rearranges `values` in place."""
    k = min(k, values.shape[1])
    values.partition(-k)
    return values[:, -k:].copy()  # a view would keep the whole block in memory
