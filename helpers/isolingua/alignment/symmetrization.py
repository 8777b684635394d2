"""Symmetrization heuristics, which combine the links of the two directions (Koehn et al. 2003)."""

from dataclasses import replace

import numpy as np
from numba import njit

from isolingua.text.links import Links

HEURISTICS = ("forward", "reverse", "intersect", "union", "grow-diag-final-and")

# A link's votes: the directions that chose it.
_FORWARD = 1
_REVERSE = 2
_BOTH = _FORWARD | _REVERSE

_POSITION_BITS = 16  # of a sort key, for each word position; far more than `MAX_WORDS` needs
_POSITION_MASK = 2**_POSITION_BITS - 1


def _sort_keys(links: Links) -> np.ndarray:
    """Pack each link into an integer that sorts by pair, source position and target position."""
    keys = links.pair.astype(np.int64)
    for position in (links.source, links.target):
        keys <<= _POSITION_BITS
        keys |= position
    return keys


@njit(cache=True, nogil=True)
def _grow_pair(source: np.ndarray, target: np.ndarray, votes: np.ndarray, keep: np.ndarray) -> None:
    """Run grow-diag-final-and on one pair's union. `keep` starts as the intersection, and grows."""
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
def _grow_diag_final_and(
    bounds: np.ndarray, source: np.ndarray, target: np.ndarray, votes: np.ndarray
) -> np.ndarray:
    """Return a mask of the links to keep. Pair p has those from `bounds[p]` to `bounds[p + 1]`."""
    keep = votes == _BOTH
    for pair in range(len(bounds) - 1):
        part = slice(bounds[pair], bounds[pair + 1])
        if bounds[pair] < bounds[pair + 1]:
            _grow_pair(source[part], target[part], votes[part], keep[part])
    return keep


def _union(forward: Links, reverse: Links) -> tuple[Links, np.ndarray]:
    """Return the links of either direction, and for each the directions that chose it."""
    keys = np.concatenate([_sort_keys(forward), _sort_keys(reverse)])
    keys.sort()
    keys = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
    votes = np.zeros(len(keys), np.int8)
    scores = np.zeros(len(keys), np.float32)
    for vote, links in ((_FORWARD, forward), (_REVERSE, reverse)):
        places = keys.searchsorted(_sort_keys(links))
        votes[places] |= vote
        if links.scores is not None:
            scores[places] += links.scores / 2
    union = replace(
        forward,
        pair=(keys >> 2 * _POSITION_BITS).astype(np.int32),
        source=(keys >> _POSITION_BITS & _POSITION_MASK).astype(np.int32),
        target=(keys & _POSITION_MASK).astype(np.int32),
        sure=None,
        tensions={**forward.tensions, **reverse.tensions},
        scores=None if forward.scores is None or reverse.scores is None else scores,
    )
    return union, votes


def symmetrize_links(forward: Links, reverse: Links, heuristic: str) -> Links:
    """Combine two directions by `intersect`, `union` or `grow-diag-final-and`.

    The links are sorted by pair and source position. A link's score is the mean of its two scores,
    with 0 for a direction that did not choose it.
    """
    union, votes = _union(forward, reverse)
    if heuristic == "union":
        return union
    if heuristic == "intersect":
        return union.where(votes == _BOTH)
    bounds = union.pair.searchsorted(np.arange(union.pairs + 1))
    return union.where(_grow_diag_final_and(bounds, union.source, union.target, votes))
