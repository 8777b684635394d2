from itertools import permutations, product

import numpy as np
import pytest

from isolingua.methods import consistency


@pytest.mark.parametrize("k", [2, 3, 4])
def test_the_chance_level_is_the_rate_over_all_orders_of_the_scores(k):
    scores = np.array(list(permutations(range(k + 1))))
    rate = consistency.is_inconsistent(scores[:, 0], scores[:, 1:]).mean()
    assert rate == pytest.approx(consistency.chance_inconsistency(k))


def test_the_sorted_range_spans_every_test_set_that_the_paraphrases_can_form():
    paraphrases = np.random.default_rng(0).normal(size=(4, 3))
    means = [np.mean(choice) for choice in product(*paraphrases)]
    assert consistency.sorted_range(paraphrases) == pytest.approx((min(means), max(means)))


def test_a_sentence_flips_as_often_as_its_pairs_of_paraphrases_disagree():
    scores = [-2, -1, 0, 1, 3]
    flips = [first * second < 0 for first, second in permutations(scores, 2)]
    assert consistency.sentence_flip_rate(np.zeros(1), np.array([scores])) == np.mean(flips)
