"""Combine the links of the two directions into one set."""

import numpy as np
from numba import njit

from isolingua.text.links import Links

METHODS = ("forward", "reverse", "intersect", "union", "grow-diag-final-and")
_FORWARD, _REVERSE, _BOTH = 1, 2, 3


def _codes(links: Links, vote: int) -> np.ndarray:
    """One integer a link, which sorts by pair, source position, target position and vote."""
    codes = links.pair.astype(np.int64)
    for part, bits in ((links.source, 15), (links.target, 15), (vote, 2)):
        codes <<= bits
        codes |= part
    return codes


@njit(cache=True)
def _grow(
    bounds: np.ndarray, source: np.ndarray, target: np.ndarray, votes: np.ndarray
) -> np.ndarray:
    """Which links of the union grow-diag-final-and keeps (Koehn, Och and Marcu 2003)."""
    keep = votes == _BOTH
    for pair in range(len(bounds) - 1):
        first, last = bounds[pair], bounds[pair + 1]
        if first == last:
            continue
        # Positions are shifted by one, so that every cell has eight neighbours.
        grid = np.zeros((source[first:last].max() + 3, target[first:last].max() + 3), np.bool_)
        rows, columns = np.zeros(grid.shape[0], np.bool_), np.zeros(grid.shape[1], np.bool_)
        # Stage 0 starts from the intersection, stage 1 grows it, and stages 2 and 3 add each
        # direction's links between two words that are still free.
        stage = 0
        while stage < 4:
            grew = False
            for k in range(first, last):
                i, j = source[k] + 1, target[k] + 1
                if stage == 0:
                    add = keep[k]
                elif stage == 1:
                    add = not (rows[i] and columns[j]) and grid[i - 1 : i + 2, j - 1 : j + 2].any()
                else:
                    add = votes[k] == stage - 1 and not rows[i] and not columns[j]
                if add:
                    keep[k] = grid[i, j] = rows[i] = columns[j] = grew = True
            if stage != 1 or not grew:
                stage += 1
    return keep


def combine(forward: Links, reverse: Links, method: str) -> Links:
    """`intersect`, `union` or `grow-diag-final-and`, sorted by source position."""
    codes = np.concatenate([_codes(forward, _FORWARD), _codes(reverse, _REVERSE)])
    codes.sort()
    # A link of both directions is two neighbours that differ only in their votes.
    twins = np.flatnonzero((codes[1:] ^ codes[:-1]) == _BOTH)
    codes[twins] |= _BOTH
    codes = np.delete(codes, twins + 1)
    low = codes.astype(np.uint32)
    votes = (low & _BOTH).astype(np.int8)
    union = Links(
        (codes >> 32).astype(np.int32),
        (low >> 17).astype(np.int32),
        (low >> 2 & 0x7FFF).astype(np.int32),
        forward.pairs,
        forward.tokenizer,
        tensions={**forward.tensions, **reverse.tensions},
    )
    if method == "union":
        return union
    if method == "intersect":
        return union.where(votes == _BOTH)
    bounds = union.pair.searchsorted(np.arange(union.pairs + 1))
    return union.where(_grow(bounds, union.source, union.target, votes))
