"""Word links between the two sides of a corpus."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Links:
    """Link `k` joins word `source[k]` to word `target[k]` in sentence pair `pair[k]`.

    `links[n]` is the list of `(source position, target position)` for pair `n`, counted from 0.
    """

    pair: np.ndarray  # never decreasing
    source: np.ndarray
    target: np.ndarray
    pairs: int
    tokenizer: str  # how the positions count words: a key of text.words.TOKENIZERS
    sure: np.ndarray | None = None  # False for the "possible" links of a gold file
    tensions: Mapping[str, float] = field(default_factory=dict)  # fast_align's, by direction

    def __len__(self) -> int:
        return self.pairs

    def __getitem__(self, number: int) -> list[tuple[int, int]]:
        number = range(self.pairs)[number]
        part = slice(*self.pair.searchsorted(np.array([number, number + 1], self.pair.dtype)))
        return list(zip(self.source[part].tolist(), self.target[part].tolist(), strict=True))

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        return map(self.__getitem__, range(self.pairs))

    def __repr__(self) -> str:
        return f"Links({len(self.pair):,} in {self.pairs:,} pairs)"

    def where(self, keep: np.ndarray) -> "Links":
        return replace(
            self,
            pair=self.pair[keep],
            source=self.source[keep],
            target=self.target[keep],
            sure=None if self.sure is None else self.sure[keep],
        )

    def one_to_one(self) -> "Links":
        """Only the links whose two words have no other link."""
        keep = np.ones(len(self.pair), dtype=bool)
        for position in (self.source, self.target):
            sizes = np.zeros(self.pairs, position.dtype)
            np.maximum.at(sizes, self.pair, position + 1)
            word = (sizes.cumsum() - sizes)[self.pair] + position
            keep &= (np.bincount(word) == 1)[word]
        return self.where(keep)

    def lines(self) -> Iterator[str]:
        """One line of `i-j` links a pair."""
        bounds = self.pair.searchsorted(np.arange(self.pairs + 1))
        for first in range(0, self.pairs, 4096):
            edges = bounds[first : first + 4097]
            part = slice(edges[0], edges[-1])
            ends = zip(self.source[part].tolist(), self.target[part].tolist(), strict=True)
            texts = [f"{i}-{j}" for i, j in ends]
            local = (edges - edges[0]).tolist()
            yield from (" ".join(texts[a:b]) for a, b in zip(local, local[1:], strict=False))
