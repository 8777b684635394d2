"""fast_align (Dyer et al. 2013) in one direction, as `fast_align -d -o -v` runs it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np

from isolingua.alignment import kernels
from isolingua.text.words import Tokens

UPDATES = 4  # passes of EM; one more decodes
NULL_PROBABILITY = 0.08
DIRICHLET_PRIOR = 0.01
FIRST_TENSION = 4.0
TENSION_RANGE = (0.1, 14.0)
TENSION_STEPS, TENSION_STEP_SIZE = 8, 20.0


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


def _exponentials(longest: int, tension: float) -> np.ndarray:
    """The table `rising` of `kernels.expect`."""
    steps = np.arange(1, longest + 1)
    exponents = tension * np.minimum(steps / steps[:, None], 1)
    return np.exp(np.vstack([np.zeros(longest), exponents, -exponents[::-1]]))


def fast_align(source: Tokens, target: Tokens, optimize: bool = True) -> tuple[np.ndarray, float]:
    """Each target token's source position (-1 for none), and the final tension.

    A sentence must be empty on both sides or on neither. Without `optimize` the tension stays 4.
    """
    text = _arrange(source, target)
    rows, threads = len(target.vocabulary), numba.config.NUMBA_NUM_THREADS
    lengths = np.stack([source.lengths, target.lengths], axis=1)
    longest = int(lengths.max())
    codes, shape_counts = np.unique(lengths @ [longest + 1, 1], return_counts=True)
    shapes = np.stack(np.divmod(codes[codes > 0], longest + 1), axis=1)
    shape_counts = shape_counts[codes > 0]
    # Ranges of target words with about equal numbers of tokens.
    shares = np.linspace(0, len(target.ids), 8 * threads + 1)[:-1]
    edges = [*np.unique(text.group_starts.searchsorted(shares)).tolist(), rows]

    def for_all_words(kernel: Callable[..., None], *arguments: Any) -> None:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda a, b: kernel(a, b, *arguments), edges, edges[1:]))

    starts = np.zeros(rows + 1, dtype=np.int64)
    for_all_words(kernels.cooccurrences, text, starts, np.empty(0, np.int32))
    starts = np.cumsum(starts)
    words = np.empty(starts[-1], np.int32)
    for_all_words(kernels.cooccurrences, text, starts, words)
    table, features, tension = np.ones(len(words)), np.zeros(rows), FIRST_TENSION

    def expect(best: np.ndarray) -> None:
        prior = _exponentials(longest, tension), NULL_PROBABILITY
        for_all_words(kernels.expect, text, starts, words, table, *prior, features, best)

    for update in range(UPDATES):
        expect(np.empty(0, np.int32))
        for _ in range(TENSION_STEPS if update and optimize else 0):
            gap = features.sum() - kernels.model_feature(shapes, shape_counts, tension)
            tension += TENSION_STEP_SIZE * gap / len(target.ids)
            tension = float(np.clip(tension, *TENSION_RANGE))
        weights = kernels.source_weights(words, table, text.null, DIRICHLET_PRIOR)
        for_all_words(kernels.maximize, starts, words, table, weights, DIRICHLET_PRIOR)
    best = np.empty(len(target.ids), np.int32)
    expect(best)
    return best, tension
