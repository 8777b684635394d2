"""Consistency: does a comparison of two languages survive a change of paraphrase?

Take n English sentences, each with k German translations that all mean the same, and score them by
any metric. `reference` holds the English scores e_i, with shape (n,). `paraphrases` holds the
German scores d_ij, with shape (n, k): a row is a sentence, and a column is one translator's file.

If the metric measured meaning, the choice of j could not change which language looks easier.
Poelman and de Lhoneux test this for single sentences (`is_inconsistent`) and for whole test sets
(`file_range` and `sorted_range`). The other functions say how to read those results.

Reference:
    Poelman and de Lhoneux (2026), "Form and Meaning in Intrinsic Multilingual Evaluations",
    sections 2 and 5.2 of the poster.
"""

import numpy as np
from scipy.stats import hypergeom

from isolingua.methods.intervals import wilson_interval


def _count_sides(reference: np.ndarray, paraphrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count each row's paraphrases below its reference, and above. A tie or a NaN is neither."""
    below = (paraphrases < reference[:, None]).sum(axis=1)
    above = (paraphrases > reference[:, None]).sum(axis=1)
    return below, above


def is_inconsistent(reference: np.ndarray, paraphrases: np.ndarray) -> np.ndarray:
    """Return, for each sentence, whether the choice of paraphrase decides which language wins.

        min_j d_ij < e_i < max_j d_ij

    The mean of the result is the poster's sample-level inconsistency.

    Example:
        On the poster, "Sabe jugar al ajedrez" has the perplexity 20, and its two translations have
        22 and 18. A reference of 17 would be easier than both.

        >>> is_inconsistent(np.array([20, 17]), np.array([[22, 18], [22, 18]])).tolist()
        [True, False]
    """
    below, above = _count_sides(reference, paraphrases)
    return (below > 0) & (above > 0)


def chance_inconsistency(k: int) -> float:
    """Return the share of inconsistent sentences if the language made no difference at all.

        (k − 1) / (k + 1)

    The reference is then one of k + 1 exchangeable scores, and only two of them are extremes.

    Example:
        With the poster's four paraphrases, its rates of about 50% stand against:

        >>> chance_inconsistency(4)
        0.6
    """
    return (k - 1) / (k + 1)


def file_range(paraphrases: np.ndarray) -> tuple[float, float]:
    """Return the poster's DE^F: the least and the greatest mean score of a translator's file.

        [min_j mean_i d_ij,  max_j mean_i d_ij]

    The test sets are consistent if the mean of the reference lies outside this range.

    Example:
        >>> file_range(np.array([[1, 5], [4, 2]]))
        (2.5, 3.5)
    """
    file_means = paraphrases.mean(axis=0)
    return float(file_means.min()), float(file_means.max())


def sorted_range(paraphrases: np.ndarray) -> tuple[float, float]:
    """Return the poster's DE^S: the range of the files' means once each row has been sorted.

        [mean_i min_j d_ij,  mean_i max_j d_ij]

    Its ends are the easiest and the hardest test set that the paraphrases can form, so it always
    contains `file_range`.

    Example:
        >>> sorted_range(np.array([[1, 5], [4, 2]]))
        (1.5, 4.5)
    """
    minima = paraphrases.min(axis=1)
    maxima = paraphrases.max(axis=1)
    return float(minima.mean()), float(maxima.mean())


def sentence_flip_rate(reference: np.ndarray, paraphrases: np.ndarray) -> float:
    """Return the chance that two different paraphrases of one sentence give opposite verdicts.

        mean_i 2 a_i b_i / (k (k − 1)),   where a_i paraphrases are above e_i and b_i below it

    Unlike the share of inconsistent sentences, it does not grow with k.

    Example:
        >>> sentence_flip_rate(np.array([2]), np.array([[1, 3, 4, 5]]))
        0.5
    """
    k = paraphrases.shape[1]
    below, above = _count_sides(reference, paraphrases)
    return float((2 * below * above).mean() / (k * (k - 1)))


def corpus_flip_rate(
    reference: np.ndarray,
    paraphrases: np.ndarray,
    size: int,
    draws: int,
    seed: int | np.random.Generator | None = 0,
) -> float:
    """Estimate the chance that two test sets of the same sentences give opposite verdicts.

        P(G G′ < 0),   where G = Σ_i (d_ij − e_i) over `size` random sentences i

    G and G′ each pick one paraphrase j a sentence, at random and independently.

    Example:
        German is harder in three paraphrases of four. One sentence often hides that; 100 do not.

        >>> english, german = np.zeros(100), np.tile([-1, 1, 1, 1], (100, 1))
        >>> [round(corpus_flip_rate(english, german, size, draws=500), 1) for size in (1, 100)]
        [0.4, 0.0]
    """
    gaps = paraphrases - reference[:, None]
    sentences, k = gaps.shape
    generator = np.random.default_rng(seed)
    flips = 0
    for _ in range(draws):
        rows = generator.choice(sentences, min(size, sentences), replace=False)
        choices = generator.integers(k, size=(2, len(rows)))
        first_gap, second_gap = gaps[rows, choices].sum(axis=1)
        flips += first_gap * second_gap < 0
    return float(flips / draws)


def subset_inconsistency(reference: np.ndarray, paraphrases: np.ndarray, size: int) -> np.ndarray:
    """Return, for each sentence, the share of its subsets of paraphrases that are inconsistent.

        1 − P(none is below e_i) − P(none is above e_i) + P(all tie with e_i)

    Each term is hypergeometric, so the result is exact. A missing paraphrase is NaN, and every
    sentence needs at least `size` others.

    Example:
        Three of the six pairs hold the one paraphrase that is below the reference.

        >>> subset_inconsistency(np.array([2]), np.array([[1, 3, 4, 5]]), size=2).round(6).tolist()
        [0.5]
    """
    available = np.isfinite(paraphrases).sum(axis=1)
    below, above = _count_sides(reference, paraphrases)
    none_below = hypergeom.pmf(0, available, below, size)
    none_above = hypergeom.pmf(0, available, above, size)
    only_ties = hypergeom.pmf(0, available, below + above, size)
    shares = 1 - none_below - none_above + only_ties
    return np.where(is_inconsistent(reference, paraphrases), shares, 0).clip(0, 1)


def mean_share_interval(shares: np.ndarray) -> tuple[float, float]:
    """Return the 95% Wilson interval of the mean p of n shares, at their effective sample size.

        n_effective = n p (1 − p) / var(shares)

    That many yes-or-no trials would be as precise. It is n if every share is 0 or 1, and it is
    taken to be n if the shares do not vary.

    Example:
        >>> np.round(mean_share_interval(np.array([0.0, 1.0] * 10)), 2).tolist()
        [0.3, 0.7]
        >>> np.round(mean_share_interval(np.array([0.4, 0.6] * 10)), 2).tolist()
        [0.46, 0.54]
    """
    mean = shares.mean()
    trials = float(len(shares))
    if not np.allclose(shares, mean):
        trials *= mean * (1 - mean) / shares.var()
    return wilson_interval(mean * trials, trials)
