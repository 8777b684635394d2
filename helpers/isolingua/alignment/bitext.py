"""A corpus as the aligners see it: words as ids, in blocks that can be worked on in any order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from isolingua.errors import warn
from isolingua.text.checks import sides_of
from isolingua.text.corpus import Corpus
from isolingua.text.links import Languages, Links
from isolingua.text.words import Tokens, require_segmented, tokenize

MAX_WORDS = 1000  # the cost of a pair is the product of its two lengths
Vocabulary = dict[str, int]


class Grid(NamedTuple):
    """Where each pair's words and cells begin. A cell is one source word with one target word.

    A pair of n and m words has n rows of m cells. All pairs' cells lie in one flat array.
    """

    source: np.ndarray
    target: np.ndarray
    cells: np.ndarray


@dataclass(frozen=True, eq=False)
class Bitext:
    """Sentence pairs that are empty on both sides or on neither, and of at most `MAX_WORDS`."""

    source: Tokens
    target: Tokens
    first: int = 0  # the number of its first pair in the corpus

    def __len__(self) -> int:
        return len(self.source)

    @property
    def languages(self) -> Languages:
        return self.source.language, self.target.language

    @cached_property
    def grid(self) -> Grid:
        cell_offsets = _offsets(self.source.lengths * self.target.lengths)
        return Grid(self.source.offsets, self.target.offsets, cell_offsets)

    @property
    def cells(self) -> int:
        return int(self.grid.cells[-1])

    def keyed(self) -> "Bitext":
        return Bitext(self.source.keyed(), self.target.keyed(), self.first)

    def part(self, first: int, last: int) -> "Bitext":
        source = _sentences(self.source, first, last)
        target = _sentences(self.target, first, last)
        return Bitext(source, target, self.first + first)

    def blocks(self, cells: int) -> list["Bitext"]:
        """Runs of whole pairs with about this many cells each. There is at least one."""
        starts = self.grid.cells.searchsorted(np.arange(cells, self.cells, cells))
        edges = [0, *np.unique(np.append(starts, len(self))).tolist()]
        return [self.part(first, last) for first, last in pairwise(edges)]

    def links(
        self, pair: np.ndarray, source: np.ndarray, target: np.ndarray, scores: np.ndarray | None
    ) -> Links:
        """These columns as links that know how their words were counted."""
        return Links(
            pair,
            source,
            target,
            len(self),
            self.source.tokenizer,
            scores=scores,
            languages=self.languages,
        )


def split_corpus(corpus: Corpus, tokenizer: str, languages: Languages) -> Bitext:
    """Split both sides into words. A pair with an empty side loses the other side too."""
    source_lines, target_lines = sides_of(corpus)
    source = tokenize(source_lines, tokenizer, languages[0])
    target = tokenize(target_lines, tokenizer, languages[1])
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
    return Bitext(_truncated(source, limits), _truncated(target, limits))


def numbered(words: Iterable[str]) -> Vocabulary:
    """The distinct words, numbered in the order in which they come."""
    return {word: number for number, word in enumerate(dict.fromkeys(words))}


def numbers_in(vocabulary: Vocabulary, words: list[str]) -> np.ndarray:
    """Each word's number, or the vocabulary's length for a word that it lacks."""
    unknown = len(vocabulary)
    return np.array([vocabulary.get(word, unknown) for word in words], np.int32)


def _offsets(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths)])


def _sentences(tokens: Tokens, first: int, last: int) -> Tokens:
    offsets = tokens.offsets[first : last + 1]
    return replace(tokens, ids=tokens.ids[offsets[0] : offsets[-1]], offsets=offsets - offsets[0])


def _truncated(tokens: Tokens, limits: np.ndarray) -> Tokens:
    if (tokens.lengths <= limits).all():
        return tokens
    lengths = np.minimum(tokens.lengths, limits)
    sentence_ends = np.repeat(tokens.offsets[:-1] + lengths, tokens.lengths)
    keep = np.arange(len(tokens.ids)) < sentence_ends
    return replace(tokens, ids=tokens.ids[keep], offsets=_offsets(lengths))
