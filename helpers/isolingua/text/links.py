"""Word links between the two sides of a corpus."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

import numpy as np

Languages = tuple[str | None, str | None]
_PAIRS_AT_ONCE = 4096  # bounds the memory that formatting takes


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """Word alignments, as arrays with one element a link.

    Link `k` joins word `source[k]` to word `target[k]` in sentence pair `pair[k]`. `links[n]` is
    the list of `(source position, target position)` for pair `n`. All of these count from 0.

    Attributes:
        pair: Each link's sentence pair, in ascending order.
        source: Each link's position in the source sentence.
        target: Each link's position in the target sentence.
        pairs: The number of sentence pairs, with or without links.
        tokenizer: The tokenizer whose words the positions count.
        sure: For gold links, False where a link is only "possible".
        tensions: fast_align's diagonal tension, by direction.
        scores: The aligner's probability for each link, from 0 to 1. Links from a file have none.
        languages: The language that the tokenizer was given for each side.

    Example:
        >>> corpus = il.Corpus(["the house door"], ["die Haustür"])
        >>> _ = Path("links.txt").write_text("0-0 1-1 2-1")
        >>> links = il.read_links("links.txt", corpus)
        >>> links[0]
        [(0, 0), (1, 1), (2, 1)]
        >>> links.one_to_one()[0]
        [(0, 0)]
        >>> list(links.where(links.source > 0).lines())
        ['1-1 2-1']
    """

    pair: np.ndarray
    source: np.ndarray
    target: np.ndarray
    pairs: int
    tokenizer: str
    sure: np.ndarray | None = None
    tensions: Mapping[str, float] = field(default_factory=dict)
    scores: np.ndarray | None = None
    languages: Languages = (None, None)

    def __len__(self) -> int:
        return self.pairs

    def __getitem__(self, number: int) -> list[tuple[int, int]]:
        number = range(self.pairs)[number]
        first, last = self.pair.searchsorted(np.array([number, number + 1], self.pair.dtype))
        sources = self.source[first:last].tolist()
        targets = self.target[first:last].tolist()
        return list(zip(sources, targets, strict=True))

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        for number in range(self.pairs):
            yield self[number]

    def __repr__(self) -> str:
        return f"Links({len(self.pair):,} in {self.pairs:,} pairs)"

    def where(self, keep: np.ndarray) -> "Links":
        """Select links by a mask, as in `links.where(links.scores > 0.9)`.

        Args:
            keep: A boolean for each link.

        Returns:
            The selected links, for the same sentence pairs.
        """
        return replace(
            self,
            pair=self.pair[keep],
            source=self.source[keep],
            target=self.target[keep],
            sure=None if self.sure is None else self.sure[keep],
            scores=None if self.scores is None else self.scores[keep],
        )

    def one_to_one(self) -> "Links":
        """Select the links whose two words have no other link.

        Returns:
            The selected links, for the same sentence pairs.
        """
        keep = np.ones(len(self.pair), dtype=bool)
        for position in (self.source, self.target):
            lengths = np.zeros(self.pairs, position.dtype)
            np.maximum.at(lengths, self.pair, position + 1)
            sentence_starts = lengths.cumsum() - lengths
            token = sentence_starts[self.pair] + position
            keep &= (np.bincount(token) == 1)[token]
        return self.where(keep)

    def lines(self) -> Iterator[str]:
        """Format the links as other aligners print them (the Pharaoh format).

        Returns:
            A line such as `0-0 1-2` for each sentence pair, without a line ending.
        """
        bounds = self.pair.searchsorted(np.arange(self.pairs + 1))
        format_link = cache("{}-{}".format)  # few distinct links occur
        for first in range(0, self.pairs, _PAIRS_AT_ONCE):
            edges = bounds[first : first + _PAIRS_AT_ONCE + 1]
            part = slice(edges[0], edges[-1])
            texts = list(map(format_link, self.source[part].tolist(), self.target[part].tolist()))
            for start, end in pairwise((edges - edges[0]).tolist()):
                yield " ".join(texts[start:end])
