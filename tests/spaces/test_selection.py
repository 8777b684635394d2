from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from isolingua.spaces.selection import cap_occurrences, greedy_cover

WORDS = 6
QUOTA = 2
SENTENCES = st.lists(st.integers(0, WORDS - 1), max_size=5)
COSTS = st.integers(1, 9)


def plain_greedy_cover(sentences, costs):
    """Work out the gain of every remaining sentence again at each step."""
    needs = Counter(dict.fromkeys(range(WORDS), QUOTA))
    remaining = list(range(len(sentences)))
    chosen = []

    def gain(number):
        needed = Counter(sentences[number]) & needs
        return needed.total() / costs[number]

    while remaining:
        best = max(remaining, key=gain)
        if gain(best) == 0:
            break
        needs -= Counter(sentences[best])
        remaining.remove(best)
        chosen.append(best)
    return chosen


@given(st.lists(st.tuples(SENTENCES, COSTS), min_size=1))
def test_the_lazy_cover_is_the_plain_greedy_one(rows):
    sentences = [sentence for sentence, _ in rows]
    costs = np.array([cost for _, cost in rows])
    words = np.array([word for sentence in sentences for word in sentence], dtype=int)
    lengths = [len(sentence) for sentence in sentences]
    sentence_numbers = np.repeat(np.arange(len(sentences)), lengths)
    chosen = greedy_cover(words, sentence_numbers, costs, np.full(WORDS, QUOTA))
    assert chosen.tolist() == plain_greedy_cover(sentences, costs)


def test_each_word_is_capped():
    words = np.array([0] * 9 + [1] * 2)
    kept = words[cap_occurrences(words, 4, seed=0)]
    assert np.bincount(kept).tolist() == [4, 2]
