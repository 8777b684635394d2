"""What every aligner's model offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

from isolingua.alignment.bitext import Bitext
from isolingua.alignment.decoding import Posteriors, Rule, choose_links
from isolingua.io.store import Arrays
from isolingua.text.links import Links

if TYPE_CHECKING:
    from distributed import Client

Scheduler: TypeAlias = "str | Client | None"


@dataclass(frozen=True)
class EncoderOptions:
    """Which encoder a model uses, and where that runs."""

    model: str | Path | None = None
    layers: Sequence[int] | None = None
    device: str = "auto"
    scheduler: Scheduler = None


class Model(ABC):
    @classmethod
    @abstractmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        """Learn from sentence pairs, of which at least one has words."""

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        """The model that gave these `arrays`. Raises ValueError if none could have."""

    @abstractmethod
    def arrays(self) -> Arrays:
        """All that was learned."""

    @abstractmethod
    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        """The posteriors of any text, block by block, in any order."""

    def links(self, bitext: Bitext, rule: Rule) -> Links:
        return choose_links(bitext, self.posteriors(bitext), rule)

    @classmethod
    def train_and_link(cls, bitext: Bitext, options: EncoderOptions, rule: Rule) -> Links:
        return cls.train(bitext, options).links(bitext, rule)

    @classmethod
    def cache_key(cls, options: EncoderOptions) -> object:
        """What decides the links, besides the text and the rule."""
        return None
