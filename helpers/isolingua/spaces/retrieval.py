"""Find a vector's translations by cosine or by CSLS, in blocks of bounded size."""

from collections.abc import Iterator, Sequence

import numpy as np

BLOCK = 2**24  # similarities held at once


def _blocks(rows: int, columns: int, block: int) -> Iterator[slice]:
    step = max(block // max(columns, 1), 1)
    return (slice(first, first + step) for first in range(0, rows, step))


def neighbours(a: np.ndarray, b: np.ndarray, k: int, block: int = BLOCK) -> np.ndarray:
    """For each row of `a`, the rows of `b` with the `k` largest products, in no order."""
    k = min(k, len(b))
    parts = _blocks(len(a), len(b), block)
    return np.concatenate([np.argpartition(a[p] @ b.T, -k)[:, -k:].copy() for p in parts])


def hubness(a: np.ndarray, b: np.ndarray, k: int, block: int = BLOCK) -> np.ndarray:
    """The mean similarity of each row of `a` to its `k` nearest rows of `b`."""
    k, means = min(k, len(b)), np.empty(len(a), a.dtype)
    for part in _blocks(len(a), len(b), block):
        similarities = a[part] @ b.T
        similarities.partition(-k)
        means[part] = similarities[:, -k:].mean(axis=1)
    return means


class Index:
    """Labelled unit vectors to search. A word with several vectors scores as its best one.

    With `sources`, every mapped source vector, the score is CSLS (Conneau et al. 2018) over `k`
    neighbours. Without, it is the cosine.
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
        self.starts = numbers[order].searchsorted(np.arange(len(self.words)))
        self.k, self.block = min(k, len(vectors)), block
        self.penalty = None if sources is None else hubness(self.vectors, sources, k, block)

    def scores(self, queries: np.ndarray) -> np.ndarray:
        """A row for each query and a column for each distinct word."""
        scores = queries @ self.vectors.T
        if self.penalty is not None:
            own = np.partition(scores, -self.k)[:, -self.k :].mean(axis=1, keepdims=True)
            scores *= 2
            scores -= self.penalty
            scores -= own
        if len(self.words) == len(self.vectors):
            return scores
        return np.maximum.reduceat(scores, self.starts, axis=1)

    def search(self, queries: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
        """The best distinct words for each query, and their scores."""
        parts = _blocks(len(queries), len(self.vectors), self.block)
        columns, scores = zip(*(best(self.scores(queries[p]), top) for p in parts), strict=True)
        return self.words[np.concatenate(columns)], np.concatenate(scores)


def best(scores: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's `top` scores, highest first, and those scores."""
    top = min(top, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -top)[:, -top:])
    order = np.argsort(-np.take_along_axis(scores, columns, 1), kind="stable")
    columns = np.take_along_axis(columns, order, 1)
    return columns, np.take_along_axis(scores, columns, 1)
