"""One difficulty for each language, from parallel sentences that any language may lack.

The loss y_ij of sentence i in language j is the sentence's content n_i, times the language's
difficulty exp(d_j), times some noise:

    ln y_ij = ln n_i + d_j + ε_ij,   with d = 0 for the reference language

A long sentence is less noisy, so the fit is least squares with n_i as the weight of sentence i.
That is the authors' Model 2, to first order.

Reference:
    Mielke, Cotterell, Gorman, Roark and Eisner (2019), "What Kind of Language Is Hard to
    Language-Model?".
"""

import numpy as np
from scipy.stats import t as student_t


def fit_difficulty(losses: np.ndarray, reference: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each language's difficulty exp(d_j), and the low and high ends of its 95% interval.

    `losses` has a row a sentence and a column a language, of which number `reference` gets the
    difficulty 1. A loss is positive, in any unit, or NaN if it is missing. Each row needs two
    losses, and shared sentences must connect each language to the reference. The interval is
    Student's, with a jackknife over sentences for the standard error.

    Example:
        The second language costs a fifth more wherever it has the sentence. Its total is lower only
        because it lacks the longest.

        >>> losses = np.array([[10, 12, 20], [20, 24, 40], [30, 36, 60], [90, np.nan, 180]])
        >>> difficulty, low, high = fit_difficulty(losses, reference=0)
        >>> difficulty.round(6).tolist()
        [1.0, 1.2, 2.0]
    """
    logs = np.log(losses)
    is_free = np.arange(logs.shape[1]) != reference

    # The weights are the contents, which a first, unweighted fit estimates.
    unweighted = _solve(*_normal_equations(logs, np.ones(len(logs))), is_free)
    contents = np.exp(np.nanmean(logs - unweighted, axis=1))
    log_difficulty = _solve(*_normal_equations(logs, contents), is_free)

    counts = np.isfinite(logs).sum(axis=0)
    freedom = np.minimum(counts, counts[reference]) - 1
    margin = student_t.ppf(0.975, freedom) * _jackknife_errors(logs, contents, is_free)
    return np.exp(log_difficulty), np.exp(log_difficulty - margin), np.exp(log_difficulty + margin)


def _normal_equations(logs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return A and b of the normal equations A d = b, with every ln n_i eliminated."""
    present = np.isfinite(logs).astype(float)
    centred = np.nan_to_num(logs - np.nanmean(logs, axis=1, keepdims=True))
    weight_per_cell = weights / present.sum(axis=1)
    matrix = np.diag(weights @ present) - (present.T * weight_per_cell) @ present
    return matrix, weights @ centred


def _solve(matrix: np.ndarray, sums: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    """Solve A d = b for the free entries of d, and hold the reference's at 0."""
    solution = np.zeros(len(sums))
    solution[is_free] = np.linalg.solve(matrix[np.ix_(is_free, is_free)], sums[is_free])
    return solution


def _jackknife_errors(logs: np.ndarray, weights: np.ndarray, is_free: np.ndarray) -> np.ndarray:
    """Return the standard errors of d, from the fits that leave out one sentence at a time."""
    matrix, sums = _normal_equations(logs, weights)
    leave_one_out = []
    for row in range(len(logs)):
        row_matrix, row_sums = _normal_equations(logs[[row]], weights[[row]])
        leave_one_out.append(_solve(matrix - row_matrix, sums - row_sums, is_free))
    return np.sqrt((len(logs) - 1) * np.var(leave_one_out, axis=0))
