"""The dynamic programme: each group's posterior, and the path with the most right groups.

A path is in one of two states: after a translation, or after a gap. A gap is cheaper after another,
so that a missing section costs far less than as many scattered omissions.
"""

import numpy as np
from numba import njit

from isolingua.alignment.sentences.band import Band
from isolingua.alignment.sentences.group_scores import GAPS, SHAPES, cell_number

NEGLIGIBLE = 20.0  # a term so many nats below a sum does not change it
UNREACHED = 1e-12  # a cell's posterior, below which it is not shared out


@njit(cache=True, nogil=True, inline="always")
def _log_add(first: float, second: float) -> float:
    larger = max(first, second)
    smaller = min(first, second)
    if smaller <= larger - NEGLIGIBLE:
        return larger
    return larger + np.log1p(np.exp(smaller - larger))


@njit(cache=True, nogil=True)
def to_posteriors(scores: np.ndarray, band: Band, further_gap: float) -> float:
    """Replace each group's score by its posterior, by the forward–backward algorithm.

    A gap that follows a gap, or the start, gains `further_gap`. Returns the log of the sum over
    all paths.
    """
    # For each cell, the sum over the paths that reach it: before a translation, and before a gap.
    reaching = np.full((len(scores), 2), -np.inf)
    reaching[0, 0] = 0
    reaching[0, 1] = further_gap
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            cell = cell_number(band, i, j)
            by_gap = by_translation = -np.inf
            for shape in range(len(SHAPES)):
                start = cell_number(band, i - SHAPES[shape, 0], j - SHAPES[shape, 1])
                if start >= 0 and shape < GAPS:
                    by_gap = _log_add(by_gap, reaching[start, 1] + scores[cell, shape])
                elif start >= 0:
                    by_translation = _log_add(
                        by_translation, reaching[start, 0] + scores[cell, shape]
                    )
            if cell:
                reaching[cell, 0] = _log_add(by_translation, by_gap)
                reaching[cell, 1] = _log_add(by_translation, by_gap + further_gap)

    # The posterior of passing through each cell is shared out among the groups that end there.
    leaving = np.zeros((len(scores), 2))
    leaving[-1, 0] = 1
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i] - 1, band.low[i] - 1, -1):
            cell = cell_number(band, i, j)
            is_reached = leaving[cell, 0] + leaving[cell, 1] > UNREACHED
            for shape in range(len(SHAPES)):
                start = cell_number(band, i - SHAPES[shape, 0], j - SHAPES[shape, 1])
                if start < 0 or scores[cell, shape] == -np.inf:
                    scores[cell, shape] = -np.inf
                    continue
                if not is_reached:
                    scores[cell, shape] = 0
                    continue
                is_gap = int(shape < GAPS)
                arriving = reaching[start, is_gap] + scores[cell, shape]
                posterior = leaving[cell, 0] * np.exp(arriving - reaching[cell, 0])
                arriving += is_gap * further_gap
                posterior += leaving[cell, 1] * np.exp(arriving - reaching[cell, 1])
                leaving[start, is_gap] += posterior
                scores[cell, shape] = posterior
    return reaching[-1, 0]


@njit(cache=True, nogil=True)
def best_path(posteriors: np.ndarray, band: Band) -> tuple[np.ndarray, np.ndarray]:
    """Find the path that puts the most sentences into their right groups, on average.

    Returns:
        A row for each group: its end on each side, and its shape. Then each one's posterior.
    """
    rows = len(band.low) - 1
    columns = band.high[-1] - 1
    # A sentence can be left out at any place of the other side, and these are one and the same.
    source_gaps = np.zeros(rows + 1)
    target_gaps = np.zeros(columns + 1)
    for i in range(rows + 1):
        for j in range(band.low[i], band.high[i]):
            cell = cell_number(band, i, j)
            source_gaps[i] += max(posteriors[cell, 0], 0)
            target_gaps[j] += max(posteriors[cell, 1], 0)

    best = np.full(len(posteriors), -np.inf)
    chosen = np.zeros(len(posteriors), np.int8)
    best[0] = 0
    for i in range(rows + 1):
        for j in range(band.low[i], band.high[i]):
            cell = cell_number(band, i, j)
            posteriors[cell, 0] = source_gaps[i]
            posteriors[cell, 1] = target_gaps[j]
            for shape in range(len(SHAPES)):
                a, b = SHAPES[shape]
                start = cell_number(band, i - a, j - b)
                if start >= 0 and best[start] + (a + b) * posteriors[cell, shape] > best[cell]:
                    best[cell] = best[start] + (a + b) * posteriors[cell, shape]
                    chosen[cell] = shape

    path = np.zeros((rows + columns, 3), np.int64)
    scores = np.zeros(rows + columns)
    place = len(path)
    i, j = rows, columns
    while i or j:
        cell = cell_number(band, i, j)
        shape = int(chosen[cell])
        place -= 1
        path[place, :2] = (i, j)
        path[place, 2] = shape
        scores[place] = min(posteriors[cell, shape], 1)
        i -= SHAPES[shape, 0]
        j -= SHAPES[shape, 1]
    return path[place:], scores[place:]
