"""Parallel text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, repr=False)
class Corpus:
    """Sentence `i` of `source` translates sentence `i` of `target`."""

    source: Sequence[str]
    target: Sequence[str]
    skipped: Mapping[str, int] = field(default_factory=dict, compare=False)  # by reason

    def __len__(self) -> int:
        return len(self.source)

    @property
    def empty(self) -> int:
        """The number of pairs with an empty side. They keep their place and get no links."""
        return sum(not (a and b) for a, b in zip(self.source, self.target, strict=True))

    def __repr__(self) -> str:
        notes = [f"{len(self):,} pairs", f"{self.empty:,} with an empty side"]
        notes += [f"{count:,} skipped: {reason}" for reason, count in self.skipped.items()]
        return f"Corpus({'; '.join(notes)})"
