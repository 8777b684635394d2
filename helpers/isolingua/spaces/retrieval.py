"""Search a vocabulary for a vector's translations, by the cosine or by `methods/csls.py`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError
from isolingua.methods.csls import BLOCK, NEIGHBOURS, csls, hubness, mean_of_largest, row_blocks
from isolingua.spaces.matrices import as_finite_rows, as_matrix

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from scipy.sparse import csr_array

# These two change the time that a search takes, and never its answers.
SAMPLE_EVERY = 16  # one source in so many gives the first estimate of each candidate's hubness
SHORTLIST_FACTOR = 4  # a pass makes exact this many times the words that were asked for


class Index:
    """Candidate words with their unit vectors, ready to search by CSLS or by the cosine.

    A word with several vectors scores as its best one.

    Most of the cost of CSLS is the hubness of candidates that no query comes near. Hubness among
    a sample of the sources is never more than among them all, so it gives every score an upper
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

    Example:
        >>> index = il.Index(["fluss", "haus"], [[1.0, 0.0], [0.0, 1.0]])
        >>> index.scores([[0.6, 0.8]]).tolist()
        [[0.6, 0.8]]
        >>> words, scores = index.search([[0.6, 0.8]], top=1)
        >>> words.tolist(), scores.tolist()
        ([['haus']], [[0.8]])
    """

    @type_checked
    def __init__(
        self,
        labels: Sequence[str],
        vectors: "ArrayLike",
        sources: "ArrayLike | None" = None,
        k: int = NEIGHBOURS,
        block: int = BLOCK,
    ) -> None:
        vectors = as_finite_rows(vectors)
        if isinstance(labels, str) or len(labels) != len(vectors):
            raise InputError(f"`labels` must list a word for each of the {len(vectors):,} vectors")
        require_at_least("k", k, 1)
        require_at_least("block", block, 1)
        self.k = k
        self.block = block
        self.sources = None if sources is None else as_finite_rows(sources, vectors.shape[1])
        self.columns = {word: column for column, word in enumerate(dict.fromkeys(labels))}
        self.words = np.array(list(self.columns), dtype=object)

        # Sort the vectors so that each word's are adjacent.
        word_numbers = np.array([self.columns[label] for label in labels])
        by_word = np.argsort(word_numbers, kind="stable")
        self.vectors = vectors if len(self.words) == len(labels) else vectors[by_word]
        self._word_of_row = word_numbers[by_word]
        self._first_rows = self._word_of_row.searchsorted(np.arange(len(self.words)))

        self._is_exact = np.ones(len(self.words), dtype=bool)
        if self.sources is not None:
            step = SAMPLE_EVERY if len(self.sources) >= SAMPLE_EVERY * k else 1
            self._hubness = hubness(self.vectors, self.sources[::step].copy(), k, block)
            self._is_exact[:] = step == 1

    def scores(self, queries: "ArrayLike") -> np.ndarray:
        """Score every word for each query.

        Args:
            queries: Unit rows of the shared space.

        Returns:
            The CSLS or the cosine, with a row for each query and a column for each of `words`.
        """
        queries = as_matrix(queries, width=self.vectors.shape[1])
        self._make_exact(np.arange(len(self.words)))
        cosines = queries @ self.vectors.T
        return self._word_scores(cosines, self._query_hubness(cosines))

    @type_checked
    def search(
        self, queries: "ArrayLike", top: int, bonus: "csr_array | None" = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Find the best-scoring distinct words for each query.

        Args:
            queries: Unit rows of the shared space.
            top: How many words to find.
            bonus: A sparse array, shaped like `scores(queries)`, to add to the scores.

        Returns:
            The words and their scores. Each has a row for each query, best first.
        """
        queries = as_matrix(queries, width=self.vectors.shape[1])
        require_at_least("top", top, 1)
        shape = (len(queries), len(self.words))
        if bonus is not None and not (hasattr(bonus, "toarray") and bonus.shape == shape):
            raise InputError(f"`bonus` must be a sparse array of shape {shape}")

        top = min(top, len(self.words))
        columns = np.empty((len(queries), top), int)
        scores = np.empty((len(queries), top))
        for part in row_blocks(len(queries), len(self.vectors), self.block):
            rows = np.arange(len(queries))[part]
            cosines = queries[part] @ self.vectors.T
            query_hubness = self._query_hubness(cosines)
            while len(rows):
                upper_bounds = self._word_scores(cosines, query_hubness)
                if bonus is not None:
                    upper_bounds += bonus[rows].toarray()
                shortlist, shortlist_scores = _top_columns(upper_bounds, SHORTLIST_FACTOR * top)
                columns[rows] = shortlist[:, :top]
                scores[rows] = shortlist_scores[:, :top]

                unsure = ~self._is_exact[columns[rows]].all(axis=1)
                self._make_exact(np.unique(shortlist[unsure]))
                rows = rows[unsure]
                cosines = cosines[unsure]
                query_hubness = query_hubness[unsure]
        return self.words[columns], scores

    def _query_hubness(self, cosines: np.ndarray) -> np.ndarray:
        """Return each query's hubness among the candidates; zeros for the plain cosine."""
        if self.sources is None:
            return np.zeros(len(cosines))
        return mean_of_largest(cosines, self.k)

    def _word_scores(self, cosines: np.ndarray, query_hubness: np.ndarray) -> np.ndarray:
        """Score each word by its best vector, with the candidates' hubness as known so far."""
        if self.sources is None:
            scores = cosines.copy()
        else:
            scores = csls(cosines, query_hubness, self._hubness)
        if len(self.words) == len(self.vectors):
            return scores
        return np.maximum.reduceat(scores, self._first_rows, axis=1)

    def _make_exact(self, words: np.ndarray) -> None:
        """Replace the estimated hubness of these words by their hubness among all the sources."""
        estimated = words[~self._is_exact[words]]
        rows = np.isin(self._word_of_row, estimated)
        if self.sources is not None:
            self._hubness[rows] = hubness(self.vectors[rows], self.sources, self.k, self.block)
        self._is_exact[words] = True


def _top_columns(scores: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns of each row's `top` scores, highest first, and those scores."""
    top = min(top, scores.shape[1])
    columns = np.sort(np.argpartition(scores, -top)[:, -top:])
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), kind="stable")
    columns = np.take_along_axis(columns, order, axis=1)
    return columns, np.take_along_axis(scores, columns, axis=1)
