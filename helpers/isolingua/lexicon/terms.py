"""Extract the multiword terms of one language.

A term recurs in different sentences, begins and ends with a content word, is a collocation, and is
no mere fragment of a longer phrase: "acute respiratory" is common, but a noun always follows it.
"""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import compress, islice

import numpy as np
import pandas as pd

from isolingua.lexicon.function_words import MAX_SHORT_LENGTH
from isolingua.lexicon.headwords import lookup_key
from isolingua.lexicon.spans import (
    MAX_PHRASE_LENGTH,
    Spans,
    concatenate_spans,
    count_ids,
    ngram_spans,
    positions_of,
    span_texts,
    span_words,
    split_by_word,
)
from isolingua.lexicon.tagging import CONTENT, FUNCTION, NUMBER, SYMBOL, TaggedText

# In tokens. A longer n-gram that recurs is seldom a term.
MAX_TERM_LENGTH = 6
# One sentence cannot show that a phrase is fixed.
MIN_SENTENCES = 2
# A collocation occurs at least so many times as often as chance would join its parts.
MIN_ASSOCIATION = 3.0
# A boundary is a function word, a symbol or the end of a line. A phrase is complete on one side if
# this share of its occurrences have a boundary there.
PHRASE_BOUNDARY_SHARE = 0.5
# Otherwise its outer word must have one often enough in the whole text: the first share if the
# phrase itself sometimes has one, and the second if it only has varied neighbours.
LOW_WORD_BOUNDARY_SHARE = 0.2
HIGH_WORD_BOUNDARY_SHARE = 0.4

# The function words that may stand inside a term. Other languages allow any short one.
CONNECTORS = {
    "en": "of",
    "de": "der des für von",
    "nl": "van voor de het",
    "fr": "de d' du des à au aux en par la l'",
    "es": "de del a al en por la los las",
    "ar": "",
    "zh": "",
}
# An inflected English word with none of these endings is taken for a past tense.
_ENGLISH_NOUN_ENDINGS = ("s", "ing", "ly", "men", "children", "people", "a", "i", "mice", "eet")
_ENGLISH_NUMERAL = re.compile(
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|thousand|[mb]illion"
)
_ENGLISH_VERB = re.compile(
    "(?:say|tell|think|know|get|make|see|include|become|seem|suggest|want)s?|said|told|got|go|goes"
    "|went|included|became|shows|showed|like|really|according"
)


def _allowed_inside_mask(text: TaggedText) -> np.ndarray:
    """Mark the tokens that may stand inside a term: content words, numbers and connectors."""
    vocabulary = text.keys.vocabulary
    if text.language in CONNECTORS:
        connectors = CONNECTORS[text.language].split()
        connects = np.array([word in connectors for word in vocabulary], bool)
    else:
        connects = np.array([len(word) <= MAX_SHORT_LENGTH for word in vocabulary], bool)
    is_connector = (text.tags == FUNCTION) & connects[text.keys.ids]
    return is_connector | (text.tags == CONTENT) | (text.tags == NUMBER)


def _find_recurring_ngrams(
    text: TaggedText, starts: np.ndarray, may_continue: np.ndarray
) -> Iterator[pd.DataFrame]:
    """List each occurrence of the n-grams that recur at these starts, for one length at a time.

    `count` is the n-gram's number of distinct sentences. `association` is that count over the one
    expected if its last word were independent of the words before it.
    """
    ids = text.keys.ids
    sentences = text.sentence_ids[text.lines_of(starts)]
    prefix_counts = text.counts[ids[starts]]
    for length in range(2, MAX_TERM_LENGTH + 1):
        continues = may_continue[starts + length - 1]
        starts = starts[continues]
        sentences = sentences[continues]
        lasts = starts + length - 1
        spans = ngram_spans(starts, length)
        table = pd.DataFrame({"start": starts, "length": spans.length, "hash": text.hashes(spans)})
        table["sentence"] = sentences
        table["count"] = table.groupby("hash")["sentence"].transform("nunique")
        expected = prefix_counts[continues] * (text.counts[ids[lasts]] / len(ids))
        table["association"] = table["count"] / expected
        recurs = table["count"].to_numpy() >= MIN_SENTENCES
        is_collocation = table["association"].to_numpy() >= MIN_ASSOCIATION
        yield table[recurs & is_collocation & (text.tags[lasts] == CONTENT)]
        starts = starts[recurs]
        sentences = sentences[recurs]
        prefix_counts = table["count"].to_numpy()[recurs]


