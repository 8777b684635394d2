from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from isolingua.spaces.selection import at_most, greedy_cover


@given(st.lists(st.tuples(st.lists(st.integers(0, 5), max_size=5), st.integers(1, 9)), min_size=1))
def test_the_lazy_cover_is_the_plain_greedy_one(sentences):
    needs, expected = Counter(dict.fromkeys(range(6), 2)), []

    def gain(n):
        return (Counter(sentences[n][0]) & needs).total() / sentences[n][1] * (n not in expected)

    while gain(best := max(range(len(sentences)), key=gain)):
        needs -= Counter(sentences[best][0])
        expected.append(best)
    cells = np.array([(w, n) for n, (words, _) in enumerate(sentences) for w in words], int)
    costs = np.array([cost for _, cost in sentences])
    assert greedy_cover(*cells.reshape(-1, 2).T, costs, np.full(6, 2)).tolist() == expected


def test_at_most_caps_each_word():
    words = np.array([0] * 9 + [1] * 2)
    assert np.bincount(words[at_most(words, 4, seed=0)]).tolist() == [4, 2]
