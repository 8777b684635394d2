"""Compare two languages with many reference translations of each sentence."""

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isolingua.arguments import require_at_least, type_checked
from isolingua.errors import InputError, warn
from isolingua.lm.gap import LanguageGap
from isolingua.lm.inputs import as_paired_scores, require_same_ids
from isolingua.methods.consistency import (
    chance_inconsistency,
    mean_share_interval,
    subset_inconsistency,
)
from isolingua.methods.variance_components import estimate_components

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Two columns that agree in more than this share of their rows are hardly two translators.
COPIED_SHARE = 0.5
# With fewer rows in common, two columns may agree by chance.
MIN_ROWS_FOR_COPY = 10
# A column with less than this share of the fullest one's scores adds more noise than it removes.
SPARSE_SHARE = 0.1


def _subtract_reference(reference: "ArrayLike", translations: "ArrayLike") -> np.ndarray:
    """Subtract each sentence's reference score from its translations'. Refuse an infinite one."""
    vector, table = as_paired_scores(reference, "translations", translations)
    for name, scores in (("reference", vector), ("translations", table)):
        if np.isinf(scores).any():
            raise InputError(f"`{name}` holds an infinite score; mark a missing one with NaN")
    return table - vector[:, None]


def _mask_duplicates(gaps: np.ndarray, texts: "ArrayLike | None") -> np.ndarray:
    """Set to NaN each translation that repeats an earlier scored one in its row."""
    wordings = gaps if texts is None else np.asarray(texts, dtype=object)
    if wordings.shape != gaps.shape:
        raise InputError(
            f"`texts` must have the shape of `translations`, {gaps.shape}, not {wordings.shape}"
        )
    rows, columns = np.nonzero(np.isfinite(gaps))
    cells = pd.DataFrame({"row": rows, "wording": wordings[rows, columns]})
    repeated = cells.duplicated().to_numpy()
    distinct = gaps.copy()
    distinct[rows[repeated], columns[repeated]] = np.nan
    return distinct


@type_checked
def inconsistency_curve(
    reference: "ArrayLike",
    translations: "ArrayLike",
    *,
    texts: "ArrayLike | None" = None,
    at_least: int = 2,
) -> pd.DataFrame:
    """Compute the share of inconsistent sentences for each number of distinct translations.

    A sentence is inconsistent if its reference scores strictly inside its translations' range, so
    a tie is on neither side. The rate is the exact mean over all subsets of each size.

    Args:
        reference: One score a sentence, shape (n,).
        translations: The scores of its translations, shape (n, k). A missing one is NaN.
        texts: The translations themselves, shape (n, k), so that identical ones count once.
            Without them, a row's translations with equal scores count once.
        at_least: Use only the sentences with this many distinct translations. Up to this number,
            every point of the curve then rests on the same sentences.

    Returns:
        A row for each number of `references` from 2: the share `inconsistent`, from 0 to 1; its
        95% interval over sentences, `low` to `high`; the `chance` level, at which the reference is
        just one more translation and nothing ties; and the number of `rows` that have so many
        distinct translations.

    Example:
        >>> curve = il.inconsistency_curve([2], [[1, 3, 4, 5]])
        >>> curve.set_index("references")["inconsistent"].round(2).to_dict()
        {2: 0.5, 3: 0.75, 4: 1.0}
    """
    require_at_least("at_least", at_least, 2)
    gaps = _mask_duplicates(_subtract_reference(reference, translations), texts)
    require_same_ids({"`translations`": translations, "`texts`": texts})
    counts = np.isfinite(gaps).sum(axis=1)
    most = counts.max(initial=0)
    if most < at_least:
        raise InputError(
            f"no sentence has a score for the reference and {at_least} distinct translations; "
            f"the most is {most}"
        )
    points = []
    for references in range(2, most + 1):
        rows = gaps[counts >= max(references, at_least)]
        shares = subset_inconsistency(np.zeros(len(rows)), rows, references)
        low, high = mean_share_interval(shares)
        points.append(
            {
                "references": references,
                "inconsistent": shares.mean(),
                "low": low,
                "high": high,
                "chance": chance_inconsistency(references),
                "rows": len(shares),
            }
        )
    return pd.DataFrame(points)


