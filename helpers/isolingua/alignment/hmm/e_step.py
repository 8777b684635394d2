"""The HMM aligner's E-step: the link posteriors and expected jumps of a block, given the counts."""

from typing import NamedTuple

import numpy as np

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.hmm.distortion import MODEL_1_JUMPS, estimate_distortion, fixed_distortion
from isolingua.alignment.hmm.forward_backward import forward_backward_block
from isolingua.alignment.hmm.link_counts import LinkCounts, WordForms
from isolingua.alignment.hmm.translation_scores import LEVELS, look_up_counts, score_cells
from isolingua.alignment.link_selection import Posteriors, locate_cells


class ExpectedLinks(NamedTuple):
    """The cells of a block whose expected link count is worth keeping, and those counts."""

    cells: np.ndarray
    weights: np.ndarray

    def tokens(self, block: Bitext) -> tuple[np.ndarray, np.ndarray]:
        """Return the index in the block of each cell's source token and target token."""
        pair, source, target = locate_cells(self.cells, block.offsets)
        return block.offsets.source[pair] + source, block.offsets.target[pair] + target


NO_LINKS = ExpectedLinks(np.empty(0, np.int32), np.empty(0, np.float32))


class EStepResult(NamedTuple):
    """A block's posteriors, and its expected jumps in each direction."""

    posteriors: Posteriors
    forward_jumps: np.ndarray
    reverse_jumps: np.ndarray


class EStep:
    """The model, prepared for one text's vocabulary. Without distortion it is IBM Model 1."""

    def __init__(
        self, counts: LinkCounts, source: WordForms, target: WordForms, use_distortion: bool = True
    ) -> None:
        self.counts = counts
        self.source_words, self.target_words = counts.word_features(source, target)
        if use_distortion:
            self.forward_distortion = estimate_distortion(counts.forward_jumps)
            self.reverse_distortion = estimate_distortion(counts.reverse_jumps)
        else:
            self.forward_distortion = fixed_distortion(MODEL_1_JUMPS, counts.target.classes)
            self.reverse_distortion = fixed_distortion(MODEL_1_JUMPS, counts.source.classes)

    def run(self, block: Bitext, left_out: ExpectedLinks = NO_LINKS) -> EStepResult:
        """Score a block's cells, and run forward-backward in both directions.

        `left_out` is what this block added to the counts. Subtracting it gives leave-one-out
        counts, so that no link is evidence for itself.
        """
        offsets = block.offsets
        source = self.source_words.for_tokens(block.source.ids)
        target = self.target_words.for_tokens(block.target.ids)
        cells = np.empty((LEVELS, block.cells), np.float32)
        for level, table in enumerate(self.counts.tables):
            columns = len(self.counts.target.names[level])
            look_up_counts(
                table, columns, source.stems[level], target.stems[level], offsets, cells[level]
            )
            cells[level][left_out.cells] -= left_out.weights
        for words, tokens in zip((source, target), left_out.tokens(block), strict=True):
            words.links[:] -= np.bincount(tokens, left_out.weights, words.links.shape[1])

        score_cells(cells, source, target, self.counts.smoothing, offsets)
        forward, reverse = cells[:2]
        # Class 0 is the boundary, and the short stems follow it.
        forward_jumps = forward_backward_block(
            forward, offsets, True, target.stems[0] + 1, self.forward_distortion
        )
        reverse_jumps = forward_backward_block(
            reverse, offsets, False, source.stems[0] + 1, self.reverse_distortion
        )
        return EStepResult(Posteriors(block, forward, reverse), forward_jumps, reverse_jumps)

    def posteriors(self, block: Bitext) -> Posteriors:
        """Return a block's posteriors under the full counts, for decoding."""
        return self.run(block).posteriors
