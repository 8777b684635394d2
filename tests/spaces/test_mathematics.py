import numpy as np
import pytest
import torch
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group, pearsonr
from sklearn.cross_decomposition import CCA
from sklearn.linear_model import Ridge

import isolingua as il
from isolingua.spaces import maps
from isolingua.spaces.geometry import describe_geometry
from isolingua.spaces.normalization import normalize, round_means, unit
from isolingua.spaces.retrieval import Index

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
    replayed = normalize(3 * X[7:8], round_means(X, 20))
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
    assert describe_geometry(5 * X, Y) == pytest.approx(expected)


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_vector_with_no_direction_is_refused(value):
    with pytest.raises(il.InputError, match="row 1"):
        il.iterative_normalize([[1, 2], [value, value], [2, 1]])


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
    words, scores = Index(labels, Y, sources, k, block).search(queries, 5)
    for row, query in enumerate(queries):
        expected = brute_force_csls(query, labels, Y, sources, k)
        best_five = sorted(expected, key=expected.get, reverse=True)[:5]
        assert list(words[row]) == best_five
        assert np.allclose(scores[row], [expected[word] for word in best_five])


def test_least_squares_is_scikit_learns_ridge():
    mean_eigenvalue = len(X) / X.shape[1]
    ridge = Ridge(0.3 * mean_eigenvalue, fit_intercept=False).fit(X, Y)
    assert np.allclose(maps.least_squares(X, Y, 0.3), ridge.coef_.T)


def test_whitening_finds_the_canonical_directions_and_weights_them():
    x = X[:, :4] - X[:, :4].mean(axis=0)
    y = Y[:, :3] - Y[:, :3].mean(axis=0)
    x_map, y_map = maps.whitened(x, y, 0)
    canonical_x, canonical_y = CCA(3, tol=1e-12, max_iter=5000).fit_transform(x, y)
    correlations = pearsonr(canonical_x, canonical_y).statistic
    assert np.allclose(abs(pearsonr(x @ x_map, canonical_x).statistic), 1, atol=1e-4)
    assert np.allclose((x @ x_map).T @ (y @ y_map), np.diag(correlations**2), atol=1e-4)


def test_rcsls_has_autograds_gradient_and_lowers_its_loss():
    w = torch.tensor(ROTATION, requires_grad=True)
    cosines = torch.tensor(X) @ w @ torch.tensor(Y).T
    source_hubness = cosines.topk(10, dim=1).values.mean(dim=1)
    target_hubness = cosines.topk(10, dim=0).values.mean(dim=0)
    expected = (source_hubness + target_hubness - 2 * cosines.diag()).mean()
    expected.backward()

    loss, gradient = maps.rcsls_loss(ROTATION, X, Y, 10)
    assert loss == pytest.approx(expected.item())
    assert np.allclose(gradient, w.grad)
    loss_after_descent, _ = maps.rcsls_loss(maps.rcsls(X, Y, 10), X, Y, 10)
    assert loss_after_descent < loss


def test_refinement_recovers_a_rotation_from_a_few_noisy_seeds():
    sources = il.iterative_normalize(X)
    unpaired_targets = (sources @ ROTATION)[::-1]
    noise = 0.15 * np.random.default_rng(1).normal(size=(20, 12))
    x = sources[:20]
    y = unit(x @ ROTATION + noise)
    error_before = abs(il.procrustes(x, y) - ROTATION).max()
    error_after = abs(maps.refined(x, y, sources, unpaired_targets, 3) - ROTATION).max()
    assert error_after < error_before / 4
