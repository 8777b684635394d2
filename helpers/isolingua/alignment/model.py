"""The interface that each aligner implements."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.link_selection import LinkRule, Posteriors, join_blocks, select_cells
from isolingua.io.store import Arrays
from isolingua.text.links import Links

if TYPE_CHECKING:
    from distributed import Client

Scheduler: TypeAlias = "str | Client | None"


@dataclass(frozen=True)
class EncoderOptions:
    """The neural aligner's encoder, and where it runs. `align` describes each field."""

    model: str | Path | None = None
    layers: Sequence[int] | None = None
    device: str = "auto"
    scheduler: Scheduler = None


class AlignmentModel(ABC):
    """A trained alignment model, in both directions."""

    @classmethod
    @abstractmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        """Train on sentence pairs, of which at least one has words."""

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        """Rebuild a model from its `arrays`. Raise ValueError if they are damaged."""

    @abstractmethod
    def arrays(self) -> Arrays:
        """Return the model's parameters, for saving."""

    @abstractmethod
    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        """Yield the link posteriors of any text, block by block, in any order."""

    def links(self, bitext: Bitext, rule: LinkRule) -> Links:
        """Align any text, without training on it."""
        selections = (select_cells(posteriors, rule) for posteriors in self.posteriors(bitext))
        return join_blocks(bitext, selections)

    @classmethod
    def train_and_link(cls, bitext: Bitext, options: EncoderOptions, rule: LinkRule) -> Links:
        """Train on a text and align it. A model overrides this to save time or memory."""
        return cls.train(bitext, options).links(bitext, rule)

    @classmethod
    def cache_key(cls, options: EncoderOptions) -> object:
        """Return whatever the links depend on, besides the text and the rule."""
        return None
