"""Two HMM aligners, one a direction, trained to agree (Liang, Taskar and Klein 2006).

The expected count of a link is the product of its two posteriors, and both directions learn from
those counts. Few products are far from zero, so the counts are sparse. In training, each link is
judged without its own count, which stops a rare word from explaining its whole sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.decoding import Posteriors, Rule, choose_links
from isolingua.alignment.emissions import LEVELS
from isolingua.alignment.forward_backward import KINDS
from isolingua.alignment.hmm_decoder import NO_LINKS, HmmDecoder, SoftLinks
from isolingua.alignment.link_counts import LinkCounts, count_stems, read_link_counts, spell
from isolingua.alignment.model import EncoderOptions, Model
from isolingua.alignment.stored import PairTable
from isolingua.alignment.threads import in_threads
from isolingua.compute.progress import progress
from isolingua.io.store import Arrays
from isolingua.text.links import Links

STAGE_VERSION = 1


class Pass(NamedTuple):
    ordered: bool  # the HMM, and not Model 1
    # Early posteriors are spread thin, so their products are too small to learn from and too many
    # to keep. A warm-up pass counts their geometric mean, on a sample.
    warm_up: bool


MODEL_1 = Pass(ordered=False, warm_up=True)
WARM_UP = Pass(ordered=True, warm_up=True)
FULL = Pass(ordered=True, warm_up=False)
PASSES = (MODEL_1, MODEL_1, WARM_UP, WARM_UP, FULL, FULL)

WARM_UP_CELLS = 2**20
SMALLEST_COUNT = 0.01
# Blocks depend on the text alone, so that sums are rounded alike on any number of threads.
BLOCKS = 64
BLOCK_CELLS = (2**16, 2**21)


def _blocks(bitext: Bitext) -> list[Bitext]:
    return bitext.blocks(int(np.clip(bitext.cells // BLOCKS, *BLOCK_CELLS)))


def _openings(blocks: list[Bitext]) -> list[Bitext]:
    """The first pairs of each block, with about `WARM_UP_CELLS` in all."""
    share = WARM_UP_CELLS / sum(block.cells for block in blocks)
    allowance = 0.0
    openings = []
    for block in blocks:
        allowance += share * block.cells
        pairs = int(block.grid.cells[:-1].searchsorted(allowance))
        openings.append(block.part(0, pairs))
        allowance -= openings[-1].cells
    return openings


def _agreed_links(posteriors: Posteriors, warm_up: bool) -> SoftLinks:
    weights = posteriors.forward * posteriors.reverse
    if warm_up:
        sizes = np.diff(posteriors.block.grid.cells)
        # Links that are about as likely as by chance are kept.
        cells = np.flatnonzero(weights * np.repeat(sizes, sizes) > 0.25)
        return SoftLinks(cells.astype(np.int32), np.sqrt(weights[cells]))
    cells = np.flatnonzero(weights > SMALLEST_COUNT)
    return SoftLinks(cells.astype(np.int32), weights[cells])


class _Expected(NamedTuple):
    """One block's share of the next counts."""

    links: SoftLinks
    source_words: np.ndarray
    target_words: np.ndarray
    forward_jumps: np.ndarray
    reverse_jumps: np.ndarray


def _expect(decoder: HmmDecoder, warm_up: bool, work: tuple[Bitext, SoftLinks]) -> _Expected:
    block, earlier = work
    inference = decoder.infer(block, earlier)
    links = _agreed_links(inference.posteriors, warm_up)
    source_tokens, target_tokens = links.tokens(block)
    return _Expected(
        links,
        block.source.ids[source_tokens],
        block.target.ids[target_tokens],
        inference.forward_jumps,
        inference.reverse_jumps,
    )


class _Training:
    """EM on a text whose words are keys."""

    def __init__(self, bitext: Bitext) -> None:
        self.blocks = _blocks(bitext)
        self.source, self.source_spellings = count_stems(bitext.source)
        self.target, self.target_spellings = count_stems(bitext.target)
        self.links = [NO_LINKS] * len(self.blocks)
        self.forward_jumps = np.zeros((2, self.target.classes, KINDS), np.float32)
        self.reverse_jumps = np.zeros((2, self.source.classes, KINDS), np.float32)
        no_words = np.empty(0, np.int32)
        self.counts = self._maximize(no_words, no_words)
        for step in progress("aligning", PASSES):
            self._update(step)

    def decoder(self, ordered: bool = True) -> HmmDecoder:
        return HmmDecoder(self.counts, self.source_spellings, self.target_spellings, ordered)

    def _update(self, step: Pass) -> None:
        blocks = _openings(self.blocks) if step.warm_up else self.blocks
        expect = partial(_expect, self.decoder(step.ordered), step.warm_up)
        work = zip(blocks, self.links, strict=True)
        self.links = []
        self.forward_jumps = np.zeros_like(self.forward_jumps)
        self.reverse_jumps = np.zeros_like(self.reverse_jumps)
        source_words = []
        target_words = []
        for expected in in_threads(expect, work):
            self.links.append(expected.links)
            source_words.append(expected.source_words)
            target_words.append(expected.target_words)
            if step.ordered:
                self.forward_jumps += expected.forward_jumps
                self.reverse_jumps += expected.reverse_jumps
        self.counts = self._maximize(np.concatenate(source_words), np.concatenate(target_words))

    def _maximize(self, source_words: np.ndarray, target_words: np.ndarray) -> LinkCounts:
        weights = np.concatenate([links.weights for links in self.links])

        def table(level: int) -> PairTable:
            rows = self.source_spellings.stems[level][source_words]
            columns = self.target_spellings.stems[level][target_words]
            shape = (len(self.source.names[level]), len(self.target.names[level]))
            sums = coo_array((weights, (rows, columns)), shape).tocsr()
            return PairTable(sums.indptr.astype(np.int64), sums.indices.astype(np.int32), sums.data)

        tables = list(in_threads(table, range(LEVELS)))
        return LinkCounts(self.source, self.target, tables, self.forward_jumps, self.reverse_jumps)


@dataclass(frozen=True, eq=False)
class Hmm(Model):
    counts: LinkCounts

    @classmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        return cls(_Training(bitext.keyed()).counts)

    @classmethod
    def train_and_link(cls, bitext: Bitext, options: EncoderOptions, rule: Rule) -> Links:
        training = _Training(bitext.keyed())
        posteriors = in_threads(training.decoder().posteriors, training.blocks)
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
        source = spell(keyed.source.vocabulary, self.counts.source)
        target = spell(keyed.target.vocabulary, self.counts.target)
        decoder = HmmDecoder(self.counts, source, target)
        return in_threads(decoder.posteriors, _blocks(keyed))
