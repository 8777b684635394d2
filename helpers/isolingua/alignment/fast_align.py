"""fast_align (Dyer et al. 2013) in one direction, as `fast_align -d -o -v` runs it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from isolingua.alignment import kernels
from isolingua.alignment.stored import PairTable
from isolingua.alignment.threads import in_threads, thread_count
from isolingua.text.words import Tokens

UPDATES = 4  # passes of EM; one more decodes
NULL_PROBABILITY = 0.08
DIRICHLET_PRIOR = 0.01
FIRST_TENSION = 4.0
TENSION_RANGE = (0.1, 14.0)
TENSION_STEPS = 8
TENSION_STEP_SIZE = 20.0


def _arrange(source: Tokens, target: Tokens) -> kernels.Text:
    counts = np.bincount(target.ids, minlength=len(target.vocabulary))
    starts = np.concatenate([[0], np.cumsum(counts)])
    return kernels.Text(
        source.ids,
        source.offsets,
        target.offsets,
        np.repeat(np.arange(len(target), dtype=np.int32), target.lengths),
        kernels.group_by_word(target.ids, starts),
        starts,
        len(source.vocabulary),
    )


def _word_ranges(text: kernels.Text) -> list[tuple[int, int]]:
    """Ranges of target words with about equal numbers of tokens, several for each thread."""
    shares = np.linspace(0, len(text.grouped), 8 * thread_count() + 1)[:-1]
    edges = np.unique(text.group_starts.searchsorted(shares)).tolist()
    return list(pairwise([*edges, len(text.group_starts) - 1]))


class Direction:
    """A text in which each target word picks a source word, with t(f|e) for the words that meet.

    A sentence must be empty on both sides or on neither.
    """

    def __init__(self, source: Tokens, target: Tokens) -> None:
        self.text = _arrange(source, target)
        self.ranges = _word_ranges(self.text)
        self.lengths = np.stack([source.lengths, target.lengths], axis=1)
        self.tension = FIRST_TENSION
        sizes = np.zeros(len(target.vocabulary) + 1, dtype=np.int64)
        self._for_all_words(kernels.cooccurrences, self.text, sizes, np.empty(0, np.int32))
        starts = np.cumsum(sizes)
        words = np.empty(starts[-1], np.int32)
        self._for_all_words(kernels.cooccurrences, self.text, starts, words)
        self.table = PairTable(starts, words, np.ones(len(words)))

    def _for_all_words(self, kernel: Callable[..., None], *arguments: object) -> None:
        list(in_threads(lambda words: kernel(*words, *arguments), self.ranges))

    def _prior(self) -> tuple[np.ndarray, float]:
        """The kernels' `rising` and `null_probability`."""
        longest = int(self.lengths.max(initial=0))
        steps = np.arange(1, longest + 1)
        exponents = self.tension * np.minimum(steps / steps[:, None], 1)
        rising = np.exp(np.vstack([np.zeros(longest), exponents, -exponents[::-1]]))
        return rising, NULL_PROBABILITY

    def _shapes(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct pairs of sentence lengths, and how often each occurs."""
        base = self.lengths.max() + 1
        codes = self.lengths @ [base, 1]
        codes, counts = np.unique(codes[codes > 0], return_counts=True)
        return np.stack(np.divmod(codes, base), axis=1), counts

    def _adjust_tension(self, observed: float) -> None:
        shapes, counts = self._shapes()
        for _ in range(TENSION_STEPS):
            gap = observed - kernels.model_feature(shapes, counts, self.tension)
            step = TENSION_STEP_SIZE * gap / len(self.text.grouped)
            self.tension = float(np.clip(self.tension + step, *TENSION_RANGE))

    def train(self, optimize: bool = True) -> None:
        """Without `optimize` the tension stays as it is."""
        starts, words, values = self.table
        features = np.zeros(len(starts) - 1)
        for update in range(UPDATES):
            prior = self._prior()
            self._for_all_words(kernels.expect_counts, self.text, *self.table, *prior, features)
            if optimize and update > 0:
                self._adjust_tension(features.sum())
            weights = kernels.source_weights(words, values, self.text.null, DIRICHLET_PRIOR)
            self._for_all_words(kernels.maximize, *self.table, weights, DIRICHLET_PRIOR)

    def decode(self) -> tuple[np.ndarray, np.ndarray]:
        """Each target token's source position (-1 for none), and the posterior of that choice."""
        best = np.empty(len(self.text.grouped), np.int32)
        scores = np.empty(len(best), np.float32)
        self._for_all_words(kernels.decode, self.text, *self.table, *self._prior(), best, scores)
        return best, scores

    def posteriors(self, first_cells: np.ndarray, strides: np.ndarray) -> np.ndarray:
        """All posteriors. A target token's begin at its first cell, and are a stride apart."""
        cells = np.empty(self.lengths.prod(axis=1).sum(), np.float32)
        kernels.fill_posteriors(self.text, *self.table, *self._prior(), first_cells, strides, cells)
        return cells


def fast_align(source: Tokens, target: Tokens, optimize: bool = True) -> tuple[np.ndarray, float]:
    """Each target token's source position (-1 for none), and the final tension.

    A sentence must be empty on both sides or on neither. Without `optimize` the tension stays 4.
    """
    direction = Direction(source, target)
    direction.train(optimize)
    best, _ = direction.decode()
    return best, direction.tension
