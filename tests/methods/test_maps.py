"""The maps that are not the paper's, against scikit-learn and autograd."""

import numpy as np
import pytest
import torch
from scipy.stats import ortho_group, pearsonr
from sklearn.cross_decomposition import CCA
from sklearn.linear_model import Ridge

from isolingua.methods.least_squares import least_squares
from isolingua.methods.normalization import iterative_normalize, unit
from isolingua.methods.procrustes import procrustes
from isolingua.methods.rcsls import rcsls, rcsls_loss
from isolingua.methods.refinement import refined_procrustes
from isolingua.methods.whitening import whitened_maps

random = np.random.default_rng(0)
ROTATION = ortho_group.rvs(12, random_state=0)
X = unit(random.normal(size=(200, 12)) + 1)
Y = unit(X @ ROTATION + 0.1 * random.normal(size=X.shape))


def test_least_squares_is_scikit_learns_ridge():
    mean_eigenvalue = len(X) / X.shape[1]
    ridge = Ridge(0.3 * mean_eigenvalue, fit_intercept=False).fit(X, Y)
    assert np.allclose(least_squares(X, Y, 0.3), ridge.coef_.T)


def test_whitening_finds_the_canonical_directions_and_weights_them():
    x = X[:, :4] - X[:, :4].mean(axis=0)
    y = Y[:, :3] - Y[:, :3].mean(axis=0)
    x_map, y_map = whitened_maps(x, y, 0)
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

    loss, gradient = rcsls_loss(ROTATION, X, Y, 10)
    assert loss == pytest.approx(expected.item())
    assert np.allclose(gradient, w.grad)
    loss_after_descent, _ = rcsls_loss(rcsls(X, Y, 10), X, Y, 10)
    assert loss_after_descent < loss


def test_refinement_recovers_a_rotation_from_a_few_noisy_seeds():
    sources, _ = iterative_normalize(X, 5)
    unpaired_targets = (sources @ ROTATION)[::-1]
    noise = 0.15 * np.random.default_rng(1).normal(size=(20, 12))
    x = sources[:20]
    y = unit(x @ ROTATION + noise)
    error_before = abs(procrustes(x, y) - ROTATION).max()
    error_after = abs(refined_procrustes(x, y, sources, unpaired_targets, 3) - ROTATION).max()
    assert error_after < error_before / 4