def _drop_copies(gaps: pd.DataFrame) -> pd.DataFrame:
    """Leave out a column that mostly repeats an earlier one, as it would narrow the interval."""
    is_kept = np.full(gaps.shape[1], True)
    for (earlier, first), (later, second) in combinations(enumerate(gaps.to_numpy().T), 2):
        shared = np.isfinite(first - second).sum()
        equal = np.isclose(first, second, rtol=1e-5, atol=0).sum()
        is_copy = shared >= MIN_ROWS_FOR_COPY and equal > COPIED_SHARE * shared
        if is_copy and is_kept[earlier] and is_kept[later]:
            is_kept[later] = False
            warn(
                f"the columns {gaps.columns[earlier]!r} and {gaps.columns[later]!r} have the same "
                f"score in {equal:,} of {shared:,} sentences, so they are hardly two translators; "
                "the second is left out"
            )
    return gaps.loc[:, is_kept]


def _warn_of_sparse_columns(gaps: pd.DataFrame) -> None:
    """Warn of a translator who has far fewer scores than another."""
    counts = gaps.count()
    for name, count in counts[counts < SPARSE_SHARE * counts.max()].items():
        warn(
            f"the column {name!r} has {count:,} scores, and another has {counts.max():,}. Each "
            "translator counts equally, so the gap would be more precise without it"
        )


@type_checked
def language_gap(reference: "ArrayLike", translations: "ArrayLike") -> LanguageGap:
    """Estimate the gap between two languages, with an interval that allows for the translators.

    The interval covers the choice of sentences, of translators, and of wording in each sentence.
    It does not cover the wording of the reference, nor the training of the model. With two or
    three translators it is wide, and errs on the safe side.

    Identical translations all count, since translators who agree are evidence too. But a column
    that is mostly a copy of an earlier one is left out, with a warning.

    Args:
        reference: One score a sentence in the first language, shape (n,).
        translations: The scores in the second, shape (n, k), with a column for each of two or
            more translators. A missing one is NaN, so translators may share out the sentences.
            Which ones are missing must not depend on their scores.

    Returns:
        The mean gap and its 95% interval, in the unit of the scores, and the standard deviations
        of sentence, translator and wording, with which a further test can be planned.

    Example:
        >>> english = [2.0, 2.2, 1.9]
        >>> german = [[2.4, 2.6, 2.5], [2.8, 2.7, 2.6], [2.3, 2.5, 2.4]]
        >>> found = il.language_gap(english, german)
        >>> round(found.gap, 2), round(found.low, 2), round(found.high, 2), found.resolved
        (0.5, 0.36, 0.64, True)
    """
    names = translations.columns if isinstance(translations, pd.DataFrame) else None
    gaps = pd.DataFrame(_subtract_reference(reference, translations), columns=names)
    gaps = _drop_copies(gaps).dropna(how="all").dropna(how="all", axis=1)
    sentences, translators = gaps.shape
    if translators < 2:
        raise InputError(
            "needs scores for the reference and for two distinct translators or more, but has "
            f"them for {translators}: one translator's style cannot be told from the language"
        )
    if gaps.count().max() < 2:
        raise InputError("needs a translator with scores for two sentences or more")
    _warn_of_sparse_columns(gaps)
    components = estimate_components(gaps.to_numpy())
    least, greatest = components.translator_range
    return LanguageGap(
        gap=components.gap,
        low=components.gap - components.margin,
        high=components.gap + components.margin,
        sentences=sentences,
        translators=translators,
        sentence_sd=components.sentence**0.5,
        translator_sd=components.translator**0.5,
        translator_sd_range=(least**0.5, greatest**0.5),
        wording_sd=components.wording**0.5,
    )
