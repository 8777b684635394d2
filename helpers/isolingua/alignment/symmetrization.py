"""Combine the links of the two directions into one set."""

from dataclasses import replace

import numpy as np
from numba import njit

from isolingua.text.links import Links

METHODS = ("forward", "reverse", "intersect", "union", "grow-diag-final-and")

# A link's votes: the directions that chose it.
_FORWARD = 1
_REVERSE = 2
_BOTH = _FORWARD | _REVERSE

_POSITION_BITS = 16
_POSITION_MASK = 2**_POSITION_BITS - 1


def _codes(links: Links) -> np.ndarray:
    """One integer a link, which sorts by pair, source position and target position."""
    codes = links.pair.astype(np.int64)
    for position in (links.source, links.target):
        codes <<= _POSITION_BITS
        codes |= position
    return codes


@njit(cache=True, nogil=True)
def _grow_pair(source: np.ndarray, target: np.ndarray, votes: np.ndarray, keep: np.ndarray) -> None:
    """Add to `keep`, the intersection, the links of the union that grow-diag-final-and takes."""
    # Positions are shifted by one, so that every cell has eight neighbours.
    rows = source + 1
    columns = target + 1
    linked = np.zeros((rows.max() + 2, columns.max() + 2), np.bool_)
    row_taken = np.zeros(linked.shape[0], np.bool_)
    column_taken = np.zeros(linked.shape[1], np.bool_)

    def add(link: int) -> None:
        keep[link] = True
        linked[rows[link], columns[link]] = True
        row_taken[rows[link]] = True
        column_taken[columns[link]] = True

    for link in range(len(keep)):
        if keep[link]:
            add(link)
    grew = True
    while grew:
        grew = False
        for link in range(len(keep)):
            i = rows[link]
            j = columns[link]
            has_free_word = not (row_taken[i] and column_taken[j])
            if has_free_word and linked[i - 1 : i + 2, j - 1 : j + 2].any():
                add(link)
                grew = True
    for direction in (_FORWARD, _REVERSE):
        for link in range(len(keep)):
            both_free = not row_taken[rows[link]] and not column_taken[columns[link]]
            if votes[link] == direction and both_free:
                add(link)


@njit(cache=True, nogil=True)
def _grow(
    bounds: np.ndarray, source: np.ndarray, target: np.ndarray, votes: np.ndarray
) -> np.ndarray:
    """Which links of the union grow-diag-final-and keeps (Koehn, Och and Marcu 2003)."""
    keep = votes == _BOTH
    for pair in range(len(bounds) - 1):
        part = slice(bounds[pair], bounds[pair + 1])
        if bounds[pair] < bounds[pair + 1]:
            _grow_pair(source[part], target[part], votes[part], keep[part])
    return keep


def _union(forward: Links, reverse: Links) -> tuple[Links, np.ndarray]:
    """The links of either direction, and their votes."""
    codes = np.concatenate([_codes(forward), _codes(reverse)])
    codes.sort()
    codes = np.delete(codes, np.flatnonzero(codes[1:] == codes[:-1]))
    votes = np.zeros(len(codes), np.int8)
    scores = np.zeros(len(codes), np.float32)
    for vote, links in ((_FORWARD, forward), (_REVERSE, reverse)):
        places = codes.searchsorted(_codes(links))
        votes[places] |= vote
        if links.scores is not None:
            scores[places] += links.scores / 2
    union = replace(
        forward,
        pair=(codes >> 2 * _POSITION_BITS).astype(np.int32),
        source=(codes >> _POSITION_BITS & _POSITION_MASK).astype(np.int32),
        target=(codes & _POSITION_MASK).astype(np.int32),
        sure=None,
        tensions={**forward.tensions, **reverse.tensions},
        scores=None if forward.scores is None or reverse.scores is None else scores,
    )
    return union, votes


def combine(forward: Links, reverse: Links, method: str) -> Links:
    """`intersect`, `union` or `grow-diag-final-and`, sorted by source position.

    A link's score is the mean of its two scores, with 0 for a direction that did not choose it.
    """
    union, votes = _union(forward, reverse)
    if method == "union":
        return union
    if method == "intersect":
        return union.where(votes == _BOTH)
    bounds = union.pair.searchsorted(np.arange(union.pairs + 1))
    return union.where(_grow(bounds, union.source, union.target, votes))
