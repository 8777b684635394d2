"""Does a comparison of two languages survive a change of paraphrase?"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.methods.intervals import wilson_interval

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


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


def _numbers(scores: "ArrayLike") -> np.ndarray:
    try:
        return np.asarray(scores, dtype=float)
    except (TypeError, ValueError):
        raise InputError("needs rows of scores, such as the column `bpc` of score()") from None


def _complete_rows(
    reference: "ArrayLike", paraphrases: "ArrayLike"
) -> tuple[np.ndarray, np.ndarray]:
    one = _numbers(reference)
    many = _numbers(paraphrases)
    if one.ndim != 1 or many.ndim != 2 or len(one) != len(many) or many.shape[1] < 2:
        raise InputError(
            f"needs shapes (n,) and (n, k) with k of 2 or more, not {one.shape} and {many.shape}"
        )
    keep = np.isfinite(one) & np.isfinite(many).all(axis=1)
    if not keep.any():
        raise InputError("no row has a score for the reference and for every paraphrase")
    return one[keep], many[keep]


@type_checked
def consistency(reference: "ArrayLike", paraphrases: "ArrayLike") -> Consistency:
    """Compare one score a row, shape (n,), with the scores of its k paraphrases, shape (n, k)."""
    reference, paraphrases = _complete_rows(reference, paraphrases)
    rows, k = paraphrases.shape
    below = (paraphrases < reference[:, None]).sum(axis=1)
    above = (paraphrases > reference[:, None]).sum(axis=1)
    inside = int(((below > 0) & (above > 0)).sum())
    low, high = wilson_interval(inside, rows)

    mean = float(reference.mean())
    file_means = paraphrases.mean(axis=0)
    least_file = float(file_means.min())
    greatest_file = float(file_means.max())
    mean_of_minima = float(paraphrases.min(axis=1).mean())
    mean_of_maxima = float(paraphrases.max(axis=1).mean())
    return Consistency(
        inconsistent=inside / rows,
        low=low,
        high=high,
        chance=(k - 1) / (k + 1),
        rows=rows,
        reference=mean,
        file_range=(least_file, greatest_file),
        sorted_range=(mean_of_minima, mean_of_maxima),
        file_consistent=not least_file < mean < greatest_file,
        sorted_consistent=not mean_of_minima < mean < mean_of_maxima,
        flipped=float((2 * below * above).mean() / (k * (k - 1))),
    )


@type_checked
def flip_rate(
    reference: "ArrayLike",
    paraphrases: "ArrayLike",
    size: int,
    draws: int = 2000,
    seed: int | np.random.Generator | None = 0,
) -> float:
    """How often two test sets of the same `size` rows disagree on which mean is the greater.

    Each set picks one paraphrase a row, at random and independently of the other.
    """
    if size < 1 or draws < 1:
        raise InputError(f"size and draws must be 1 or more, not {size} and {draws}")
    reference, paraphrases = _complete_rows(reference, paraphrases)
    gaps = paraphrases - reference[:, None]
    random = np.random.default_rng(seed)
    flips = 0
    for _ in range(draws):
        rows = random.choice(len(gaps), min(size, len(gaps)), replace=False)
        choices = random.integers(gaps.shape[1], size=(2, len(rows)))
        first, second = gaps[rows, choices].sum(axis=1)
        flips += first * second < 0
    return float(flips / draws)


@type_checked
def within_share(values: "ArrayLike") -> float:
    """The share of variance that lies between a row's paraphrases rather than between rows.

    It is one minus the intraclass correlation of a one-way analysis of variance, which unlike
    the ratio of the sums of squares does not depend on the number of paraphrases.
    """
    values = _numbers(values)
    _, values = _complete_rows(np.zeros(values.shape[:1]), values)
    within = values.var(axis=1, ddof=1).mean()
    between = max(values.mean(axis=1).var(ddof=1) - within / values.shape[1], 0)
    return float(within / (within + between))
