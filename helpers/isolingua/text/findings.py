"""The result of a check: a list of faults, each with its evidence."""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from isolingua.errors import warn

Evidence = Mapping[str, int | float | str]


@dataclass(frozen=True)
class Finding:
    """One fault that `check_corpus` or `check_links` has found.

    Attributes:
        kind: Its name, such as `slipped lines` or `mojibake`.
        message: A sentence that describes it and says what to do.
        evidence: The figures in that sentence, by name. Lines count from 1, and a `share` runs
            from 0 to 1.
        pairs: The positions, from 0, of the pairs that are surely at fault. Lexicons and anchors
            leave them out.
    """

    kind: str
    message: str
    evidence: Evidence = field(default_factory=dict)
    pairs: np.ndarray = field(default_factory=lambda: np.arange(0), compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


@dataclass(frozen=True, repr=False)
class Findings:
    """The result of a check. It is a sequence of `Finding`, and is false when it is empty.

    Attributes:
        pairs: The number of sentence pairs that were checked.
        found: The findings.
    """

    pairs: int
    found: tuple[Finding, ...]

    def __len__(self) -> int:
        return len(self.found)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.found)

    def __getitem__(self, number: int) -> Finding:
        return self.found[number]

    @property
    def kinds(self) -> list[str]:
        """The kind of each finding."""
        return [finding.kind for finding in self.found]

    def warn(self) -> None:
        """Give each finding as an `InputWarning`."""
        for finding in self.found:
            warn(str(finding))

    def _heading(self) -> str:
        count = {0: "No findings", 1: "1 finding"}.get(len(self), f"{len(self)} findings")
        return f"{count} in {self.pairs:,} {'pair' if self.pairs == 1 else 'pairs'}"

    def __repr__(self) -> str:
        return "\n".join([self._heading(), *(f"- {finding}" for finding in self.found)])

    def _repr_html_(self) -> str:
        items = [
            f"<li><b>{html.escape(finding.kind)}</b>: {html.escape(finding.message)}</li>"
            for finding in self.found
        ]
        # The classes keep MathJax from reading a quoted sentence as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p>{self._heading()}</p><ul>{''.join(items)}</ul></div>"
        )


def quote(sentence: str, limit: int = 50) -> str:
    """Quote a sentence for a message, cut to `limit` characters."""
    return repr(sentence if len(sentence) <= limit else sentence[:limit] + "…")
