"""Labelled text: a label for each word, which may mark spans in the BIO scheme."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from isolingua.arguments import as_strings
from isolingua.errors import InputError

OUTSIDE = "O"
_SPAN_LABEL = re.compile(r"[BI]-.+")

Labels = list[list[str]]


class Span(NamedTuple):
    """The words from `start` to below `end`, with their kind, such as PER."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True, repr=False)
class LabelledText:
    """Sentences with a label for each word, from `read_labelled`.

    Attributes:
        words: A list of words for each sentence.
        labels: A list of as many labels. Spans are in BIO: `B-PER` begins one, `I-PER` continues
            it, and `O` is outside.
    """

    words: list[list[str]]
    labels: Labels

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"LabelledText({len(self):,} sentences; {sum(map(len, self.words)):,} words)"


def as_labels(name: str, labels: Iterable[Iterable[str]]) -> Labels:
    """Return a checked list of labels for each sentence."""
    if isinstance(labels, str):
        raise InputError(f"{name} must be a list of labels for each sentence")
    return [as_strings(f"{name}[{number}]", row) for number, row in enumerate(labels)]


def marks_spans(labels: Labels) -> bool:
    """Tell spans from one tag a word, such as a part of speech."""
    kinds = {label for row in labels for label in row}
    return kinds <= {OUTSIDE} or any(map(_SPAN_LABEL.fullmatch, kinds))


def find_fault(labels: Sequence[str]) -> tuple[int, str] | None:
    """Return the position of the first label that is not valid BIO, and why; None if all are."""
    previous = OUTSIDE
    for position, label in enumerate(labels):
        if label != OUTSIDE and not _SPAN_LABEL.fullmatch(label):
            return position, f"{label!r} is not O, and does not begin with B- or I-"
        if label[0] == "I" and previous[2:] != label[2:]:
            return position, f"{label} continues no span; a span begins with B-{label[2:]}"
        previous = label
    return None


def find_spans(labels: Sequence[str]) -> list[Span]:
    """List a sentence's spans. As in the CoNLL scorer, an I- that continues none begins one."""
    spans: list[Span] = []
    for position, label in enumerate(labels):
        kind = label[2:]
        if label[:2] == "I-" and spans and spans[-1][1:] == (position, kind):
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif _SPAN_LABEL.fullmatch(label):
            spans.append(Span(position, position + 1, kind))
    return spans


def to_labels(spans: Iterable[Span], length: int) -> list[str]:
    """Write spans that do not overlap as BIO labels."""
    labels = [OUTSIDE] * length
    for start, end, kind in spans:
        labels[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return labels
