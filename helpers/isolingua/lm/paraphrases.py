"""Does a comparison of two languages survive a change of paraphrase?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from isolingua.errors import InputError
from isolingua.intervals import wilson


@dataclass(frozen=True)
class Consistency:
    """Poelman and de Lhoneux's two tests. Rates are shares from 0 to 1.

    Attributes:
        inconsistent: The rows whose reference lies strictly inside their paraphrases' range.
        low, high: The 95% Wilson interval of that rate.
        chance: The rate if the reference were just one more paraphrase: (k - 1) / (k + 1).
        rows: The rows used. One with a NaN is left out.
        reference: The mean of the reference.
        file_range: DE^F, from the least to the greatest mean of a column of paraphrases.
        sorted_range: DE^S, from the mean of the row minima to the mean of the row maxima.
        file_consistent, sorted_consistent: Whether `reference` is outside each range.
        flipped: The chance that two different paraphrases of a row give opposite verdicts.
    """

    inconsistent: float
    low: float
    high: float
    chance: float
    rows: int
    reference: float
    file_range: tuple[float, float]
    sorted_range: tuple[float, float]
    file_consistent: bool
    sorted_consistent: bool
    flipped: float


def _complete_rows(reference: Any, paraphrases: Any) -> tuple[np.ndarray, np.ndarray]:
    try:
        one, many = np.asarray(reference, dtype=float), np.asarray(paraphrases, dtype=float)
    except (TypeError, ValueError):
        raise InputError("needs rows of scores, such as the column `bpc` of score()") from None
    if one.ndim != 1 or many.ndim != 2 or len(one) != len(many) or many.shape[1] < 2:
        raise InputError(
            f"needs shapes (n,) and (n, k) with k of 2 or more, not {one.shape} and {many.shape}"
        )
    keep = np.isfinite(one) & np.isfinite(many).all(axis=1)
    if not keep.any():
        raise InputError("no row has a score for the reference and for every paraphrase")
    return one[keep], many[keep]


def consistency(reference: Any, paraphrases: Any) -> Consistency:
    """Compare one score a row, shape (n,), with the scores of its k paraphrases, shape (n, k)."""
    one, many = _complete_rows(reference, paraphrases)
    (n, k), mean = many.shape, float(one.mean())
    below, above = (many < one[:, None]).sum(axis=1), (many > one[:, None]).sum(axis=1)
    inside = int(((below > 0) & (above > 0)).sum())
    files = float(many.mean(axis=0).min()), float(many.mean(axis=0).max())
    extremes = float(many.min(axis=1).mean()), float(many.max(axis=1).mean())
    return Consistency(
        inside / n,
        *wilson(inside, n),
        chance=(k - 1) / (k + 1),
        rows=n,
        reference=mean,
        file_range=files,
        sorted_range=extremes,
        file_consistent=not files[0] < mean < files[1],
        sorted_consistent=not extremes[0] < mean < extremes[1],
        flipped=float((2 * below * above).mean() / (k * (k - 1))),
    )


def flip_rate(
    reference: Any, paraphrases: Any, size: int, draws: int = 2000, seed: int = 0
) -> float:
    """How often two test sets of the same `size` rows disagree on which mean is the greater.

    Each set picks one paraphrase a row, at random and independently of the other.
    """
    one, many = _complete_rows(reference, paraphrases)
    gaps, random, flips = many - one[:, None], np.random.default_rng(seed), 0
    for _ in range(draws):
        rows = random.choice(len(gaps), min(size, len(gaps)), replace=False)
        first, second = gaps[rows, random.integers(gaps.shape[1], size=(2, len(rows)))].sum(axis=1)
        flips += first * second < 0
    return float(flips / draws)


def within_share(values: Any) -> float:
    """The share of variance that lies between a row's paraphrases rather than between rows.

    It is one minus the intraclass correlation of a one-way analysis of variance, which unlike
    the ratio of the sums of squares does not depend on the number of paraphrases.
    """
    _, many = _complete_rows(np.zeros(len(values)), values)
    within = many.var(axis=1, ddof=1).mean()
    between = max(many.mean(axis=1).var(ddof=1) - within / many.shape[1], 0)
    return float(within / (within + between))
