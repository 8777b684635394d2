"""The `hmm` aligner: two HMMs, one a direction, trained to agree (Liang, Taskar and Klein 2006).

The expected count of a link is the product of its two posteriors, and both directions learn from
those counts. Few products are far from zero, so the counts are sparse. Training uses leave-one-out
counts, which stops a rare word from being linked to its whole sentence.

This file runs EM. The model's two halves are in `translation_scores.py` and `distortion.py`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array

from isolingua.alignment.bitext import Bitext, map_in_threads
from isolingua.alignment.decoding import Posteriors, Rule, choose_links
from isolingua.alignment.hmm.distortion import JUMP_KINDS
from isolingua.alignment.hmm.e_step import NO_LINKS, EStep, ExpectedLinks
from isolingua.alignment.hmm.link_counts import (
    LinkCounts,
    count_stems,
    look_up_forms,
    read_link_counts,
)
from isolingua.alignment.hmm.translation_scores import LEVELS
from isolingua.alignment.model import AlignmentModel, EncoderOptions
from isolingua.alignment.parameters import SparseTable
from isolingua.compute.progress import progress
from isolingua.io.store import Arrays
from isolingua.text.links import Links

STAGE_VERSION = 1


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
        pairs = int(block.grid.cells[:-1].searchsorted(allowance))
        sample.append(block.part(0, pairs))
        allowance -= sample[-1].cells
    return sample


def _agreed_links(posteriors: Posteriors, warm_up: bool) -> ExpectedLinks:
    """Multiply the two directions' posteriors into expected counts, and drop the tiny ones."""
    weights = posteriors.forward * posteriors.reverse
    if warm_up:
        sizes = np.diff(posteriors.block.grid.cells)
        cells = np.flatnonzero(weights * np.repeat(sizes, sizes) > MIN_WARM_UP_PRODUCT)
        return ExpectedLinks(cells.astype(np.int32), np.sqrt(weights[cells]))
    cells = np.flatnonzero(weights > MIN_COUNT)
    return ExpectedLinks(cells.astype(np.int32), weights[cells])


class _BlockCounts(NamedTuple):
    """One block's expected links, the word ids at their two ends, and its expected jumps."""

    links: ExpectedLinks
    source_words: np.ndarray
    target_words: np.ndarray
    forward_jumps: np.ndarray
    reverse_jumps: np.ndarray


def _count_block(e_step: EStep, warm_up: bool, work: tuple[Bitext, ExpectedLinks]) -> _BlockCounts:
    """Run the E-step on a block, leaving out the links that it gave in the last iteration."""
    block, earlier = work
    result = e_step.run(block, earlier)
    links = _agreed_links(result.posteriors, warm_up)
    source_tokens, target_tokens = links.tokens(block)
    return _BlockCounts(
        links,
        block.source.ids[source_tokens],
        block.target.ids[target_tokens],
        result.forward_jumps,
        result.reverse_jumps,
    )


class _JointTraining:
    """Run EM on a case-folded text. The result is in `counts`."""

    def __init__(self, bitext: Bitext) -> None:
        self.blocks = _split_into_blocks(bitext)
        self.source, self.source_forms = count_stems(bitext.source)
        self.target, self.target_forms = count_stems(bitext.target)
        self.links = [NO_LINKS] * len(self.blocks)
        self.forward_jumps = np.zeros((2, self.target.classes, JUMP_KINDS), np.float32)
        self.reverse_jumps = np.zeros((2, self.source.classes, JUMP_KINDS), np.float32)
        no_words = np.empty(0, np.int32)
        self.counts = self._sum_counts(no_words, no_words)
        for iteration in progress("aligning", SCHEDULE):
            self._iterate(iteration)

    def e_step(self, use_distortion: bool = True) -> EStep:
        """Prepare an E-step from the current counts."""
        return EStep(self.counts, self.source_forms, self.target_forms, use_distortion)

    def _iterate(self, iteration: Iteration) -> None:
        """Run one iteration of EM, and replace the counts."""
        blocks = _warm_up_sample(self.blocks) if iteration.warm_up else self.blocks
        count_block = partial(
            _count_block, self.e_step(iteration.use_distortion), iteration.warm_up
        )
        work = zip(blocks, self.links, strict=True)
        self.links = []
        self.forward_jumps = np.zeros_like(self.forward_jumps)
        self.reverse_jumps = np.zeros_like(self.reverse_jumps)
        source_words = []
        target_words = []
        for found in map_in_threads(count_block, work):
            self.links.append(found.links)
            source_words.append(found.source_words)
            target_words.append(found.target_words)
            if iteration.use_distortion:
                self.forward_jumps += found.forward_jumps
                self.reverse_jumps += found.reverse_jumps
        self.counts = self._sum_counts(np.concatenate(source_words), np.concatenate(target_words))

    def _sum_counts(self, source_words: np.ndarray, target_words: np.ndarray) -> LinkCounts:
        """Sum the expected links into a table for each level of stems (the M-step)."""
        weights = np.concatenate([links.weights for links in self.links])

        def table(level: int) -> SparseTable:
            rows = self.source_forms.stems[level][source_words]
            columns = self.target_forms.stems[level][target_words]
            shape = (len(self.source.names[level]), len(self.target.names[level]))
            sums = coo_array((weights, (rows, columns)), shape).tocsr()
            return SparseTable(
                sums.indptr.astype(np.int64), sums.indices.astype(np.int32), sums.data
            )

        tables = list(map_in_threads(table, range(LEVELS)))
        return LinkCounts(self.source, self.target, tables, self.forward_jumps, self.reverse_jumps)


@dataclass(frozen=True, eq=False)
class Hmm(AlignmentModel):
    """The trained HMMs of both directions."""

    counts: LinkCounts

    @classmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        return cls(_JointTraining(bitext.keyed()).counts)

    @classmethod
    def train_and_link(cls, bitext: Bitext, options: EncoderOptions, rule: Rule) -> Links:
        training = _JointTraining(bitext.keyed())
        posteriors = map_in_threads(training.e_step().posteriors, training.blocks)
        return choose_links(bitext, posteriors, rule)

    @classmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        return cls(read_link_counts(arrays))

    @classmethod
    def cache_key(cls, options: EncoderOptions) -> object:
        return STAGE_VERSION

    def arrays(self) -> Arrays:
        return self.counts.arrays()

    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        keyed = bitext.keyed()
        source = look_up_forms(keyed.source.vocabulary, self.counts.source)
        target = look_up_forms(keyed.target.vocabulary, self.counts.target)
        e_step = EStep(self.counts, source, target)
        return map_in_threads(e_step.posteriors, _split_into_blocks(keyed))
