"""Find a vector's translations by cosine or by CSLS, in blocks of bounded size."""

from collections.abc import Iterator, Sequence
from math import isqrt
from typing import TYPE_CHECKING

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.spaces.inputs import as_matrix, require_at_least

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from scipy.sparse import csr_array

BLOCK = 2**24  # similarities held at once
STRIDE = 16  # one source in so many gives the first estimate of each candidate's hubness
SHORTLIST = 4  # times the words asked for, whose hubness is made exact at a time


def _blocks(rows: int, columns: int, block: int) -> Iterator[slice]:
    """Slices of the rows, each with at most `block` cells, or else one row."""
    step = max(block // max(columns, 1), 1)
    for first in range(0, rows, step):
        yield slice(first, first + step)


def _largest(values: np.ndarray, k: int) -> np.ndarray:
    """Each row's `k` largest, in no order. It rearranges `values`."""
    k = min(k, values.shape[1])
    values.partition(-k)
    return values[:, -k:].copy()  # a view would keep the whole block in memory


def _mean_of_largest(values: np.ndarray, k: int) -> np.ndarray:
    """They are added in order, so that the size of a block cannot change the rounding."""
    return np.sort(_largest(values, k)).mean(axis=1)


def _best(scores: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's `top` scores, highest first, and those scores."""
    top = min(top, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -top)[:, -top:])
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), kind="stable")
    columns = np.take_along_axis(columns, order, axis=1)
    return columns, np.take_along_axis(scores, columns, axis=1)


def neighbours(a: np.ndarray, b: np.ndarray, k: int, block: int = BLOCK) -> np.ndarray:
    """For each row of `a`, the rows of `b` with the `k` largest products, in no order."""
    k = min(k, len(b))
    nearest = np.empty((len(a), k), np.intp)
    for part in _blocks(len(a), len(b), block):
        nearest[part] = np.argpartition(a[part] @ b.T, -k)[:, -k:]
    return nearest


def hubness(a: np.ndarray, b: np.ndarray, k: int, block: int = BLOCK) -> np.ndarray:
    """The mean similarity of each row of `a` to its `k` nearest rows of `b`."""
    means = np.empty(len(a), a.dtype)
    for part in _blocks(len(a), isqrt(block), block):
        rows = a[part]
        nearest = [_largest(rows @ b[tile].T, k) for tile in _blocks(len(b), len(rows), block)]
        means[part] = _mean_of_largest(np.hstack(nearest), k)
    return means


class Index:
    """Labelled unit vectors to search. A word with several vectors scores as its best one.

    Most of the cost of CSLS is the hubness of candidates that no query comes near. Hubness among
    a part of the sources is never more than among them all, so it gives every score an upper
    bound. A search makes scores exact from the top down until its answers are all exact, and they
    are then the answers of the full computation.

    Args:
        labels: The word of each vector.
        vectors: The candidates, as unit rows of the shared space.
        sources: Every mapped source vector. With them the score is CSLS (Conneau et al. 2018), and
            without them the cosine.
        k: The neighbours of CSLS.
        block: The most similarities to hold in memory at once.

    Attributes:
        words: The distinct labels, in the order of the columns of `scores`.
    """

    @type_checked
    def __init__(
        self,
        labels: Sequence[str],
        vectors: "ArrayLike",
        sources: "ArrayLike | None" = None,
        k: int = 10,
        block: int = BLOCK,
    ) -> None:
        vectors = as_matrix(vectors)
        if isinstance(labels, str) or len(labels) != len(vectors) or not len(vectors):
            raise InputError(f"`labels` must list a word for each of the {len(vectors):,} vectors")
        require_at_least("k", k, 1)
        require_at_least("block", block, 1)
        self.k = k
        self.block = block
        self.sources = None if sources is None else as_matrix(sources, width=vectors.shape[1])
        self.numbers = {word: number for number, word in enumerate(dict.fromkeys(labels))}
        self.words = np.array(list(self.numbers), dtype=object)

        # The vectors of each word stand together, from its first row on.
        word_numbers = np.array([self.numbers[label] for label in labels])
        by_word = np.argsort(word_numbers, kind="stable")
        self.vectors = vectors if len(self.words) == len(labels) else vectors[by_word]
        self._word_of_row = word_numbers[by_word]
        self._first_rows = self._word_of_row.searchsorted(np.arange(len(self.words)))

        self._is_exact = np.ones(len(self.words), dtype=bool)
        self._hubness = np.zeros(len(vectors), vectors.dtype)
        if self.sources is not None:
            stride = STRIDE if len(self.sources) >= STRIDE * k else 1
            self._hubness = hubness(self.vectors, self.sources[::stride].copy(), k, block)
            self._is_exact[:] = stride == 1

    def _make_exact(self, words: np.ndarray) -> None:
        """Replace the estimated hubness of these words by their hubness among all the sources."""
        estimated = words[~self._is_exact[words]]
        rows = np.isin(self._word_of_row, estimated)
        if self.sources is not None:
            self._hubness[rows] = hubness(self.vectors[rows], self.sources, self.k, self.block)
        self._is_exact[words] = True

    def _without_hubness(self, queries: np.ndarray) -> np.ndarray:
        """The score of every vector, before the vector's hubness is taken away."""
        scores = queries @ self.vectors.T
        if self.sources is not None:
            query_hubness = _mean_of_largest(scores.copy(), self.k)
            scores *= 2
            scores -= query_hubness[:, None]
        return scores

    def _word_scores(self, without_hubness: np.ndarray) -> np.ndarray:
        scores = without_hubness - self._hubness
        if len(self.words) == len(self.vectors):
            return scores
        return np.maximum.reduceat(scores, self._first_rows, axis=1)

    def scores(self, queries: "ArrayLike") -> np.ndarray:
        """A row for each query, a unit vector of the shared space, and a column for each word."""
        queries = as_matrix(queries, width=self.vectors.shape[1])
        self._make_exact(np.arange(len(self.words)))
        return self._word_scores(self._without_hubness(queries))

    @type_checked
    def search(
        self, queries: "ArrayLike", top: int, bonus: "csr_array | None" = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The `top` distinct words for each query, best first, and their scores.

        `bonus` is a sparse array, shaped like `scores(queries)`, to add to them.
        """
        queries = as_matrix(queries, width=self.vectors.shape[1])
        require_at_least("top", top, 1)
        shape = (len(queries), len(self.words))
        if bonus is not None and not (hasattr(bonus, "toarray") and bonus.shape == shape):
            raise InputError(f"`bonus` must be a sparse array of shape {shape}")

        top = min(top, len(self.words))
        columns = np.empty((len(queries), top), int)
        scores = np.empty((len(queries), top))
        for part in _blocks(len(queries), len(self.vectors), self.block):
            rows = np.arange(len(queries))[part]
            without_hubness = self._without_hubness(queries[part])
            while len(rows):
                upper_bounds = self._word_scores(without_hubness)
                if bonus is not None:
                    upper_bounds += bonus[rows].toarray()
                shortlist, shortlist_scores = _best(upper_bounds, SHORTLIST * top)
                columns[rows] = shortlist[:, :top]
                scores[rows] = shortlist_scores[:, :top]

                unsure = ~self._is_exact[columns[rows]].all(axis=1)
                self._make_exact(np.unique(shortlist[unsure]))
                rows = rows[unsure]
                without_hubness = without_hubness[unsure]
        return self.words[columns], scores
