"""The public functions on arrays, against SciPy and against the definitions."""

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group, pearsonr

import isolingua as il
from isolingua.methods.normalization import unit
from isolingua.spaces.normalization import means_per_round, normalize

random = np.random.default_rng(0)
ROTATION = ortho_group.rvs(12, random_state=0)
X = unit(random.normal(size=(200, 12)) + 1)
Y = unit(X @ ROTATION + 0.1 * random.normal(size=X.shape))


def test_procrustes_is_scipys_and_finds_a_planted_rotation():
    expected, _ = orthogonal_procrustes(X, Y)
    assert np.allclose(il.procrustes(X, Y), expected)
    assert np.allclose(il.procrustes(X, X @ ROTATION), ROTATION)


def test_unequal_widths_give_a_semi_orthogonal_map():
    w = il.procrustes(X, Y[:, :5])
    assert w.shape == (12, 5)
    assert np.allclose(w.T @ w, np.eye(5))


def test_normalization_ends_centred_on_the_sphere_and_can_be_replayed():
    normalized = il.iterative_normalize(X, 20)
    assert np.allclose(np.linalg.norm(normalized, axis=1), 1)
    assert abs(normalized.mean(axis=0)).max() < 1e-9
    replayed = normalize(3 * X[7:8], means_per_round(X, 20))
    assert np.allclose(replayed, normalized[7])


def test_geometry_is_that_of_scipys_pairwise_distances():
    x_cosines = 1 - pdist(X, "cosine")
    y_cosines = 1 - pdist(Y, "cosine")
    expected = {
        "Dt source": x_cosines.mean(),
        "Dt target": y_cosines.mean(),
        "Dm": abs(pdist(X) ** 2 - pdist(Y) ** 2).mean(),
        "RS": pearsonr(x_cosines, y_cosines).statistic,
    }
    assert il.describe_geometry(5 * X, Y) == pytest.approx(expected)


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_vector_with_no_direction_is_refused(value):
    with pytest.raises(il.InputError, match="row 1"):
        il.iterative_normalize([[1, 2], [value, value], [2, 1]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("iterations", [1, 5])
def test_vectors_that_all_point_one_way_are_refused(iterations):
    with pytest.raises(il.InputError, match="all point the same way"):
        il.iterative_normalize([[1, 0], [2, 0]], iterations)


def brute_force_csls(query, labels, targets, sources, k):
    """The score of each distinct label, by the definition."""

    def hubness(vector, others):
        return np.sort(others @ vector)[-k:].mean()

    best = dict.fromkeys(labels, -np.inf)
    for label, target in zip(labels, targets, strict=True):
        score = 2 * query @ target - hubness(query, targets) - hubness(target, sources)
        best[label] = max(best[label], score)
    return best


@pytest.mark.parametrize("block", [50, 999, 10**6])
@pytest.mark.parametrize("k", [1, 5, 500])
def test_csls_is_the_brute_force_one_at_any_block_size(block, k):
    sources = X[:150] @ ROTATION
    labels = [f"w{row % 170}" for row in range(200)]
    queries = sources[:9]
    words, scores = il.Index(labels, Y, sources, k, block).search(queries, 5)
    for row, query in enumerate(queries):
        expected = brute_force_csls(query, labels, Y, sources, k)
        best_five = sorted(expected, key=expected.get, reverse=True)[:5]
        assert list(words[row]) == best_five
        assert np.allclose(scores[row], [expected[word] for word in best_five])


def test_an_index_of_whole_numbers_scores_as_one_of_floats():
    axes = [[1, 0], [0, 1]]
    assert il.Index(["a", "b"], axes, axes).scores(axes).tolist() == [[1, -1], [-1, 1]]


@pytest.mark.parametrize("side", ["vectors", "sources"])
def test_an_index_refuses_a_nan_which_would_spoil_every_score(side):
    arrays = {"vectors": np.eye(2), "sources": np.eye(2)}
    arrays[side][1] = np.nan
    with pytest.raises(il.InputError, match="row 1 is not finite"):
        il.Index(["a", "b"], **arrays)
