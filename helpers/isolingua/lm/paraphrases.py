"""Test whether a comparison of two languages survives a change of paraphrase."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError
from isolingua.lm.inputs import as_paired_scores, as_scores
from isolingua.methods.consistency import (
    chance_inconsistency,
    corpus_flip_rate,
    file_range,
    is_inconsistent,
    sentence_flip_rate,
    sorted_range,
)
from isolingua.methods.intervals import wilson_interval
from isolingua.methods.variance_components import within_row_share

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Consistency:
    """The result of `consistency`. Rates are shares from 0 to 1, and ranges have the scores' unit.

    Attributes:
        inconsistent: The rate of rows whose reference lies strictly inside the paraphrases' range.
        low, high: The 95% Wilson interval of that rate.
        chance: The rate if the reference were just one more paraphrase: (k - 1) / (k + 1).
        rows: The number of rows used.
        reference: The mean score of the reference.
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


@type_checked
def consistency(reference: "ArrayLike", paraphrases: "ArrayLike") -> Consistency:
    """Run Poelman and de Lhoneux's consistency tests, for single sentences and whole test sets.

    Args:
        reference: One score a sentence in the first language, shape (n,).
        paraphrases: The scores of its k paraphrases in the second, shape (n, k). A row with a NaN,
            here or in `reference`, is left out.

    Returns:
        The share of inconsistent sentences, from 0 to 1, and the ranges of the test sets' means.

    Example:
        >>> found = il.consistency([20, 17], [[22, 18], [21, 19]])
        >>> found.inconsistent, found.reference, found.file_range, found.file_consistent
        (0.5, 18.5, (18.5, 21.5), True)
    """
    reference, paraphrases = _complete_rows(reference, paraphrases)
    rows, k = paraphrases.shape
    inconsistent = int(is_inconsistent(reference, paraphrases).sum())
    low, high = wilson_interval(inconsistent, rows)
    mean = float(reference.mean())
    file_low, file_high = file_range(paraphrases)
    sorted_low, sorted_high = sorted_range(paraphrases)
    return Consistency(
        inconsistent=inconsistent / rows,
        low=low,
        high=high,
        chance=chance_inconsistency(k),
        rows=rows,
        reference=mean,
        file_range=(file_low, file_high),
        sorted_range=(sorted_low, sorted_high),
        file_consistent=not file_low < mean < file_high,
        sorted_consistent=not sorted_low < mean < sorted_high,
        flipped=sentence_flip_rate(reference, paraphrases),
    )


@type_checked
def flip_rate(
    reference: "ArrayLike",
    paraphrases: "ArrayLike",
    size: int,
    draws: int = 2000,
    seed: int | np.random.Generator | None = 0,
) -> float:
    """Estimate how often two test sets of the same sentences disagree on the harder language.

    Each set picks one paraphrase a sentence, at random and independently of the other.

    Args:
        reference: One score a sentence in the first language, shape (n,).
        paraphrases: The scores of its k paraphrases in the second, shape (n, k). A row with a NaN,
            here or in `reference`, is left out.
        size: The sentences in a test set. If there are fewer, all are used.
        draws: The pairs of test sets to draw.
        seed: The seed of those draws.

    Returns:
        The share of the draws that disagree, from 0 to 1.

    Example:
        >>> english, german = [0] * 100, [[-1, 1, 1, 1]] * 100
        >>> [round(il.flip_rate(english, german, size), 1) for size in (1, 100)]
        [0.4, 0.0]
    """
    require_at_least("size", size, 1)
    require_at_least("draws", draws, 1)
    reference, paraphrases = _complete_rows(reference, paraphrases)
    return corpus_flip_rate(reference, paraphrases, size, draws, seed)


@type_checked
def within_share(values: "ArrayLike") -> float:
    """Compute the share of the scores' variance that is due to wording rather than to meaning.

    Args:
        values: A row a sentence and a column a paraphrase. A row with a NaN is left out.

    Returns:
        The share within rows, from 0 to 1. It is one minus the intraclass correlation of a one-way
        analysis of variance, so it does not depend on the number of paraphrases.

    Example:
        >>> il.within_share([[0, 2], [2, 4], [4, 6]])
        0.4
    """
    table = as_scores("values", values)
    no_reference = np.zeros(table.shape[:1])
    _, table = _complete_rows(no_reference, table)
    return within_row_share(table)


def _complete_rows(
    reference: "ArrayLike", paraphrases: "ArrayLike"
) -> tuple[np.ndarray, np.ndarray]:
    """Check the shapes, and keep the rows in which every score is finite."""
    vector, table = as_paired_scores(reference, "paraphrases", paraphrases)
    if table.shape[1] < 2:
        raise InputError(f"needs 2 or more paraphrases of each sentence, not {table.shape[1]}")
    is_complete = np.isfinite(vector) & np.isfinite(table).all(axis=1)
    if not is_complete.any():
        raise InputError(
            "no row has a score for the reference and for every paraphrase; "
            "one that is empty, or has unknown tokens, has none"
        )
    return vector[is_complete], table[is_complete]
