"""Variance components: how much of a gap between two languages is sentence, translator or wording?

Let g_ij be the score of translator j's version of sentence i, less the score of the original:

    g_ij = μ + s_i + t_j + w_ij

μ is the true gap between the languages. The effects of the sentence, of the translator's style and
of the wording of one translation are random and independent, with the variances σ²_s, σ²_t, σ²_w.
With n sentences that k translators all translate, the mean gap has the variance

    σ²_s / n + σ²_t / k + σ²_w / (n k)

More sentences never shrink the middle term, which an interval over sentences alone leaves out.

Reference:
    Searle, Casella and McCulloch (1992), "Variance Components", on estimates by ANOVA.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri, ndtr, stdtrit

# The quantile at the upper end of a 95% interval.
UPPER_QUANTILE = 0.975
QUANTILES = 60  # enough to give a power to within a tenth of a point


@dataclass(frozen=True)
class VarianceComponents:
    """The estimates of the model above.

    Attributes:
        gap: μ, as the mean of the translators' means.
        margin: Half the width of its 95% interval.
        sentence: σ²_s.
        wording: σ²_w. It is NaN, and part of `sentence`, if no two translators share two sentences.
        translator: σ²_t.
        translator_range: The approximate 95% interval of σ²_t.
    """

    gap: float
    margin: float
    sentence: float
    wording: float
    translator: float
    translator_range: tuple[float, float]


def interval_margin(
    sentence_part: float, sentence_freedom: float, translator_part: float, translator_freedom: float
) -> float:
    """Return half the width of the 95% interval of the gap.

        √(t_s² v_s + t_t² v_t),   where t = t(0.975, ν)

    The variance of the mean has two parts, v_s and v_t, and each gets Student's t for its own
    degrees of freedom ν. One t for both, by Satterthwaite's rule, is far too narrow whenever two or
    three translators happen to agree.

    Example:
        The same variance gives a far wider margin if it was estimated from three translators.

        >>> round(interval_margin(0.01, 999, 0, 2), 2), round(interval_margin(0, 999, 0.01, 2), 2)
        (0.2, 0.43)
    """
    sentence_t = stdtrit(sentence_freedom, UPPER_QUANTILE)
    translator_t = stdtrit(translator_freedom, UPPER_QUANTILE)
    return float(np.sqrt(sentence_t**2 * sentence_part + translator_t**2 * translator_part))


def detectable_gap(
    sentence_part: float,
    sentence_freedom: float,
    translator_part: float,
    translator_freedom: float,
    power: float,
) -> float:
    """Return the true gap g at which that interval excludes zero with the probability `power`.

        power = E Φ((g − margin) / √(v_s + v_t))

    The margin is random too, since a test estimates each v as v χ²_ν / ν. The mean is taken over a
    grid of quantiles of the two.

    Example:
        Ten translators with a standard deviation of 1, and no other noise: a one-sample t-test.

        >>> round(detectable_gap(0, 999, 1 / 10, 9, power=0.8), 2)
        1.0
    """
    error = np.sqrt(sentence_part + translator_part)
    if not error:
        return 0.0
    quantiles = (np.arange(QUANTILES) + 0.5) / QUANTILES
    squares = []
    for part, freedom in [(sentence_part, sentence_freedom), (translator_part, translator_freedom)]:
        estimates = part * chdtri(freedom, quantiles) / freedom
        squares.append(stdtrit(freedom, UPPER_QUANTILE) ** 2 * estimates)
    margins = np.sqrt(np.add.outer(*squares)) / error
    standardized = brentq(lambda gap: ndtr(gap - margins).mean() - power, -1, margins.max() + 10)
    return float(standardized * error)


def _wording_variance(centred: np.ndarray, present: np.ndarray, shared: np.ndarray) -> float:
    """Estimate σ²_w as half the variance of g_ij − g_ij′, pooled over pairs of translators."""
    pairs = np.triu(shared >= 2, 1)
    if not pairs.any():
        return np.nan
    sums = centred.T @ present
    squares = (centred**2).T @ present
    difference_sums = (sums - sums.T)[pairs]
    difference_squares = (squares + squares.T - 2 * centred.T @ centred)[pairs]
    squared_deviations = difference_squares - difference_sums**2 / shared[pairs]
    freedom = (shared[pairs] - 1).sum()
    return max(float(squared_deviations.sum() / freedom / 2), 0.0)


def estimate_components(gaps: np.ndarray) -> VarianceComponents:
    """Estimate the gap and the three variances by the method of moments.

    `gaps` has a row a sentence and a column a translator, with NaN for a missing translation. It
    needs two columns or more, no empty row or column, and a column with two cells. On a complete
    table the estimates are those of a two-way analysis of variance. A negative one is set to zero.

    Example:
        The second translator is always 2 above the first: all style, and no noise of wording.

        >>> found = estimate_components(np.array([[0.0, 2.0], [1.0, 3.0], [2.0, 4.0]]))
        >>> found.gap, found.sentence, round(found.translator, 6), found.wording
        (2.0, 1.0, 2.0, 0.0)
    """
    sentences, translators = gaps.shape
    present = np.isfinite(gaps).astype(float)
    counts = present.sum(axis=0)
    shared = present.T @ present  # the sentences that each two translators have in common
    means = np.where(present, gaps, 0).sum(axis=0) / counts
    centred = np.where(present, gaps - means, 0)

    # One translator's gaps vary by σ²_s + σ²_w.
    within_translator = float((centred**2).sum() / (counts - 1).sum())
    wording = _wording_variance(centred, present, shared)
    known_wording = 0.0 if np.isnan(wording) else wording
    sentence = max(within_translator - known_wording, 0.0)

    # The spread of the translators' means shows every error but the one that they have in common,
    # which comes from the sentences that they share. On a complete table, `overlap` is 1 / n.
    spread = float(means.var(ddof=1))
    off_diagonal = ~np.eye(translators, dtype=bool)
    overlap = float((shared / np.outer(counts, counts))[off_diagonal].mean())
    freedom = translators - 1
    margin = interval_margin(sentence * overlap, sentences - 1, spread / translators, freedom)

    # σ²_t is the spread beyond what sentences and wording explain. Its interval is chi-squared.
    explained = float((sentence + known_wording) * (1 / counts).mean() - sentence * overlap)
    least_spread = float(spread * freedom / chdtri(freedom, 1 - UPPER_QUANTILE))
    greatest_spread = float(spread * freedom / chdtri(freedom, UPPER_QUANTILE))
    least = max(least_spread - explained, 0.0)
    greatest = max(greatest_spread - explained, 0.0)
    return VarianceComponents(
        gap=float(means.mean()),
        margin=margin,
        sentence=sentence,
        wording=wording,
        translator=max(spread - explained, 0.0),
        translator_range=(least, greatest),
    )


def within_row_share(scores: np.ndarray) -> float:
    """Return the share of the variance that lies within rows: 1 minus the intraclass correlation.

        σ²_within / (σ²_within + σ²_between)

    This is the one-way model, whose columns have no effect of their own. Unlike the ratio of the
    sums of squares, the share does not depend on the number of columns.

    Example:
        >>> within_row_share(np.array([[0.0, 2.0], [2.0, 4.0], [4.0, 6.0]]))
        0.4
    """
    within = scores.var(axis=1, ddof=1).mean()
    between = max(scores.mean(axis=1).var(ddof=1) - within / scores.shape[1], 0)
    return float(within / (within + between))
