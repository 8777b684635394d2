"""Find the band of the alignment matrix that is worth searching, in time linear in the text.

Cell (i, j) stands for the first i source sentences aligned with the first j target sentences.
Cheap clues propose pairs of sentences as seeds. The longest chain of seeds that runs forward on
both sides gives landmarks, and the band follows those. It is wide where they are far apart.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array
from scipy.spatial import KDTree

LEAST_MARGIN = 8  # sentences on each side of a landmark
RADIUS_PER_MARGIN = 16  # where there are no landmarks, the band may be so many times as wide
CELLS_PER_SENTENCE = 30  # these two bound the memory, at about 110 bytes a cell
FEWEST_CELLS = 1_000_000
RARE = 3  # a word in at most so many sentences proposes all its pairs of them
RUN = 8  # so many lengths in a row seldom agree by chance
NEIGHBOURHOOD = 3  # a landmark agrees with so many seeds of the chain on each side
DRIFT = 2  # they may be off its diagonal by so many sentences, and a tenth of their distance


class Band(NamedTuple):
    """Row i has the cells from `low[i]` to below `high[i]`, numbered from `first[i]`."""

    low: np.ndarray
    high: np.ndarray
    first: np.ndarray

    @property
    def cells(self) -> int:
        return int(self.first[-1])

    def transposed(self) -> "Band":
        """Return the same cells with a row for each target position."""
        columns = np.arange(self.high[-1])
        return _band(
            self.high.searchsorted(columns, "right"), self.low.searchsorted(columns, "right")
        )


def _band(low: np.ndarray, high: np.ndarray) -> Band:
    return Band(low, high, np.cumulative_sum(high - low, include_initial=True))


def length_seeds(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Pair each run of source sentences with the target's run whose lengths vary most alike."""
    if min(len(source), len(target)) < RUN:
        return np.empty((0, 2), dtype=int)
    shapes = []
    for lengths in (source, target):
        runs = sliding_window_view(np.log(1 + lengths + 0.1 * lengths.mean()), RUN)
        shapes.append(runs - runs.mean(axis=1, keepdims=True))
    _, nearest = KDTree(shapes[1]).query(shapes[0], eps=1)
    return np.column_stack([np.arange(len(nearest)), nearest]) + RUN // 2


def word_seeds(source: csr_array, target: csr_array, table: csr_array) -> np.ndarray:
    """Pair the sentences that hold a rare word and its likeliest translation."""
    source_columns = source.tocsc()
    target_columns = target.tocsc()
    source_counts = np.diff(source_columns.indptr)
    target_counts = np.diff(target_columns.indptr)
    translations = np.asarray(table.argmax(axis=1)).ravel()
    is_rare = (source_counts <= RARE) & (target_counts[translations] <= RARE)
    words = np.flatnonzero(is_rare & (np.diff(table.indptr) > 0))
    shared = source_columns[:, words] @ target_columns[:, translations[words]].T
    return np.column_stack(shared.nonzero())


def _longest_chain(seeds: np.ndarray) -> np.ndarray:
    """Return the longest subsequence of the seeds that increases on both sides."""
    seeds = seeds[np.lexsort((-seeds[:, 1], seeds[:, 0]))]
    ends: list[int] = []  # for each length of chain, the least target at which one ends
    last_seeds: list[int] = []
    previous = []
    for number, target in enumerate(seeds[:, 1].tolist()):
        length = bisect_left(ends, target)
        previous.append(last_seeds[length - 1] if length else -1)
        ends[length : length + 1] = [target]
        last_seeds[length : length + 1] = [number]
    chain = last_seeds[-1:]
    while chain and previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return seeds[chain[::-1]]


def find_landmarks(seeds: np.ndarray) -> np.ndarray:
    """Chain the seeds, and keep those that lie on one diagonal with their neighbours."""
    chain = _longest_chain(seeds)
    size = 2 * NEIGHBOURHOOD + 1
    if len(chain) < size:
        return chain[:0]
    offsets = sliding_window_view(chain[:, 1] - chain[:, 0], size)
    distances = chain[size - 1 :, 0] - chain[: 1 - size, 0]
    is_steady = np.ptp(offsets, axis=1) <= DRIFT + distances / 10
    return chain[NEIGHBOURHOOD:-NEIGHBOURHOOD][is_steady]


def _band_of_radius(corners: np.ndarray, radius: int) -> Band:
    """Take the rectangle between each two corners, as far as `radius` from its diagonal."""
    rows, columns = corners.T
    positions = np.arange(rows[-1] + 1)
    margin = max(LEAST_MARGIN, radius // RADIUS_PER_MARGIN)
    before = np.maximum(rows.searchsorted(positions - margin, "left") - 1, 0)
    after = np.minimum(rows.searchsorted(positions + margin, "right"), len(rows) - 1)
    enters = np.interp(positions - 1, rows, columns, left=0).astype(int)
    leaves = np.interp(positions + 1, rows, columns, right=columns[-1]).astype(int)
    low = np.maximum(columns[before], enters - radius)
    high = np.minimum(columns[after], leaves + radius) + 1
    return _band(low, high)


def band_around(landmarks: np.ndarray, rows: int, columns: int) -> Band:
    """Return the widest band through the landmarks that the limit on cells allows."""
    corners = np.vstack([[0, 0], landmarks, [rows, columns]])
    limit = max(FEWEST_CELLS, CELLS_PER_SENTENCE * max(rows, columns))
    radius = RADIUS_PER_MARGIN * max(rows, columns)
    band = _band_of_radius(corners, radius)
    while band.cells > limit and radius > LEAST_MARGIN:
        radius = int(0.8 * radius)
        band = _band_of_radius(corners, radius)
    return band
