"""What a check has found, with its evidence."""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from isolingua.errors import warn


@dataclass(frozen=True)
class Finding:
    """One fault: its `kind`, a sentence that describes it, and the figures in that sentence."""

    kind: str
    message: str
    evidence: Mapping[str, int | float | str] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


@dataclass(frozen=True, repr=False)
class Findings:
    """The result of a check. It is a sequence of `Finding`, and is false when it is empty."""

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


def quoted(sentence: str, limit: int = 50) -> str:
    """The start of a sentence, fit to stand in a message."""
    return repr(sentence if len(sentence) <= limit else sentence[:limit] + "…")
