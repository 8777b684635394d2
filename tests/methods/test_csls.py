import numpy as np
import pytest

from isolingua.methods.csls import csls, hubness
from isolingua.methods.normalization import unit
from isolingua.methods.refinement import mutual_neighbours

random = np.random.default_rng(0)
X = unit(random.normal(size=(70, 6)) + 1)
Y = unit(random.normal(size=(50, 6)) + 1)


def csls_by_definition(k):
    cosines = X @ Y.T
    r_target = np.sort(cosines, axis=1)[:, -k:].mean(axis=1, keepdims=True)
    r_source = np.sort(cosines, axis=0)[-k:].mean(axis=0, keepdims=True)
    return 2 * cosines - r_target - r_source


@pytest.mark.parametrize("block", [1, 99, 10**6])
@pytest.mark.parametrize("k", [1, 10, 500])
def test_csls_is_the_definition_at_any_block_size(block, k):
    scores = csls(X @ Y.T, hubness(X, Y, k, block), hubness(Y, X, k, block))
    assert np.allclose(scores, csls_by_definition(k))


def test_mutual_neighbours_are_the_best_of_their_row_and_their_column():
    scores = csls_by_definition(10)
    is_best = (scores == scores.max(axis=0)) & (scores == scores.max(axis=1, keepdims=True))
    assert is_best.any()
    assert np.array_equal(mutual_neighbours(X, Y), np.nonzero(is_best))
