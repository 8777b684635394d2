"""Spans of tokens, and the hashes by which n-grams are grouped and counted."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from isolingua.lexicon.headwords import join_words
from isolingua.text.words import Tokens

# The most tokens in a phrase. A term has up to 6, and its translation may need a few more.
MAX_PHRASE_LENGTH = 8
# A large odd multiplier spreads the hashes over all 64 bits.
_HASH_MULTIPLIER = np.int64(0x5851F42D4C957F2D)
# Work on a whole text is done in so many blocks, to bound its memory. Each block costs a pass over
# the text, so there are no more; and a small text needs fewer.
BLOCKS = 32
MIN_BLOCK_SIZE = 2**16
# Work that needs no pass over the text takes so many items at a time.
SLICE_SIZE = 2**13


class Spans(NamedTuple):
    """Span `k` is `length[k]` tokens from token `start[k]`, counted through the whole text."""

    start: np.ndarray
    length: np.ndarray

    def select(self, rows: np.ndarray | slice) -> "Spans":
        """Return the spans that a mask, a slice or an array of indices selects."""
        return Spans(self.start[rows], self.length[rows])


def slices(count: int) -> Iterator[slice]:
    """Divide so many items into one or more slices."""
    for first in range(0, max(count, 1), SLICE_SIZE):
        yield slice(first, first + SLICE_SIZE)


def split_by_word(ids: np.ndarray, starts: np.ndarray) -> Iterator[np.ndarray]:
    """Yield indices into `starts`, in one or more blocks that each have all of a word's tokens."""
    words = ids[starts]
    counts = count_ids(words, words.max(initial=0) + 1)
    size = max(MIN_BLOCK_SIZE, len(starts) // BLOCKS + 1)
    blocks = ((counts.cumsum() - counts) // size).astype(np.int16)[words]
    del words
    for block in range(blocks.max(initial=0) + 1):
        rows = np.flatnonzero(blocks == block)
        if len(rows) or block == 0:
            yield rows


def count_ids(ids: np.ndarray, size: int) -> np.ndarray:
    """Count each id, as `np.bincount` does, but without its 64-bit copy of them all."""
    counts = np.zeros(size, np.int64)
    np.add.at(counts, ids, 1)
    return counts


def position_type(tokens: int) -> type:
    """Return the integer type for positions in a text: 32 bits, if they are enough."""
    return np.int32 if tokens + MAX_PHRASE_LENGTH < 2**31 else np.int64


def positions_of(mask: np.ndarray) -> np.ndarray:
    """Return the positions of the marked tokens."""
    return np.flatnonzero(mask).astype(position_type(len(mask)))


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
    for offset in range(1, spans.length.max(initial=1)):
        longer = longer[spans.length[longer] > offset]
        next_ids = ids[spans.start[longer] + offset]
        hashes[longer] = (hashes[longer] + 1) * _HASH_MULTIPLIER + next_ids
    return hashes


def count_ngrams(tokens: Tokens, spans: Spans) -> np.ndarray:
    """Count how often each span's n-gram occurs in the whole text."""
    ids = tokens.ids
    counts = count_ids(ids, len(tokens.vocabulary))[ids[spans.start]]
    for length in np.unique(spans.length[spans.length > 1]).tolist():
        rows = np.flatnonzero(spans.length == length)
        wanted = spans.select(rows)
        # Only the n-grams that have a wanted first and last word are hashed.
        may_match = np.ones(len(ids) - length + 1, bool)
        for offset in (0, length - 1):
            is_wanted = np.zeros(len(tokens.vocabulary), bool)
            is_wanted[ids[wanted.start + offset]] = True
            may_match &= is_wanted[ids[offset : offset + len(may_match)]]
        numbers, hashes = pd.factorize(hash_spans(ids, wanted))
        index = pd.Index(hashes)
        totals = np.zeros(len(hashes), np.int64)
        starts = positions_of(may_match)
        for block in slices(len(starts)):
            found = index.get_indexer(hash_spans(ids, ngram_spans(starts[block], length)))
            np.add.at(totals, found[found >= 0], 1)
        counts[rows] = totals[numbers]
    return counts


def span_words(tokens: Tokens, spans: Spans) -> Iterator[list[str]]:
    """Yield the words of each span."""
    for block in slices(len(spans.start)):
        lengths = spans.length[block]
        ids = tokens.ids[expand_ranges(spans.start[block], lengths)]
        words = [tokens.vocabulary[index] for index in ids.tolist()]
        for start, end in pairwise([0, *lengths.cumsum().tolist()]):
            yield words[start:end]


def span_texts(tokens: Tokens, spans: Spans) -> list[str]:
    """Return each span as one string."""
    return [join_words(words) for words in span_words(tokens, spans)]
