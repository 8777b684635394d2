from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from isolingua.methods.max_t import jackknife, simultaneous_intervals


def test_the_jackknife_of_a_mean_is_its_usual_standard_error_whatever_rows_are_unused():
    sample = np.random.default_rng(0).normal(size=12)
    used = np.arange(15) >= 3
    estimate = jackknife(sample.mean(), (sample.sum() - sample) / 11, used)
    assert estimate.standard_error == pytest.approx(stats.sem(sample))
    assert estimate.influences[:3].tolist() == [0, 0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("rows", [8, 40])
def test_the_family_wise_error_of_equal_models_is_the_stated_one(rows):
    random = np.random.default_rng(0)
    any_false = []
    any_false_alone = []
    for seed in range(100):
        estimates = []
        for _ in range(6):
            characters = random.integers(20, 200, rows)
            bits = random.gamma(characters / 4, 8, (3, rows))
            for first, second in combinations(bits, 2):
                extra = second - first
                leave_one_out = (extra.sum() - extra) / (characters.sum() - characters)
                gap = extra.sum() / characters.sum()
                estimates.append(jackknife(gap, leave_one_out, np.full(rows, True)))
        tests = simultaneous_intervals(estimates, 0.8, seed)
        any_false.append((tests["p"] <= 0.2).any())
        any_false_alone.append((tests["p_alone"] <= 0.2).any())
    assert stats.binomtest(sum(any_false), 100, 0.2).pvalue > 0.01
    assert np.mean(any_false_alone) > 0.8
