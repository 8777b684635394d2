"""Word vectors: a list of words, and a matrix with a row for each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from isolingua.arguments import require_type, type_checked
from isolingua.atomic import replacing
from isolingua.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """Word vectors. `len` counts the words, and `in` tests for one.

    Attributes:
        words: The vocabulary.
        array: A matrix whose row `i` is the vector of `words[i]`.
    """

    words: Sequence[str]
    array: np.ndarray

    def __post_init__(self) -> None:
        require_type("Vectors(): `words`", self.words, Sequence)
        require_type("Vectors(): `array`", self.array, np.ndarray)
        if self.array.ndim != 2 or len(self.words) != len(self.array):
            raise InputError("the words and the vectors differ in number")

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def __repr__(self) -> str:
        return f"Vectors({len(self):,} words; width {self.array.shape[1]})"

    @type_checked
    def of(self, words: Iterable[str]) -> np.ndarray:
        """Look up the vectors of words.

        Args:
            words: Words of the vocabulary, spelled as they are there.

        Returns:
            A matrix with a row for each word, in their order.

        Example:
            >>> vectors = il.Vectors(["cat", "dog"], np.array([[1.0, 0.0], [0.5, 0.5]]))
            >>> vectors.of(["dog"])
            array([[0.5, 0.5]])
        """
        return self.array[[self._rows[word] for word in words]]

    @type_checked
    def save(self, path: str | Path) -> None:
        """Write the vectors in word2vec's text format, with five significant digits.

        Args:
            path: The file to write or replace.

        Example:
            >>> il.Vectors(["cat"], np.array([[1.0, 0.5]])).save("words.vec")
            >>> Path("words.vec").read_text().splitlines()
            ['1 2', 'cat 1 0.5']
        """
        with (
            replacing(Path(path).expanduser()) as scratch,
            scratch.open("w", encoding="utf-8", newline="\n") as file,
        ):
            file.write(f"{len(self)} {self.array.shape[1]}\n")
            pattern = " %.5g" * self.array.shape[1]
            for word, row in zip(self.words, self.array, strict=True):
                file.write(f"{word}{pattern % tuple(row.tolist())}\n")
