"""How well links agree with gold links."""

from dataclasses import dataclass, field
from math import nan

import numpy as np

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.methods.intervals import bootstrap_sums
from isolingua.text.links import Links

Triples = set[tuple[int, int, int]]


@dataclass(frozen=True)
class Agreement:
    """Shares from 0 to 1. `low` and `high` are the ends of the 95% interval of `aer`."""

    precision: float
    recall: float
    aer: float
    low: float = field(default=nan, compare=False)
    high: float = field(default=nan, compare=False)


def _triples(links: Links, shift: int = 0) -> Triples:
    pairs = (links.pair - shift).tolist()
    return set(zip(pairs, links.source.tolist(), links.target.tolist(), strict=True))


def _count_by_pair(triples: Triples, pairs: int) -> np.ndarray:
    numbers = np.array([pair for pair, _, _ in triples], dtype=np.int64)
    return np.bincount(numbers, minlength=pairs)


def _share(part: int, whole: int) -> float:
    return float(part / whole) if whole else nan


def _interval(hits: np.ndarray, sizes: np.ndarray) -> tuple[float, float]:
    """The bootstrap interval of 1 - sum(hits) / sum(sizes), over sentence pairs."""
    if not sizes.any():
        return nan, nan
    sums = bootstrap_sums(np.column_stack([hits, sizes]))
    sums = sums[sums[:, 1] > 0]
    low, high = np.percentile(1 - sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return float(low), float(high)


@type_checked
def alignment_error(links: Links, gold: Links, *, start: int = 0) -> Agreement:
    """Precision, recall and alignment error rate (Och and Ney 2003), as shares from 0 to 1.

    The gold links describe the pairs from number `start` on. With no "possible" links among
    them, 1 - AER is the F1 score. The interval comes from resampling the gold sentence pairs.
    """
    if not 0 <= start <= len(links) - len(gold):
        raise InputError(f"{len(gold):,} gold pairs from {start:,} do not fit {len(links):,} pairs")
    if links.tokenizer != gold.tokenizer:
        raise InputError(f"the gold links need align(..., tokenizer={gold.tokenizer!r})")
    has_gold = (links.pair >= start) & (links.pair < start + len(gold))
    found = _triples(links.where(has_gold), start)
    possible = _triples(gold)
    sure = possible if gold.sure is None else _triples(gold.where(gold.sure))

    right = _count_by_pair(found & possible, len(gold))
    recalled = _count_by_pair(found & sure, len(gold))
    hits = right + recalled
    sizes = _count_by_pair(found, len(gold)) + _count_by_pair(sure, len(gold))
    low, high = _interval(hits, sizes)
    return Agreement(
        precision=_share(right.sum(), len(found)),
        recall=_share(recalled.sum(), len(sure)),
        aer=1 - _share(hits.sum(), sizes.sum()),
        low=low,
        high=high,
    )
