"""The `hmm` aligner: two HMMs, one a direction, trained to agree (Liang, Taskar and Klein 2006).

The expected count of a link is the product of its two posteriors, and both directions learn from
those counts. Few products are far from zero, so the counts are sparse. Training uses leave-one-out
counts, which stops a rare word from being linked to its whole sentence.

This file runs EM, by `e_step.py` and `m_step.py`. The model's two halves are in
`translation_scores.py` and `distortion.py`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from isolingua.alignment.bitext import Bitext, map_in_threads
from isolingua.alignment.hmm.distortion import JUMP_KINDS
from isolingua.alignment.hmm.e_step import NO_LINKS, EStep, ExpectedLinks
from isolingua.alignment.hmm.link_counts import (
    LinkCounts,
    count_stems,
    look_up_forms,
    read_link_counts,
)
from isolingua.alignment.hmm.m_step import sum_links
from isolingua.alignment.hmm.translation_scores import LEVELS
from isolingua.alignment.link_selection import (
    LinkRule,
    Posteriors,
    SelectedCells,
    join_blocks,
    select_cells,
)
from isolingua.alignment.model import AlignmentModel, EncoderOptions
from isolingua.alignment.parameters import SparseTable
from isolingua.compute.progress import progress
from isolingua.io.store import Arrays
from isolingua.text.links import Links

STAGE_VERSION = 2


class Iteration(NamedTuple):
    """The settings of one iteration of EM."""

    use_distortion: bool  # False for IBM Model 1
    # Early posteriors are spread thin, so their products are too small to learn from and too many
    # to keep. A warm-up iteration counts their geometric mean, on a sample.
    warm_up: bool


MODEL_1 = Iteration(use_distortion=False, warm_up=True)
WARM_UP = Iteration(use_distortion=True, warm_up=True)
FULL = Iteration(use_distortion=True, warm_up=False)
SCHEDULE = (MODEL_1, MODEL_1, WARM_UP, WARM_UP, FULL, FULL)

WARM_UP_CELLS = 2**20  # the size of the warm-up sample
# A link is counted only above these limits, which keeps the tables sparse. In warm-up the limit
# is divided by the pair's number of cells, and keeps links that are about as likely as by chance.
MIN_COUNT = 0.01
MIN_WARM_UP_PRODUCT = 0.25
# Blocks depend on the text alone, so that sums are rounded alike on any number of threads.
BLOCKS = 64
BLOCK_CELLS = (2**16, 2**21)  # the smallest block that is worth a call, and the largest in memory


def _split_into_blocks(bitext: Bitext) -> list[Bitext]:
    return bitext.blocks(int(np.clip(bitext.cells // BLOCKS, *BLOCK_CELLS)))


def _warm_up_sample(blocks: list[Bitext]) -> list[Bitext]:
    """Take the first pairs of each block, with about `WARM_UP_CELLS` cells in all."""
    share = WARM_UP_CELLS / sum(block.cells for block in blocks)
    allowance = 0.0
    sample = []
    for block in blocks:
        allowance += share * block.cells
        pairs = int(block.offsets.cells[:-1].searchsorted(allowance))
        sample.append(block.part(0, pairs))
        allowance -= sample[-1].cells
    return sample


def _agreed_links(posteriors: Posteriors, warm_up: bool) -> ExpectedLinks:
    """Multiply the two posteriors into expected counts, in place, and drop the tiny ones."""
    weights = np.multiply(posteriors.forward, posteriors.reverse, out=posteriors.forward)
    if warm_up:
        sizes = np.diff(posteriors.block.offsets.cells)
        cells = np.flatnonzero(weights * np.repeat(sizes, sizes) > MIN_WARM_UP_PRODUCT)
        return ExpectedLinks(cells.astype(np.int32), np.sqrt(weights[cells]))
    cells = np.flatnonzero(weights > MIN_COUNT)
    return ExpectedLinks(cells.astype(np.int32), weights[cells])


def _count_block(
    e_step: EStep, warm_up: bool, work: tuple[Bitext, ExpectedLinks]
) -> tuple[ExpectedLinks, np.ndarray, np.ndarray]:
    """Return a block's expected links and jumps, leaving out its links of the last iteration."""
    block, earlier_links = work
    posteriors, forward_jumps, reverse_jumps = e_step.run(block, earlier_links)
    return _agreed_links(posteriors, warm_up), forward_jumps, reverse_jumps


