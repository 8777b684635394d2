"""Find a vector's translations by cosine or by CSLS, in blocks of bounded size."""

from collections.abc import Iterator, Sequence
from math import isqrt
from typing import Any

import numpy as np

BLOCK = 2**24  # similarities held at once
STRIDE = 16  # one source in so many gives the first estimate of each candidate's hubness
SHORTLIST = 4  # times the words asked for, whose hubness is made exact at a time


def _blocks(rows: int, columns: int, block: int) -> Iterator[slice]:
    step = max(block // max(columns, 1), 1)
    return (slice(first, first + step) for first in range(0, rows, step))


def _largest(values: np.ndarray, k: int) -> np.ndarray:
    """Each row's `k` largest, in no order. It rearranges `values`."""
    k = min(k, values.shape[1])
    values.partition(-k)
    return values[:, -k:].copy()


def neighbours(a: np.ndarray, b: np.ndarray, k: int, block: int = BLOCK) -> np.ndarray:
    """For each row of `a`, the rows of `b` with the `k` largest products, in no order."""
    k = min(k, len(b))
    parts = _blocks(len(a), len(b), block)
    return np.concatenate([np.argpartition(a[p] @ b.T, -k)[:, -k:].copy() for p in parts])


def hubness(a: np.ndarray, b: np.ndarray, k: int, block: int = BLOCK) -> np.ndarray:
    """The mean similarity of each row of `a` to its `k` nearest rows of `b`."""
    means = np.empty(len(a), a.dtype)
    for part in _blocks(len(a), isqrt(block), block):
        rows = a[part]
        tiles = [_largest(rows @ b[p].T, k) for p in _blocks(len(b), len(rows), block)]
        means[part] = np.sort(_largest(np.hstack(tiles), k)).mean(axis=1)
    return means


class Index:
    """Labelled unit vectors to search. A word with several vectors scores as its best one.

    With `sources`, every mapped source vector, the score is CSLS (Conneau et al. 2018) over `k`
    neighbours. Without, it is the cosine.

    Most of the cost of CSLS is the hubness of candidates that no query comes near. Hubness among
    a part of the sources is never more than among them all, so it gives every score an upper
    bound. A search makes scores exact from the top down until its answers are all exact, and they
    are then the answers of the full computation.
    """

    def __init__(
        self,
        labels: Sequence[str],
        vectors: np.ndarray,
        sources: np.ndarray | None = None,
        k: int = 10,
        block: int = BLOCK,
    ) -> None:
        self.numbers = {word: number for number, word in enumerate(dict.fromkeys(labels))}
        self.words = np.array(list(self.numbers), dtype=object)
        numbers = np.array([self.numbers[label] for label in labels])
        order = np.argsort(numbers, kind="stable")
        self.vectors = vectors if len(self.words) == len(labels) else vectors[order]
        self.owners = numbers[order]
        self.starts = self.owners.searchsorted(np.arange(len(self.words)))
        self.sources, self.k, self.block = sources, k, block
        self.exact = np.ones(len(self.words), dtype=bool)
        self.penalty = np.zeros(len(vectors), vectors.dtype)
        if sources is not None:
            stride = STRIDE if len(sources) >= STRIDE * k else 1
            self.penalty = hubness(self.vectors, sources[::stride].copy(), k, block)
            self.exact[:] = stride == 1

    def _make_exact(self, words: np.ndarray) -> None:
        rows = np.isin(self.owners, words[~self.exact[words]])
        if self.sources is not None:
            self.penalty[rows] = hubness(self.vectors[rows], self.sources, self.k, self.block)
        self.exact[words] = True

    def _unpenalized(self, queries: np.ndarray) -> np.ndarray:
        cosines = queries @ self.vectors.T
        if self.sources is not None:
            own = np.sort(_largest(cosines.copy(), self.k)).mean(axis=1, keepdims=True)
            cosines *= 2
            cosines -= own
        return cosines

    def _by_word(self, unpenalized: np.ndarray) -> np.ndarray:
        scores = unpenalized - self.penalty
        if len(self.words) == len(self.vectors):
            return scores
        return np.maximum.reduceat(scores, self.starts, axis=1)

    def scores(self, queries: np.ndarray) -> np.ndarray:
        """A row for each query and a column for each distinct word."""
        self._make_exact(np.arange(len(self.words)))
        return self._by_word(self._unpenalized(queries))

    def search(
        self, queries: np.ndarray, top: int, bonus: Any = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best distinct words for each query, and their scores.

        `bonus` is a sparse array, shaped like `scores(queries)`, to add to them.
        """
        top = min(top, len(self.words))
        columns, scores = np.empty((len(queries), top), int), np.empty((len(queries), top))
        for part in _blocks(len(queries), len(self.vectors), self.block):
            rows, unpenalized = np.arange(len(queries))[part], self._unpenalized(queries[part])
            while len(rows):
                bounds = self._by_word(unpenalized)
                if bonus is not None:
                    bounds += bonus[rows].toarray()
                shortlist, values = _best(bounds, SHORTLIST * top)
                columns[rows], scores[rows] = shortlist[:, :top], values[:, :top]
                unsure = ~self.exact[shortlist[:, :top]].all(axis=1)
                self._make_exact(np.unique(shortlist[unsure]))
                rows, unpenalized = rows[unsure], unpenalized[unsure]
        return self.words[columns], scores


def _best(scores: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's `top` scores, highest first, and those scores."""
    top = min(top, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -top)[:, -top:])
    order = np.argsort(-np.take_along_axis(scores, columns, 1), kind="stable")
    columns = np.take_along_axis(columns, order, 1)
    return columns, np.take_along_axis(scores, columns, 1)
