"""Many translations of each sentence: how often a verdict flips, and a gap that allows for it."""

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import ndtri
from scipy.stats import hypergeom

from isolingua.arguments import type_checked
from isolingua.errors import InputError, warn
from isolingua.lm.gap import LanguageGap
from isolingua.lm.variance_components import UPPER, analyse

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

COPIED_SHARE = 0.5  # two columns that are equal more often than this are hardly two translators
FEW_ROWS = 10  # too few to tell a copy by
THIN_SHARE = 0.1  # of the fullest column's scores


def _scores(name: str, scores: "ArrayLike") -> np.ndarray:
    try:
        if isinstance(scores, pd.Series | pd.DataFrame):
            scores = scores.astype(float)
        numbers = np.array(scores, dtype=float)
    except (TypeError, ValueError):
        raise InputError(
            f"`{name}` must hold numbers, such as the `bpc` of score(), in rows of one length; "
            "mark a missing one with NaN"
        ) from None
    if np.isinf(numbers).any():
        raise InputError(f"`{name}` holds an infinite score; mark a missing one with NaN")
    return numbers


def _require_same_order(first: object, second: object) -> None:
    """Rows are paired by position, which two shuffled indexes show to be a mistake."""
    if not isinstance(first, pd.Series | pd.DataFrame) or not isinstance(second, pd.DataFrame):
        return
    if not first.index.equals(second.index) and set(first.index) == set(second.index):
        raise InputError("the tables have the same rows in different orders; sort them alike")


def _gaps(reference: "ArrayLike", translations: "ArrayLike") -> np.ndarray:
    """Each translation's score less that of its row's reference."""
    one = _scores("reference", reference)
    many = _scores("translations", translations)
    if one.ndim != 1 or many.ndim != 2 or len(one) != len(many):
        raise InputError(
            "needs one score a sentence, shape (n,), and those of its k translations, "
            f"shape (n, k), not {one.shape} and {many.shape}"
        )
    _require_same_order(reference, translations)
    return many - one[:, None]


def _without_repeats(gaps: np.ndarray, texts: "ArrayLike | None") -> np.ndarray:
    """NaN in place of each translation that an earlier scored one of its row repeats."""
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


def _chance_inside(gaps: np.ndarray, drawn: int) -> np.ndarray:
    """For each row, the share of its subsets of this size with a gap on each side of zero."""
    count = np.isfinite(gaps).sum(axis=1)
    below = (gaps < 0).sum(axis=1)
    above = (gaps > 0).sum(axis=1)
    none_below = hypergeom.pmf(0, count, below, drawn)
    none_above = hypergeom.pmf(0, count, above, drawn)
    only_ties = hypergeom.pmf(0, count, below + above, drawn)
    inside = 1 - none_below - none_above + only_ties
    return np.where((below > 0) & (above > 0), inside, 0).clip(0, 1)


def _mean_share_interval(shares: np.ndarray) -> tuple[float, float]:
    """Wilson's interval, for the number of yes-or-no trials that would be as precise."""
    mean = shares.mean()
    trials = len(shares)
    if not np.allclose(shares, mean):
        trials *= mean * (1 - mean) / shares.var()
    pull = ndtri(UPPER) ** 2 / trials
    centre = (mean + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return float(np.clip(centre - margin, 0, mean)), float(np.clip(centre + margin, mean, 1))


@type_checked
def inconsistency_curve(
    reference: "ArrayLike",
    translations: "ArrayLike",
    *,
    texts: "ArrayLike | None" = None,
    at_least: int = 2,
) -> pd.DataFrame:
    """How the share of inconsistent sentences grows with the number of distinct translations.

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
        A row for each number of `references` from 2: the share `inconsistent`; its 95% interval
        over sentences, `low` to `high`; the `chance` level, at which the reference is just one
        more translation and nothing ties; and the `rows` that have so many distinct translations.
    """
    if at_least < 2:
        raise InputError(f"at_least must be 2 or more, not {at_least}")
    gaps = _without_repeats(_gaps(reference, translations), texts)
    _require_same_order(translations, texts)
    counts = np.isfinite(gaps).sum(axis=1)
    most = counts.max(initial=0)
    if most < at_least:
        raise InputError(
            f"no sentence has a score for the reference and {at_least} distinct translations; "
            f"the most is {most}"
        )
    points = []
    for references in range(2, most + 1):
        shares = _chance_inside(gaps[counts >= max(references, at_least)], references)
        low, high = _mean_share_interval(shares)
        points.append(
            {
                "references": references,
                "inconsistent": shares.mean(),
                "low": low,
                "high": high,
                "chance": (references - 1) / (references + 1),
                "rows": len(shares),
            }
        )
    return pd.DataFrame(points)


def _warn_of_copies(gaps: pd.DataFrame) -> None:
    columns = zip(gaps.columns, gaps.to_numpy().T, strict=True)
    for (first_name, first), (second_name, second) in combinations(columns, 2):
        shared = np.isfinite(first - second).sum()
        equal = np.isclose(first, second, rtol=1e-5, atol=0).sum()
        if shared >= FEW_ROWS and equal > COPIED_SHARE * shared:
            warn(
                f"the columns {first_name!r} and {second_name!r} have the same score in {equal:,} "
                f"of {shared:,} sentences. If one was made from the other, they are not two "
                "translators and the interval is too narrow; leave one out"
            )


def _warn_of_thin_columns(gaps: pd.DataFrame) -> None:
    counts = gaps.count()
    for name, count in counts[counts < THIN_SHARE * counts.max()].items():
        warn(
            f"the column {name!r} has {count:,} scores, and another has {counts.max():,}. Each "
            "translator counts equally, so the gap would be more precise without it"
        )


@type_checked
def language_gap(reference: "ArrayLike", translations: "ArrayLike") -> LanguageGap:
    """The gap between two languages, with an interval that allows for the choice of translator.

    The interval covers the choice of sentences, of translators, and of wording in each sentence.
    It does not cover the wording of the reference, nor the training of the model. With two or
    three translators it is wide, and errs on the safe side.

    Identical translations all count, since translators who agree are evidence too. But a column
    that is mostly a copy of another gets a warning.

    Args:
        reference: One score a sentence in the first language, shape (n,).
        translations: The scores in the second, shape (n, k), with a column for each of two or
            more translators. A missing one is NaN, so translators may share out the sentences.
            Which ones are missing must not depend on their scores.
    """
    names = translations.columns if isinstance(translations, pd.DataFrame) else None
    gaps = pd.DataFrame(_gaps(reference, translations), columns=names)
    gaps = gaps.dropna(how="all").dropna(how="all", axis=1)
    sentences, translators = gaps.shape
    if translators < 2:
        raise InputError(
            "needs scores for the reference and for two translators or more, but has them for "
            f"{translators}: one translator's style cannot be told from the language"
        )
    if gaps.count().max() < 2:
        raise InputError("needs a translator with scores for two sentences or more")
    _warn_of_copies(gaps)
    _warn_of_thin_columns(gaps)
    analysis = analyse(gaps.to_numpy())
    least, greatest = analysis.translator_range
    return LanguageGap(
        gap=analysis.gap,
        low=analysis.gap - analysis.margin,
        high=analysis.gap + analysis.margin,
        sentences=sentences,
        translators=translators,
        sentence_sd=analysis.sentence**0.5,
        translator_sd=analysis.translator**0.5,
        translator_sd_range=(least**0.5, greatest**0.5),
        wording_sd=analysis.wording**0.5,
    )
