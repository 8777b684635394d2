"""A tokenized parallel corpus, and its division into blocks that threads can work on.

A *cell* is a possible link: one source word with one target word of the same sentence pair. A pair
of n source and m target words has n rows of m cells, and all pairs' cells lie in one flat array.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

import numba
import numpy as np

from isolingua.errors import warn
from isolingua.text.checks import sides_of
from isolingua.text.corpus import Corpus
from isolingua.text.links import Languages, Links
from isolingua.text.words import (
    TokenizedSentence,
    Tokens,
    needs_segmenting,
    require_segmented,
    tokenize,
)

MAX_WORDS = 1000  # the cost of a pair is the product of its two lengths

Item = TypeVar("Item")
Result = TypeVar("Result")


class PairOffsets(NamedTuple):
    """The index of each pair's first source token, target token and cell; the totals come last."""

    source: np.ndarray
    target: np.ndarray
    cells: np.ndarray


@dataclass(frozen=True, eq=False)
class Bitext:
    """Sentence pairs as word ids. A pair has 1 to `MAX_WORDS` words on both sides, or none."""

    source: Tokens
    target: Tokens
    first_pair: int = 0  # in a block, the index of its first pair in the whole corpus

    def __len__(self) -> int:
        return len(self.source)

    @property
    def tokenizer(self) -> str:
        return self.source.tokenizer

    @property
    def languages(self) -> Languages:
        return self.source.language, self.target.language

    @cached_property
    def offsets(self) -> PairOffsets:
        cell_offsets = _cumulative_offsets(self.source.lengths * self.target.lengths)
        return PairOffsets(self.source.offsets, self.target.offsets, cell_offsets)

    @property
    def cells(self) -> int:
        """The number of cells in all pairs."""
        return int(self.offsets.cells[-1])

    def keyed(self) -> "Bitext":
        """Return the same text with each word replaced by its case-folded `word_key`."""
        return Bitext(self.source.keyed(), self.target.keyed(), self.first_pair)

    def without_duplicates(self) -> "Bitext":
        """Return the same text, but empty each pair that has the `word_key`s of an earlier one."""
        keyed = self.keyed()
        pairs = zip(_sentence_bytes(keyed.source), _sentence_bytes(keyed.target), strict=True)
        _, firsts = np.unique(np.fromiter(map(hash, pairs), np.int64), return_index=True)
        limits = np.zeros(len(self), np.int64)
        limits[firsts] = MAX_WORDS
        return Bitext(_truncate(self.source, limits), _truncate(self.target, limits))

    def part(self, first: int, last: int) -> "Bitext":
        """Return the pairs from `first` up to `last` as a block, without copying their ids."""
        source = _slice_sentences(self.source, first, last)
        target = _slice_sentences(self.target, first, last)
        return Bitext(source, target, self.first_pair + first)

    def blocks(self, cells: int) -> list["Bitext"]:
        """Split into one or more blocks of whole pairs, with about this many cells each."""
        starts = self.offsets.cells.searchsorted(np.arange(cells, self.cells, cells))
        edges = [0, *np.unique(np.append(starts, len(self))).tolist()]
        return [self.part(first, last) for first, last in pairwise(edges)]

    def cell_indices(self, links: Links) -> np.ndarray:
        """Return the index of each link's cell."""
        row_starts = self.offsets.cells[links.pair] + links.source * self.target.lengths[links.pair]
        return row_starts + links.target

    def links(
        self, pair: np.ndarray, source: np.ndarray, target: np.ndarray, scores: np.ndarray | None
    ) -> Links:
        """Wrap these arrays as `Links`, with this text's tokenizer and languages."""
        return Links(
            pair,
            source,
            target,
            len(self),
            self.tokenizer,
            scores=scores,
            languages=self.languages,
        )


def tokenize_sides(
    corpus: Corpus, tokenizer: str | None, languages: Languages
) -> tuple[Tokens, Tokens]:
    """Tokenize the source and the target. With no tokenizer, choose the one that suits them."""
    source, target = sides_of(corpus)
    if tokenizer is not None:
        return tokenize(source, tokenizer, languages[0]), tokenize(target, tokenizer, languages[1])
    # Gold links and other aligners' links count ready tokens too, and are read as `spaces`.
    has_tokens = all(isinstance(line, TokenizedSentence) for line in chain(source, target) if line)
    sides = tokenize_sides(corpus, "spaces" if has_tokens else "words", languages)
    if any(map(needs_segmenting, sides)):
        return tokenize_sides(corpus, "icu", languages)
    return sides


def split_corpus(corpus: Corpus, tokenizer: str | None, languages: Languages) -> Bitext:
    """Tokenize both sides. Cut overlong sentences, and empty a pair if either side is empty."""
    source, target = tokenize_sides(corpus, tokenizer, languages)
    require_segmented(source, "source")
    require_segmented(target, "target")
    too_long = np.flatnonzero(np.maximum(source.lengths, target.lengths) > MAX_WORDS)
    if len(too_long):
        warn(
            f"{len(too_long):,} pairs are longer than {MAX_WORDS:,} words, the first on line "
            f"{too_long[0] + 1}; only that many words of each are aligned"
        )
    has_words = (source.lengths > 0) & (target.lengths > 0)
    limits = np.where(has_words, MAX_WORDS, 0)
    return Bitext(_truncate(source, limits), _truncate(target, limits))


def _cumulative_offsets(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths)])


def _sentence_bytes(tokens: Tokens) -> Iterator[bytes]:
    return (tokens.ids[start:end].tobytes() for start, end in pairwise(tokens.offsets))


def _slice_sentences(tokens: Tokens, first: int, last: int) -> Tokens:
    offsets = tokens.offsets[first : last + 1]
    return replace(tokens, ids=tokens.ids[offsets[0] : offsets[-1]], offsets=offsets - offsets[0])


def _truncate(tokens: Tokens, limits: np.ndarray) -> Tokens:
    """Keep only the first `limits[s]` words of each sentence s."""
    if (tokens.lengths <= limits).all():
        return tokens
    lengths = np.minimum(tokens.lengths, limits)
    run_lengths = np.column_stack([lengths, tokens.lengths - lengths])  # kept, then dropped
    keep = np.repeat(np.tile([True, False], len(tokens)), run_lengths.ravel())
    return replace(tokens, ids=tokens.ids[keep], offsets=_cumulative_offsets(lengths))


def thread_count() -> int:
    """Return the number of cores, or the environment's NUMBA_NUM_THREADS."""
    return numba.config.NUMBA_NUM_THREADS


def map_in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(item)` in order. Only one item a thread is computed ahead, to bound memory."""
    threads = thread_count()
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
