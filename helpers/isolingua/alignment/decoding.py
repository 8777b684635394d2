"""From the probability of every possible link to a set of links."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit

from isolingua.alignment.bitext import Bitext, Grid
from isolingua.alignment.symmetrization import combine
from isolingua.text.links import Links

POSTERIOR = "posterior"  # the way to symmetrize that keeps every link above a threshold


class Rule(NamedTuple):
    """How links are chosen. Only `POSTERIOR` uses the threshold."""

    symmetrize: str
    threshold: float


class Posteriors(NamedTuple):
    """For each cell of a block, the probability that its two words are linked."""

    block: Bitext
    forward: np.ndarray  # that the target word picks the source word
    reverse: np.ndarray  # that the source word picks the target word

    def mean(self) -> np.ndarray:
        return np.minimum((self.forward + self.reverse) / 2, 1)


@njit(cache=True, nogil=True)
def locate(cells: np.ndarray, grid: Grid) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pair, source position and target position of cells that are in the order of the pairs."""
    pairs = np.empty(len(cells), np.int32)
    sources = np.empty(len(cells), np.int32)
    targets = np.empty(len(cells), np.int32)
    pair = 0
    for index, cell in enumerate(cells):
        while cell >= grid.cells[pair + 1]:
            pair += 1
        target_length = grid.target[pair + 1] - grid.target[pair]
        pairs[index] = pair
        sources[index], targets[index] = divmod(cell - grid.cells[pair], target_length)
    return pairs, sources, targets


@njit(cache=True, nogil=True)
def _best_cells(posteriors: np.ndarray, grid: Grid, forward: bool) -> np.ndarray:
    """Each word's likeliest link, unless it is likelier to have none."""
    found = np.empty(grid.target[-1] if forward else grid.source[-1], np.int64)
    count = 0
    for pair in range(len(grid.cells) - 1):
        n = grid.source[pair + 1] - grid.source[pair]
        m = grid.target[pair + 1] - grid.target[pair]
        for word in range(m if forward else n):
            first = grid.cells[pair] + (word if forward else word * m)
            stride = m if forward else 1
            last = first + stride * (n if forward else m)
            choices = posteriors[first:last:stride]
            best = choices.argmax()
            if choices[best] > 1 - choices.sum():
                found[count] = first + best * stride
                count += 1
    return found[:count]


def _links_at(block: Bitext, cells: np.ndarray, scores: np.ndarray) -> Links:
    pair, source, target = locate(cells, block.grid)
    return block.links(pair, source, target, np.minimum(scores[cells], 1))


def _one_way(posteriors: Posteriors, direction: str) -> Links:
    forward = direction == "forward"
    scores = posteriors.forward if forward else posteriors.reverse
    block = posteriors.block
    return _links_at(block, _best_cells(scores, block.grid, forward), scores)


def _block_links(posteriors: Posteriors, rule: Rule) -> Links:
    if rule.symmetrize in ("forward", "reverse"):
        return _one_way(posteriors, rule.symmetrize)
    block = posteriors.block
    scores = posteriors.mean()
    if rule.symmetrize == POSTERIOR:
        return _links_at(block, np.flatnonzero(scores > rule.threshold), scores)
    forward = _one_way(posteriors, "forward")
    reverse = _one_way(posteriors, "reverse")
    links = combine(forward, reverse, rule.symmetrize)
    row_starts = block.grid.cells[links.pair] + links.source * block.target.lengths[links.pair]
    return _links_at(block, row_starts + links.target, scores)


def choose_links(bitext: Bitext, blocks: Iterable[Posteriors], rule: Rule) -> Links:
    """The links of a whole text, from the posteriors of its blocks."""
    found = {posteriors.block.first: _block_links(posteriors, rule) for posteriors in blocks}
    firsts = sorted(found)
    return bitext.links(
        np.concatenate([found[first].pair + first for first in firsts]),
        np.concatenate([found[first].source for first in firsts]),
        np.concatenate([found[first].target for first in firsts]),
        np.hstack([np.asarray(found[first].scores) for first in firsts]),
    )