class _Boundaries:
    """Where phrases end on their right (`step` 1) or on their left (-1)."""

    def __init__(self, text: TaggedText, step: int) -> None:
        self.text = text
        self.step = step
        at_line_edge = text.starts_line[1:] if step > 0 else text.starts_line[:-1]
        is_boundary = (text.tags == SYMBOL) | (text.tags == FUNCTION)
        self.at_boundary = at_line_edge | np.roll(is_boundary, -step)
        counts = count_ids(text.keys.ids[self.at_boundary], len(text.counts))
        self.word_shares = counts / np.maximum(text.counts, 1)

    def is_complete(self, ngrams: pd.DataFrame) -> np.ndarray:
        """Tell whether each n-gram is complete on this side."""
        ids = self.text.keys.ids
        edges = ngrams["start"].to_numpy()
        if self.step > 0:
            edges = edges + ngrams["length"].to_numpy() - 1
        neighbours = ids[(edges + self.step) % len(ids)]
        contexts = pd.DataFrame({"at_boundary": self.at_boundary[edges], "neighbour": neighbours})
        by_ngram = contexts.groupby(ngrams["hash"].to_numpy(), sort=False)
        phrase_share = by_ngram["at_boundary"].transform("mean").to_numpy()
        first_neighbours = by_ngram["neighbour"].transform("min").to_numpy()
        neighbour_varies = by_ngram["neighbour"].transform("max").to_numpy() > first_neighbours
        word_share = np.where(self.text.is_unspaced[edges], 1, self.word_shares[ids[edges]])
        return (
            (phrase_share >= PHRASE_BOUNDARY_SHARE)
            | ((phrase_share > 0) & (word_share >= LOW_WORD_BOUNDARY_SHARE))
            | (neighbour_varies & (word_share >= HIGH_WORD_BOUNDARY_SHARE))
        )


def _find_complete_collocations(text: TaggedText) -> tuple[pd.DataFrame, list[Spans]]:
    """Return the n-grams that may be terms, with their `termhood`, and all their occurrences."""
    may_continue = np.append(_allowed_inside_mask(text), False) & ~text.starts_line
    left = _Boundaries(text, -1)
    right = _Boundaries(text, 1)
    starts = positions_of((text.tags == CONTENT) & (text.counts >= MIN_SENTENCES)[text.keys.ids])
    tables = []
    occurrences = []
    for rows in split_by_word(text.keys.ids, starts):
        for ngrams in _find_recurring_ngrams(text, starts[rows], may_continue):
            ngrams = ngrams[left.is_complete(ngrams) & right.is_complete(ngrams)]
            occurrences.append(_spans_of(ngrams))
            distinct = ngrams.drop_duplicates("hash")
            termhood = distinct["count"] * np.log(distinct["association"])
            tables.append(distinct[["start", "length"]].assign(termhood=termhood))
    return pd.concat(tables, ignore_index=True), occurrences


def _spans_of(ngrams: pd.DataFrame) -> Spans:
    """Copy a table's spans."""
    return Spans(ngrams["start"].to_numpy(copy=True), ngrams["length"].to_numpy(copy=True))


def _is_english_clause(words: list[str], text: TaggedText) -> bool:
    """Tell from its words' forms whether a phrase is no noun phrase, as "WHO declared" is not."""
    first = words[0]
    last = words[-1]
    opens_with_participle = first.endswith(("ed", "ing")) and text.lemmatize(first) != first
    may_be_no_noun = last.endswith("ly") or not last.endswith(_ENGLISH_NOUN_ENDINGS)
    return (
        (opens_with_participle and len(words) > 2)
        or any(map(_ENGLISH_NUMERAL.fullmatch, (first, last)))
        or last.endswith("'s")
        or (may_be_no_noun and text.lemmatize(last) != last)
        or (len(words) == 2 and first.endswith("ly") and last.endswith("ing"))
        or any(map(_ENGLISH_VERB.fullmatch, words))
    )


def extract_terms(text: TaggedText) -> Spans:
    """Return every occurrence of the text's terms. There are at most as many terms as words."""
    ngrams, occurrences = _find_complete_collocations(text)
    ngrams = ngrams.sort_values(["termhood", "length", "start"], ascending=[False, True, True])
    ranked = _spans_of(ngrams)
    rows: Iterator[int] = iter(range(len(ngrams)))
    if text.language == "en":
        is_term = (not _is_english_clause(words, text) for words in span_words(text.keys, ranked))
        rows = compress(rows, is_term)
    word_counts = count_ids(text.keys.ids[text.tags >= FUNCTION], len(text.counts))
    best = np.fromiter(islice(rows, int(np.count_nonzero(word_counts))), np.int64)
    hashes = pd.Index(text.hashes(ranked.select(best))).unique()
    terms = concatenate_spans(
        [spans.select(hashes.get_indexer(text.hashes(spans)) >= 0) for spans in occurrences]
    )
    return terms.select(np.lexsort((terms.start, terms.length)))


def find_occurrences(text: TaggedText, keys: Set[str]) -> Spans:
    """Return every occurrence of these words and phrases, however the text is tokenized."""
    prefixes = {key[:end] for key in keys for end in range(1, len(key) + 1)}
    vocabulary = [lookup_key(word, text.language) for word in text.keys.vocabulary]  # WHO is who
    tokens = replace(text.keys, vocabulary=vocabulary)
    may_start = np.array([word in prefixes for word in vocabulary], bool)
    starts = positions_of(may_start[text.keys.ids] & (text.tags != SYMBOL))
    found = []
    for length in range(1, MAX_PHRASE_LENGTH + 1):
        spans = ngram_spans(starts, length)
        _, firsts, rows = np.unique(text.hashes(spans), return_index=True, return_inverse=True)
        phrases = span_texts(tokens, spans.select(firsts))
        is_key = np.array([phrase in keys for phrase in phrases], bool)[rows]
        is_prefix = np.array([phrase in prefixes for phrase in phrases], bool)[rows]
        found.append(spans.select(is_key))
        starts = starts[is_prefix & ~text.starts_line[starts + length]]
    return concatenate_spans(found)
