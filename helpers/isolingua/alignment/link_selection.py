"""Select links from their posteriors: by a threshold, or by each word's best link."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.alignment.bitext import Bitext, PairOffsets
from isolingua.alignment.symmetrization import symmetrize_links
from isolingua.text.links import Links

POSTERIOR = "posterior"  # posterior decoding: keep every link that scores above a threshold


class LinkRule(NamedTuple):
    """The rule by which links are selected."""

    symmetrize: str  # one of `HEURISTICS`, or `POSTERIOR`
    threshold: float  # used by `POSTERIOR` alone


class Posteriors(NamedTuple):
    """For each cell of a block, the probability that its two words are linked."""

    block: Bitext
    forward: np.ndarray  # that the target word picks the source word
    reverse: np.ndarray  # that the source word picks the target word

    def mean(self) -> np.ndarray:
        """Average the two directions. Rounding could take the result above 1, so it is capped."""
        mean = self.forward + self.reverse
        mean /= 2
        return np.minimum(mean, 1, out=mean)


class SelectedCells(NamedTuple):
    """The cells of a block that become links, and their scores: half the size of `Links`."""

    block: Bitext
    cells: np.ndarray
    scores: np.ndarray

    def links(self) -> Links:
        """Return the cells as links, with pairs numbered from the block's start."""
        pair, source, target = locate_cells(self.cells, self.block.offsets)
        return self.block.links(pair, source, target, self.scores)


@njit(cache=True, nogil=True)
def locate_cells(
    cells: np.ndarray, offsets: PairOffsets
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each cell's pair, source position and target position. Cells come pair by pair."""
    pairs = np.empty(len(cells), np.int32)
    sources = np.empty(len(cells), np.int32)
    targets = np.empty(len(cells), np.int32)
    pair = 0
    for index, cell in enumerate(cells):
        while cell >= offsets.cells[pair + 1]:
            pair += 1
        target_length = offsets.target[pair + 1] - offsets.target[pair]
        pairs[index] = pair
        sources[index], targets[index] = divmod(cell - offsets.cells[pair], target_length)
    return pairs, sources, targets


@njit(cache=True, nogil=True)
def _argmax_cells(posteriors: np.ndarray, offsets: PairOffsets, forward: bool) -> np.ndarray:
    """Return the cell of each word's most probable link, unless the null word beats it."""
    found = np.empty(offsets.target[-1] if forward else offsets.source[-1], np.int64)
    count = 0
    for pair in range(len(offsets.cells) - 1):
        n = offsets.source[pair + 1] - offsets.source[pair]
        m = offsets.target[pair + 1] - offsets.target[pair]
        for word in range(m if forward else n):
            first = offsets.cells[pair] + (word if forward else word * m)
            stride = m if forward else 1
            last = first + stride * (n if forward else m)
            choices = posteriors[first:last:stride]
            best = choices.argmax()
            if choices[best] > 1 - choices.sum():
                found[count] = first + best * stride
                count += 1
    return found[:count]


def _selection(block: Bitext, cells: np.ndarray, scores: np.ndarray) -> SelectedCells:
    return SelectedCells(block, cells.astype(np.int32), np.minimum(scores[cells], 1))


def _select_one_direction(posteriors: Posteriors, direction: str) -> SelectedCells:
    """Link each target word (`forward`) or source word (`reverse`) to its best partner."""
    forward = direction == "forward"
    scores = posteriors.forward if forward else posteriors.reverse
    block = posteriors.block
    return _selection(block, _argmax_cells(scores, block.offsets, forward), scores)


def select_cells(posteriors: Posteriors, rule: LinkRule) -> SelectedCells:
    """Apply the rule to one block."""
    if rule.symmetrize in ("forward", "reverse"):
        return _select_one_direction(posteriors, rule.symmetrize)
    block = posteriors.block
    scores = posteriors.mean()
    if rule.symmetrize == POSTERIOR:
        return _selection(block, np.flatnonzero(scores > rule.threshold), scores)
    forward = _select_one_direction(posteriors, "forward").links()
    reverse = _select_one_direction(posteriors, "reverse").links()
    links = symmetrize_links(forward, reverse, rule.symmetrize)
    return _selection(block, block.cell_indices(links), scores)


def join_blocks(bitext: Bitext, selections: Iterable[SelectedCells]) -> Links:
    """Return the links of a whole text, from the selected cells of its blocks in any order."""
    in_order = sorted(selections, key=lambda selection: selection.block.first_pair)
    scores = np.concatenate([selection.scores for selection in in_order])
    pair, source, target = (np.empty(len(scores), np.int32) for _ in range(3))
    start = 0
    for block, cells, _ in in_order:
        part = slice(start, start + len(cells))
        pair[part], source[part], target[part] = locate_cells(cells, block.offsets)
        pair[part] += block.first_pair
        start = part.stop
    return bitext.links(pair, source, target, scores)
