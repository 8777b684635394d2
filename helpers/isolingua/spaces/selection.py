"""Which sentences to encode, when each word needs only so many occurrences."""

import heapq

import numpy as np
from numba import njit


@njit(cache=True)
def _take(words: np.ndarray, needs: np.ndarray) -> int:
    """Use up these occurrences, and count those that were still needed."""
    useful = 0
    for word in words:
        useful += needs[word] > 0
        needs[word] -= 1
    return useful


@njit(cache=True)
def _cover(
    words: np.ndarray, bounds: np.ndarray, costs: np.ndarray, needs: np.ndarray
) -> np.ndarray:
    heap = [(-(bounds[s + 1] - bounds[s]) / costs[s], s) for s in range(len(costs))]
    heapq.heapify(heap)
    chosen, size = np.empty(len(costs), np.int64), 0
    while heap:
        _, s = heapq.heappop(heap)
        own = words[bounds[s] : bounds[s + 1]]
        gain = _take(own, needs) / costs[s]
        # A sentence's gain never grows, so if it still beats the next one's old gain, it is best.
        if gain > 0 and (not heap or (-gain, s) <= heap[0]):
            chosen[size] = s
            size += 1
            continue
        for word in own:
            needs[word] += 1
        if gain > 0:
            heapq.heappush(heap, (-gain, s))
    return chosen[:size]


def greedy_cover(
    words: np.ndarray, sentences: np.ndarray, costs: np.ndarray, needs: np.ndarray
) -> np.ndarray:
    """Sentences in the order of most needed occurrences per unit of cost, until none is needed.

    Occurrence `k` is of word `words[k]`, in sentence `sentences[k]`, which never decreases.
    """
    bounds = sentences.searchsorted(np.arange(len(costs) + 1))
    return _cover(words.astype(np.int32), bounds, np.maximum(costs, 1.0), needs.astype(np.int64))


def at_most(words: np.ndarray, limit: int, seed: int) -> np.ndarray:
    """A mask that keeps a random `limit` occurrences of each word, or all if it has fewer."""
    shuffled = np.random.default_rng(seed).permutation(len(words))
    order = shuffled[np.argsort(words[shuffled], kind="stable")]
    keep = np.empty(len(words), dtype=bool)
    keep[order] = np.arange(len(words)) - words[order].searchsorted(words[order]) < limit
    return keep
