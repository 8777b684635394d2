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
from isolingua.spaces.normalization import normalize, round_means, unit
from isolingua.spaces.retrieval import Index

random = np.random.default_rng(0)
ROTATION = ortho_group.rvs(12, random_state=0)
X = unit(random.normal(size=(200, 12)) + 1)
Y = unit(X @ ROTATION + 0.1 * random.normal(size=X.shape))


def test_procrustes_is_scipys_and_finds_a_planted_rotation():
    assert np.allclose(il.procrustes(X, Y), orthogonal_procrustes(X, Y)[0])
    assert np.allclose(il.procrustes(X, X @ ROTATION), ROTATION)


def test_unequal_widths_give_a_semi_orthogonal_map():
    w = il.procrustes(X, Y[:, :5])
    assert w.shape == (12, 5) and np.allclose(w.T @ w, np.eye(5))


def test_normalization_ends_centred_on_the_sphere_and_can_be_replayed():
    z = il.iterative_normalize(X, 20)
    assert np.allclose(np.linalg.norm(z, axis=1), 1) and abs(z.mean(axis=0)).max() < 1e-9
    assert np.allclose(normalize(3 * X[7:8], round_means(X, 20)), z[7])


def test_geometry_is_that_of_scipys_pairwise_distances():
    a, b = pdist(X, "cosine"), pdist(Y, "cosine")
    assert il.isotropy(5 * X) == pytest.approx(1 - a.mean())
    assert il.isometry(X, Y) == pytest.approx(abs(pdist(X) ** 2 - pdist(Y) ** 2).mean())
    assert il.relational_similarity(X, Y) == pytest.approx(pearsonr(a, b).statistic)


@pytest.mark.parametrize("value", [0, np.nan])
def test_a_vector_with_no_direction_is_refused(value):
    with pytest.raises(il.InputError, match="row 1"):
        il.iterative_normalize([[1, 2], [value, value], [2, 1]])


@pytest.mark.parametrize("block", [50, 999, 10**6])
@pytest.mark.parametrize("k", [1, 5, 500])
def test_csls_is_the_brute_force_one_at_any_block_size(block, k):
    sources, labels = X[:150] @ ROTATION, [f"w{n % 170}" for n in range(200)]
    words, scores = Index(labels, Y, sources, k, block).search(sources[:9], 5)

    def r(vector, others):
        return np.mean(sorted(others @ vector)[-k:])

    for x, found, values in zip(sources, words, scores, strict=False):
        best = {}
        for label, y in zip(labels, Y, strict=True):
            best[label] = max(best.get(label, -9), 2 * x @ y - r(x, Y) - r(y, sources))
        expected = sorted(best, key=best.get, reverse=True)[:5]
        assert list(found) == expected and np.allclose(values, [best[w] for w in expected])


def test_least_squares_is_scikit_learns_ridge():
    ridge = Ridge(0.3 * len(X) / X.shape[1], fit_intercept=False).fit(X, Y)
    assert np.allclose(maps.least_squares(X, Y, 0.3), ridge.coef_.T)


def test_whitening_finds_the_canonical_directions_and_weights_them():
    x, y = X[:, :4] - X[:, :4].mean(0), Y[:, :3] - Y[:, :3].mean(0)
    wx, wy = maps.whitened(x, y, 0)
    a, b = CCA(3, tol=1e-12, max_iter=5000).fit_transform(x, y)
    correlations = pearsonr(a, b).statistic
    assert np.allclose(abs(pearsonr(x @ wx, a).statistic), 1, atol=1e-4)
    assert np.allclose((x @ wx).T @ (y @ wy), np.diag(correlations**2), atol=1e-4)


def test_rcsls_has_autograds_gradient_and_lowers_its_loss():
    w = torch.tensor(ROTATION, requires_grad=True)
    cos = torch.tensor(X) @ w @ torch.tensor(Y).T
    loss = (cos.topk(10, 1).values.mean(1) + cos.topk(10, 0).values.mean(0) - 2 * cos.diag()).mean()
    loss.backward()
    value, gradient = maps.rcsls_loss(ROTATION, X, Y, 10)
    assert value == pytest.approx(loss.item()) and np.allclose(gradient, w.grad)
    assert maps.rcsls_loss(maps.rcsls(X, Y, 10), X, Y, 10)[0] < value


def test_refinement_recovers_a_rotation_from_a_few_noisy_seeds():
    x = il.iterative_normalize(X)
    seeds = x[:20], unit(x[:20] @ ROTATION + 0.15 * np.random.default_rng(1).normal(size=(20, 12)))
    before = abs(il.procrustes(*seeds) - ROTATION).max()
    assert abs(maps.refined(*seeds, x, (x @ ROTATION)[::-1], 3) - ROTATION).max() < before / 4
