"""Word links between the two sides of a corpus."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

Languages = tuple[str | None, str | None]
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """Link `k` joins word `source[k]` to word `target[k]` in sentence pair `pair[k]`.

    `links[n]` is the list of `(source position, target position)` for pair `n`, counted from 0.
    `scores[k]` is the aligner's probability for link `k`. Links read from a file have no scores.
    """

    pair: np.ndarray  # never decreasing
    source: np.ndarray
    target: np.ndarray
    pairs: int
    tokenizer: str  # how the positions count words: a key of text.words.TOKENIZERS
    sure: np.ndarray | None = None  # False for the "possible" links of a gold file
    tensions: Mapping[str, float] = field(default_factory=dict)  # fast_align's, by direction
    scores: np.ndarray | None = None  # from 0 to 1
    languages: Languages = (None, None)  # what the tokenizer was told of each side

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
        """Only the links that a mask selects, as in `links.where(links.scores > 0.9)`."""
        return replace(
            self,
            pair=self.pair[keep],
            source=self.source[keep],
            target=self.target[keep],
            sure=None if self.sure is None else self.sure[keep],
            scores=None if self.scores is None else self.scores[keep],
        )

    def one_to_one(self) -> "Links":
        """Only the links whose two words have no other link."""
        keep = np.ones(len(self.pair), dtype=bool)
        for position in (self.source, self.target):
            lengths = np.zeros(self.pairs, position.dtype)
            np.maximum.at(lengths, self.pair, position + 1)
            sentence_starts = lengths.cumsum() - lengths
            token = sentence_starts[self.pair] + position
            keep &= (np.bincount(token) == 1)[token]
        return self.where(keep)

    def lines(self) -> Iterator[str]:
        """One line of `i-j` links a pair."""
        bounds = self.pair.searchsorted(np.arange(self.pairs + 1))
        width = int(self.target.max(initial=0)) + 1
        labels = _Labels(width)
        for first in range(0, self.pairs, _PAIRS_AT_ONCE):
            edges = bounds[first : first + _PAIRS_AT_ONCE + 1]
            part = slice(edges[0], edges[-1])
            cells = self.source[part].astype(np.int64) * width + self.target[part]
            texts = list(map(labels.__getitem__, cells.tolist()))
            for start, end in pairwise((edges - edges[0]).tolist()):
                yield " ".join(texts[start:end])


class _Labels(dict[int, str]):
    """The text `i-j` of cell `i * width + j`. Few cells occur, so each is formatted once."""

    def __init__(self, width: int) -> None:
        self.width = width

    def __missing__(self, cell: int) -> str:
        source, target = divmod(cell, self.width)
        self[cell] = f"{source}-{target}"
        return self[cell]
