"""Select links from their posteriors: by a threshold, or by each word's best link."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.alignment.bitext import Bitext, PairOffsets
from isolingua.alignment.symmetrization import symmetrize_links
from isolingua.text.links import Links

POSTERIOR = "posterior"  # posterior decoding: keep every link that scores above a threshold


class Rule(NamedTuple):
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


def _links_at(block: Bitext, cells: np.ndarray, scores: np.ndarray) -> Links:
    """Turn these cells of a block into links, each with its cell's score."""
    pair, source, target = locate_cells(cells, block.grid)
    return block.links(pair, source, target, np.minimum(scores[cells], 1))


def _directional_links(posteriors: Posteriors, direction: str) -> Links:
    """Link each target word (`forward`) or source word (`reverse`) to its best partner."""
    forward = direction == "forward"
    scores = posteriors.forward if forward else posteriors.reverse
    block = posteriors.block
    return _links_at(block, _argmax_cells(scores, block.grid, forward), scores)


def _select_in_block(posteriors: Posteriors, rule: Rule) -> Links:
    """Apply the rule to one block. Pairs are numbered from the block's start."""
    if rule.symmetrize in ("forward", "reverse"):
        return _directional_links(posteriors, rule.symmetrize)
    block = posteriors.block
    scores = posteriors.mean()
    if rule.symmetrize == POSTERIOR:
        return _links_at(block, np.flatnonzero(scores > rule.threshold), scores)
    forward = _directional_links(posteriors, "forward")
    reverse = _directional_links(posteriors, "reverse")
    links = symmetrize_links(forward, reverse, rule.symmetrize)
    return _links_at(block, block.cell_indices(links), scores)


def choose_links(bitext: Bitext, blocks: Iterable[Posteriors], rule: Rule) -> Links:
    """Select the links of a whole text from the posteriors of its blocks, in any order."""
    found = {
        posteriors.block.first_pair: _select_in_block(posteriors, rule) for posteriors in blocks
    }
    firsts = sorted(found)
    return bitext.links(
        np.concatenate([found[first].pair + first for first in firsts]),
        np.concatenate([found[first].source for first in firsts]),
        np.concatenate([found[first].target for first in firsts]),
        np.hstack([np.asarray(found[first].scores) for first in firsts]),
    )
