"""Spans of tokens, and the hashes by which n-grams are grouped and counted."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from isolingua.lexicon.headwords import join_words
from isolingua.text.words import Tokens

# The most tokens in a phrase. A term has up to 6, and its translation may need a few more.
MAX_PHRASE_LENGTH = 8
# A large odd multiplier spreads the hashes over all 64 bits.
_HASH_MULTIPLIER = np.int64(0x5851F42D4C957F2D)


class Spans(NamedTuple):
    """Span `k` is `length[k]` tokens from token `start[k]`, counted through the whole text."""

    start: np.ndarray
    length: np.ndarray

    def select(self, rows: np.ndarray) -> "Spans":
        """Return the spans that a mask or an array of indices selects."""
        return Spans(self.start[rows], self.length[rows])


def ngram_spans(starts: np.ndarray, length: int) -> Spans:
    """Return a span of the same length at each start."""
    return Spans(starts, np.full(len(starts), length, np.int8))


def concatenate_spans(parts: list[Spans]) -> Spans:
    """Join several sets of spans into one."""
    starts = np.concatenate([part.start for part in parts])
    lengths = np.concatenate([part.length for part in parts])
    return Spans(starts, lengths)


def expand_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return every position in these ranges, one range after another."""
    lengths = lengths.astype(np.int64)
    firsts = np.cumsum(lengths) - lengths
    return np.repeat(starts - firsts, lengths) + np.arange(lengths.sum())


def hash_spans(ids: np.ndarray, spans: Spans) -> np.ndarray:
    """Return a 64-bit hash of each span's token ids. The hash of a single token is its id."""
    hashes = ids[spans.start].astype(np.int64)
    longer = np.flatnonzero(spans.length > 1)
    for offset in range(1, MAX_PHRASE_LENGTH):
        longer = longer[spans.length[longer] > offset]
        next_ids = ids[spans.start[longer] + offset]
        hashes[longer] = (hashes[longer] + 1) * _HASH_MULTIPLIER + next_ids
    return hashes


def count_ngrams(ids: np.ndarray, spans: Spans) -> np.ndarray:
    """Count how often each span's n-gram occurs in the whole text."""
    word_counts = np.bincount(ids)
    counts = word_counts[ids[spans.start]]
    for length in np.unique(spans.length[spans.length > 1]).tolist():
        rows = np.flatnonzero(spans.length == length)
        wanted = spans.select(rows)
        # Only the n-grams that have a wanted first and last word are hashed.
        may_match = np.ones(len(ids) - length + 1, bool)
        for offset in (0, length - 1):
            is_wanted = np.zeros(len(word_counts), bool)
            is_wanted[ids[wanted.start + offset]] = True
            may_match &= is_wanted[ids[offset : offset + len(may_match)]]
        found = hash_spans(ids, ngram_spans(np.flatnonzero(may_match), length))
        counts[rows] = pd.Series(found).value_counts()[hash_spans(ids, wanted)]
    return counts


def span_words(tokens: Tokens, spans: Spans) -> list[list[str]]:
    """Return the words of each span."""
    vocabulary = tokens.vocabulary
    words = [[vocabulary[index]] for index in tokens.ids[spans.start].tolist()]
    for row in np.flatnonzero(spans.length > 1).tolist():
        start = spans.start[row]
        ids = tokens.ids[start : start + spans.length[row]]
        words[row] = [vocabulary[index] for index in ids.tolist()]
    return words


def span_texts(tokens: Tokens, spans: Spans) -> list[str]:
    """Return each span as one string."""
    return [join_words(words) for words in span_words(tokens, spans)]