class _JointTraining:
    """The state of EM on one text: the latest expected links of each block, and their sums."""

    def __init__(self, bitext: Bitext) -> None:
        # A duplicate would be evidence for its twin's links, which defeats leave-one-out counts.
        bitext = bitext.without_duplicates()
        self.blocks = _split_into_blocks(bitext)
        self.source, self.source_forms = count_stems(bitext.source)
        self.target, self.target_forms = count_stems(bitext.target)
        self.links = [NO_LINKS] * len(self.blocks)
        self.forward_jumps = np.zeros((2, self.target.classes, JUMP_KINDS), np.float32)
        self.reverse_jumps = np.zeros((2, self.source.classes, JUMP_KINDS), np.float32)

    def run(self) -> EStep:
        """Run EM, and return the trained model, prepared for this text."""
        blocks = self.blocks
        for iteration in progress("aligning", SCHEDULE):
            counts = self._m_step(blocks)
            blocks = _warm_up_sample(self.blocks) if iteration.warm_up else self.blocks
            self._e_step(counts, blocks, iteration)
            del counts  # or the old tables would stay in memory while the next are built
        return EStep(self._m_step(blocks), self.source_forms, self.target_forms)

    def _e_step(self, counts: LinkCounts, blocks: list[Bitext], iteration: Iteration) -> None:
        """Replace the expected links, block by block, and the expected jumps."""
        e_step = EStep(counts, self.source_forms, self.target_forms, iteration.use_distortion)
        count_block = partial(_count_block, e_step, iteration.warm_up)
        results = map_in_threads(count_block, zip(blocks, self.links, strict=True))
        self.forward_jumps = np.zeros_like(self.forward_jumps)
        self.reverse_jumps = np.zeros_like(self.reverse_jumps)
        for index, (links, forward_jumps, reverse_jumps) in enumerate(results):
            self.links[index] = links
            if iteration.use_distortion:
                self.forward_jumps += forward_jumps
                self.reverse_jumps += reverse_jumps

    def _m_step(self, blocks: list[Bitext]) -> LinkCounts:
        """Sum the expected links of these blocks into a table for each level of stems."""

        def sum_level(level: int) -> SparseTable:
            stems = (self.source_forms.stems[level], self.target_forms.stems[level])
            shape = (len(self.source.names[level]), len(self.target.names[level]))
            return sum_links(blocks, self.links, stems, shape)

        tables = list(map_in_threads(sum_level, range(LEVELS)))
        return LinkCounts(self.source, self.target, tables, self.forward_jumps, self.reverse_jumps)


def _decode(e_step: EStep, bitext: Bitext, rule: LinkRule) -> Iterator[SelectedCells]:
    """Select each block's links in its own thread, so that no posteriors wait in memory."""

    def decode_block(block: Bitext) -> SelectedCells:
        return select_cells(e_step.posteriors(block), rule)

    return map_in_threads(decode_block, _split_into_blocks(bitext))


@dataclass(frozen=True, eq=False)
class Hmm(AlignmentModel):
    """The trained HMMs of both directions."""

    counts: LinkCounts

    @classmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        return cls(_JointTraining(bitext).run().counts)

    @classmethod
    def train_and_link(cls, bitext: Bitext, options: EncoderOptions, rule: LinkRule) -> Links:
        return join_blocks(bitext, _decode(_JointTraining(bitext).run(), bitext, rule))

    @classmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        return cls(read_link_counts(arrays))

    @classmethod
    def cache_key(cls, options: EncoderOptions) -> object:
        return STAGE_VERSION

    def arrays(self) -> Arrays:
        return self.counts.arrays()

    def _e_step_for(self, bitext: Bitext) -> EStep:
        """Prepare the model for a new text's vocabulary."""
        source = look_up_forms(bitext.source, self.counts.source)
        target = look_up_forms(bitext.target, self.counts.target)
        return EStep(self.counts, source, target)

    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        return map(self._e_step_for(bitext).posteriors, _split_into_blocks(bitext))

    def links(self, bitext: Bitext, rule: LinkRule) -> Links:
        return join_blocks(bitext, _decode(self._e_step_for(bitext), bitext, rule))
