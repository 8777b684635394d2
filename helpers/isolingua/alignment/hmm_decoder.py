"""The E-step of the HMM aligner: the posteriors of a block, given the counts."""

from typing import NamedTuple

import numpy as np

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.decoding import Posteriors, locate
from isolingua.alignment.emissions import LEVELS, look_up, score_cells
from isolingua.alignment.forward_backward import infer
from isolingua.alignment.jumps import UNORDERED, fixed_jumps, learned_jumps
from isolingua.alignment.link_counts import LinkCounts, Spellings


class SoftLinks(NamedTuple):
    """The expected number of links in some cells of a block."""

    cells: np.ndarray
    weights: np.ndarray

    def tokens(self, block: Bitext) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's source token and target token, counted through the block."""
        pair, source, target = locate(self.cells, block.grid)
        return block.grid.source[pair] + source, block.grid.target[pair] + target


NO_LINKS = SoftLinks(np.empty(0, np.int32), np.empty(0, np.float32))


class Inference(NamedTuple):
    posteriors: Posteriors
    forward_jumps: np.ndarray
    reverse_jumps: np.ndarray


class HmmDecoder:
    """Counts, arranged for the vocabulary of one text. Without `ordered` it is IBM Model 1."""

    def __init__(
        self, counts: LinkCounts, source: Spellings, target: Spellings, ordered: bool = True
    ) -> None:
        self.counts = counts
        self.source_words, self.target_words = counts.describe(source, target)
        if ordered:
            self.forward_jumps = learned_jumps(counts.forward_jumps)
            self.reverse_jumps = learned_jumps(counts.reverse_jumps)
        else:
            self.forward_jumps = fixed_jumps(UNORDERED, counts.target.classes)
            self.reverse_jumps = fixed_jumps(UNORDERED, counts.source.classes)

    def infer(self, block: Bitext, left_out: SoftLinks = NO_LINKS) -> Inference:
        """`left_out` is what the block added to the counts: no link is evidence for itself."""
        grid = block.grid
        source = self.source_words.of(block.source.ids)
        target = self.target_words.of(block.target.ids)
        cells = np.empty((LEVELS, block.cells), np.float32)
        for level, table in enumerate(self.counts.tables):
            columns = len(self.counts.target.names[level])
            look_up(table, columns, source.stems[level], target.stems[level], grid, cells[level])
            cells[level][left_out.cells] -= left_out.weights
        for words, tokens in zip((source, target), left_out.tokens(block), strict=True):
            words.links[:] -= np.bincount(tokens, left_out.weights, words.links.shape[1])

        score_cells(cells, source, target, self.counts.smoothing, grid)
        forward, reverse = cells[:2]
        # Class 0 is the boundary, and the short stems follow it.
        forward_jumps = infer(forward, grid, True, target.stems[0] + 1, self.forward_jumps)
        reverse_jumps = infer(reverse, grid, False, source.stems[0] + 1, self.reverse_jumps)
        return Inference(Posteriors(block, forward, reverse), forward_jumps, reverse_jumps)

    def posteriors(self, block: Bitext) -> Posteriors:
        return self.infer(block).posteriors
