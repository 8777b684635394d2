"""Runs of tokens, and numbers that stand for their words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

LONGEST = 8  # tokens of a translation
_MULTIPLIER = np.int64(0x5851F42D4C957F2D)


class Spans(NamedTuple):
    """Span `k` is `length[k]` tokens from token `start[k]`, counted through the whole text."""

    start: np.ndarray
    length: np.ndarray

    def where(self, rows: np.ndarray) -> "Spans":
        return Spans(self.start[rows], self.length[rows])


def single_tokens(positions: np.ndarray) -> Spans:
    return Spans(positions, np.ones(len(positions), np.int8))


def joined(parts: list[Spans]) -> Spans:
    starts = np.concatenate([part.start for part in parts])
    lengths = np.concatenate([part.length for part in parts])
    return Spans(starts, lengths)


def codes_of(ids: np.ndarray, spans: Spans) -> np.ndarray:
    """A 64-bit hash of each span's ids. That of a single token is its id."""
    codes = ids[spans.start].astype(np.int64)
    longer = np.flatnonzero(spans.length > 1)
    for offset in range(1, LONGEST):
        longer = longer[spans.length[longer] > offset]
        codes[longer] = (codes[longer] + 1) * _MULTIPLIER + ids[spans.start[longer] + offset]
    return codes


def count_in_text(ids: np.ndarray, spans: Spans) -> np.ndarray:
    """How often the words of each span stand together anywhere in the text."""
    word_counts = np.bincount(ids)
    counts = word_counts[ids[spans.start]]
    for length in np.unique(spans.length[spans.length > 1]).tolist():
        rows = np.flatnonzero(spans.length == length)
        wanted = spans.where(rows)
        may_match = np.ones(len(ids) - length + 1, bool)
        for offset in (0, length - 1):
            is_wanted = np.zeros(len(word_counts), bool)
            is_wanted[ids[wanted.start + offset]] = True
            may_match &= is_wanted[ids[offset : offset + len(may_match)]]
        starts = np.flatnonzero(may_match)
        found = codes_of(ids, Spans(starts, np.full(len(starts), length, np.int8)))
        counts[rows] = pd.Series(found).value_counts()[codes_of(ids, wanted)]
    return counts


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The numbers of all these ranges, one range after another."""
    lengths = lengths.astype(np.int64)
    firsts = np.cumsum(lengths) - lengths
    return np.repeat(starts - firsts, lengths) + np.arange(lengths.sum())
