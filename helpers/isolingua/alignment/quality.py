"""How well links agree with gold links."""

from dataclasses import dataclass
from math import nan

from isolingua.errors import InputError
from isolingua.text.links import Links


@dataclass(frozen=True)
class Agreement:
    precision: float
    recall: float
    aer: float


def _triples(links: Links, shift: int = 0) -> set[tuple[int, int, int]]:
    columns = (links.pair - shift).tolist(), links.source.tolist(), links.target.tolist()
    return set(zip(*columns, strict=True))


def alignment_error(links: Links, gold: Links, *, start: int = 0) -> Agreement:
    """Precision, recall and alignment error rate (Och and Ney 2003), as shares from 0 to 1.

    The gold links describe the pairs from number `start` on. With no "possible" links among
    them, 1 - AER is the F1 score.
    """
    if not 0 <= start <= len(links) - len(gold):
        raise InputError(f"{len(gold):,} gold pairs from {start:,} do not fit {len(links):,} pairs")
    if links.tokenizer != gold.tokenizer:
        raise InputError(f"the gold links need align(..., tokenizer={gold.tokenizer!r})")
    found = _triples(links.where((links.pair >= start) & (links.pair < start + len(gold))), start)
    possible = _triples(gold)
    sure = possible if gold.sure is None else _triples(gold.where(gold.sure))
    right, recalled = len(found & possible), len(found & sure)
    return Agreement(
        precision=right / len(found) if found else nan,
        recall=recalled / len(sure) if sure else nan,
        aer=1 - (right + recalled) / (len(found) + len(sure)) if found or sure else nan,
    )
