"""Evaluate links against gold links: precision, recall and the alignment error rate (AER)."""

from dataclasses import dataclass, field
from math import nan

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.methods.intervals import bootstrap_sums
from isolingua.text.links import Links

LinkSet = set[tuple[int, int, int]]  # pair, source position, target position


@dataclass(frozen=True)
class Agreement:
    """How well links match gold links, as `alignment_error` returns it.

    Every figure is a share from 0 to 1, or NaN if there is no link to count.

    Attributes:
        precision: The share of the links that are gold links, sure or possible.
        recall: The share of the sure gold links that were found.
        aer: The alignment error rate. Lower is better.
        low: The lower end of the 95% interval of `aer`.
        high: Its upper end.
    """

    precision: float
    recall: float
    aer: float
    low: float = field(default=nan, compare=False)
    high: float = field(default=nan, compare=False)


def _link_set(links: Links, shift: int = 0) -> LinkSet:
    pairs = (links.pair - shift).tolist()
    return set(zip(pairs, links.source.tolist(), links.target.tolist(), strict=True))


def _count_by_pair(link_set: LinkSet, pairs: int) -> np.ndarray:
    numbers = np.array([pair for pair, _, _ in link_set], dtype=np.int64)
    return np.bincount(numbers, minlength=pairs)


def _share(part: int, whole: int) -> float:
    return float(part / whole) if whole else nan


def _bootstrap_interval(hits: np.ndarray, sizes: np.ndarray) -> tuple[float, float]:
    """Return the 95% interval of 1 - sum(hits) / sum(sizes), resampling sentence pairs."""
    if not sizes.any():
        return nan, nan
    sums = bootstrap_sums(np.column_stack([hits, sizes]))
    sums = sums[sums[:, 1] > 0]
    low, high = np.percentile(1 - sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return float(low), float(high)


@type_checked
def alignment_error(links: Links, gold: Links, *, start: int = 0) -> Agreement:
    """Compute precision, recall and the alignment error rate (Och and Ney 2003).

    For links A, sure gold links S, and sure or possible gold links P,

        AER = 1 − (size of A ∩ S + size of A ∩ P) / (size of A + size of S)

    If all gold links are sure, 1 − AER is the F1 score.

    Args:
        links: The links to evaluate.
        gold: The gold links, usually from `read_links`. They must have the same tokenizer.
        start: The pair of `links` at which the gold pairs begin, counted from 0.

    Returns:
        The three rates as shares from 0 to 1, and a 95% bootstrap interval of the AER over the
        gold sentence pairs.

    Example:
        >>> corpus = il.Corpus(["the red car"], ["das rote Auto"])
        >>> _ = Path("found.links").write_text("0-0 1-1")
        >>> _ = Path("gold.links").write_text("0-0 1-1 2-2")
        >>> gold = il.read_links("gold.links", corpus)
        >>> result = il.alignment_error(il.read_links("found.links", corpus), gold)
        >>> result.precision, round(result.recall, 2), round(result.aer, 2)
        (1.0, 0.67, 0.2)
    """
    if not 0 <= start <= len(links) - len(gold):
        raise InputError(f"{len(gold):,} gold pairs from {start:,} do not fit {len(links):,} pairs")
    if links.tokenizer != gold.tokenizer:
        raise InputError(f"the gold links need align(..., tokenizer={gold.tokenizer!r})")
    has_gold = (links.pair >= start) & (links.pair < start + len(gold))
    found = _link_set(links.where(has_gold), start)
    possible = _link_set(gold)
    sure = possible if gold.sure is None else _link_set(gold.where(gold.sure))

    right = _count_by_pair(found & possible, len(gold))
    recalled = _count_by_pair(found & sure, len(gold))
    hits = right + recalled
    sizes = _count_by_pair(found, len(gold)) + _count_by_pair(sure, len(gold))
    low, high = _bootstrap_interval(hits, sizes)
    return Agreement(
        precision=_share(right.sum(), len(found)),
        recall=_share(recalled.sum(), len(sure)),
        aer=1 - _share(hits.sum(), sizes.sum()),
        low=low,
        high=high,
    )
