"""The analysis of variance of a table of gaps, with a row a sentence and a column a translator.

A cell is the true gap, plus an effect of its sentence, one of its translator and one of its
wording, all random and independent. A missing cell is NaN. The estimates are by the method of
moments, and on a complete table they are those of the textbook's two-way analysis.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, stdtrit

UPPER = 0.975  # the quantile at the upper end of a 95% interval


@dataclass(frozen=True)
class Analysis:
    """The mean of the translators' means, its 95% margin, and the variance of each effect.

    `wording` is NaN if no two translators share two sentences, and is then part of `sentence`.
    """

    gap: float
    margin: float
    sentence: float
    wording: float
    translator: float
    translator_range: tuple[float, float]


def combined_margin(
    sentence_part: float,
    sentence_freedom: float,
    translator_part: float,
    translator_freedom: float,
    power: float = 0.5,
) -> float:
    """The 95% margin of a mean whose variance has two parts; or the gap found with this power.

    Each part gets Student's t for its own degrees of freedom. One t for both, by Satterthwaite's
    rule, is far too narrow whenever two or three translators happen to agree.
    """
    sentence_t = stdtrit(sentence_freedom, UPPER) + stdtrit(sentence_freedom, power)
    translator_t = stdtrit(translator_freedom, UPPER) + stdtrit(translator_freedom, power)
    return float(np.sqrt(sentence_t**2 * sentence_part + translator_t**2 * translator_part))


def _wording_variance(centred: np.ndarray, present: np.ndarray, shared: np.ndarray) -> float:
    """Half the variance of two translators' difference on the same sentence, pooled over pairs."""
    pairs = np.triu(shared >= 2, 1)
    if not pairs.any():
        return np.nan
    sums = centred.T @ present
    squares = (centred**2).T @ present
    difference_sums = (sums - sums.T)[pairs]
    difference_squares = (squares + squares.T - 2 * centred.T @ centred)[pairs]
    about_their_means = difference_squares - difference_sums**2 / shared[pairs]
    return max(float(about_their_means.sum() / (shared[pairs] - 1).sum() / 2), 0.0)


def analyse(gaps: np.ndarray) -> Analysis:
    """The table needs two columns or more, no empty row or column, and a column with two cells."""
    sentences, translators = gaps.shape
    present = np.isfinite(gaps).astype(float)
    counts = present.sum(axis=0)
    shared = present.T @ present
    means = np.where(present, gaps, 0).sum(axis=0) / counts
    centred = np.where(present, gaps - means, 0)

    within_translator = float((centred**2).sum() / (counts - 1).sum())
    wording = _wording_variance(centred, present, shared)
    known_wording = 0.0 if np.isnan(wording) else wording
    sentence = max(within_translator - known_wording, 0.0)

    # The spread of the translators' means shows every error but the one that they have in
    # common, which comes from the sentences that they share. On a complete table, `overlap` is
    # one over the number of sentences.
    spread = float(means.var(ddof=1))
    different = ~np.eye(translators, dtype=bool)
    overlap = float((shared / np.outer(counts, counts))[different].mean())
    freedom = translators - 1
    margin = combined_margin(sentence * overlap, sentences - 1, spread / translators, freedom)

    spread_by_chance = float((sentence + known_wording) * (1 / counts).mean() - sentence * overlap)
    least_spread = float(spread * freedom / chdtri(freedom, 1 - UPPER))
    greatest_spread = float(spread * freedom / chdtri(freedom, UPPER))
    return Analysis(
        gap=float(means.mean()),
        margin=margin,
        sentence=sentence,
        wording=wording,
        translator=max(spread - spread_by_chance, 0.0),
        translator_range=(
            max(least_spread - spread_by_chance, 0.0),
            max(greatest_spread - spread_by_chance, 0.0),
        ),
    )
