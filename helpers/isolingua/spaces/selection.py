"""Choose the sentences to encode, when each word needs only so many occurrences."""

import heapq

import numpy as np
from numba import njit


@njit(cache=True)
def _subtract_from_needs(words: np.ndarray, needs: np.ndarray) -> int:
    """Lower each word's need by one occurrence, and count those that were still needed."""
    useful = 0
    for word in words:
        useful += needs[word] > 0
        needs[word] -= 1
    return useful


@njit(cache=True)
def _lazy_greedy_cover(
    words: np.ndarray, bounds: np.ndarray, costs: np.ndarray, needs: np.ndarray
) -> np.ndarray:
    """Run greedy set cover, computing a sentence's gain again only when it tops the heap."""
    # The heap gives its smallest first, so gains are negated. At first, all words count as needed.
    sizes = bounds[1:] - bounds[:-1]
    heap = [(-sizes[sentence] / costs[sentence], sentence) for sentence in range(len(costs))]
    heapq.heapify(heap)
    chosen = np.empty(len(costs), np.int64)
    chosen_count = 0
    while heap:
        _, sentence = heapq.heappop(heap)
        sentence_words = words[bounds[sentence] : bounds[sentence + 1]]
        gain = _subtract_from_needs(sentence_words, needs) / costs[sentence]
        # A sentence's gain never grows, so if it still beats the next one's old gain, it is best.
        if gain > 0 and (not heap or (-gain, sentence) <= heap[0]):
            chosen[chosen_count] = sentence
            chosen_count += 1
            continue
        for word in sentence_words:
            needs[word] += 1
        if gain > 0:
            heapq.heappush(heap, (-gain, sentence))
    return chosen[:chosen_count]


def greedy_cover(
    words: np.ndarray, sentences: np.ndarray, costs: np.ndarray, needs: np.ndarray
) -> np.ndarray:
    """Choose sentences by greedy set cover, until each word has the occurrences that it needs.

    Each step takes the sentence with the most needed occurrences for its cost. Occurrence `k` is of
    the word `words[k]` in the sentence `sentences[k]`, and `sentences` is sorted.
    """
    bounds = sentences.searchsorted(np.arange(len(costs) + 1))
    return _lazy_greedy_cover(
        words.astype(np.int32), bounds, np.maximum(costs, 1.0), needs.astype(np.int64)
    )


def cap_occurrences(words: np.ndarray, limit: int, seed: int) -> np.ndarray:
    """Return a mask that keeps at most `limit` occurrences of each word, chosen at random."""
    shuffled = np.random.default_rng(seed).permutation(len(words))
    by_word = shuffled[np.argsort(words[shuffled], kind="stable")]
    sorted_words = words[by_word]
    rank_within_word = np.arange(len(words)) - sorted_words.searchsorted(sorted_words)
    keep = np.empty(len(words), dtype=bool)
    keep[by_word] = rank_within_word < limit
    return keep
