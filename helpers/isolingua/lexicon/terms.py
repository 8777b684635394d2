"""Extract the multiword terms of one language.

A term recurs in different sentences, begins and ends with a content word, is a collocation, and is
no mere fragment of a longer phrase: "acute respiratory" is common, but a noun always follows it.
"""

import re
from collections.abc import Set
from dataclasses import replace

import numpy as np
import pandas as pd

from isolingua.lexicon.function_words import MAX_SHORT_LENGTH
from isolingua.lexicon.headwords import base_form, lookup_key
from isolingua.lexicon.spans import (
    MAX_PHRASE_LENGTH,
    Spans,
    concatenate_spans,
    ngram_spans,
    span_texts,
    span_words,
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


def _find_recurring_ngrams(text: TaggedText) -> pd.DataFrame:
    """List each occurrence of the n-grams that recur, by extending them one token at a time.

    `count` is the n-gram's number of distinct sentences. `association` is that count over the one
    expected if its last word were independent of the words before it.
    """
    ids = text.keys.ids
    may_continue = np.append(_allowed_inside_mask(text), False) & ~text.starts_line
    sentence_ids = text.sentence_ids()
    starts = np.flatnonzero((text.tags == CONTENT) & (text.counts[ids] >= MIN_SENTENCES))
    prefix_counts = text.counts[ids[starts]]
    tables = []
    for length in range(2, MAX_TERM_LENGTH + 1):
        continues = may_continue[starts + length - 1]
        starts = starts[continues]
        lasts = starts + length - 1
        spans = ngram_spans(starts, length)
        table = pd.DataFrame({"start": starts, "length": spans.length, "hash": text.hashes(spans)})
        table["sentence"] = sentence_ids[text.line_of[starts]]
        table["count"] = table.groupby("hash")["sentence"].transform("nunique")
        expected = prefix_counts[continues] * (text.counts[ids[lasts]] / len(ids))
        table["association"] = table["count"] / expected
        recurs = table["count"].to_numpy() >= MIN_SENTENCES
        tables.append(table[recurs & (text.tags[lasts] == CONTENT)])
        starts = starts[recurs]
        prefix_counts = table["count"].to_numpy()[recurs]
    return pd.concat(tables, ignore_index=True)


def _is_complete(text: TaggedText, ngrams: pd.DataFrame, step: int) -> np.ndarray:
    """Tell whether each n-gram is complete on its right (`step` 1) or on its left (-1)."""
    ids = text.keys.ids
    at_line_edge = text.starts_line[1:] if step > 0 else text.starts_line[:-1]
    at_boundary = at_line_edge | np.isin(np.roll(text.tags, -step), (SYMBOL, FUNCTION))
    boundary_counts = np.bincount(ids[at_boundary], minlength=len(text.counts))
    boundary_shares = boundary_counts / np.maximum(text.counts, 1)

    edges = ngrams["start"].to_numpy()
    if step > 0:
        edges = edges + ngrams["length"].to_numpy() - 1
    neighbours = np.roll(ids, -step)[edges]
    contexts = pd.DataFrame({"at_boundary": at_boundary[edges], "neighbour": neighbours})
    by_ngram = contexts.groupby(ngrams["hash"].to_numpy())
    phrase_share = by_ngram["at_boundary"].transform("mean").to_numpy()
    neighbour_varies = by_ngram["neighbour"].transform("nunique").to_numpy() > 1
    word_share = np.where(text.is_unspaced[edges], 1, boundary_shares[ids[edges]])
    return (
        (phrase_share >= PHRASE_BOUNDARY_SHARE)
        | ((phrase_share > 0) & (word_share >= LOW_WORD_BOUNDARY_SHARE))
        | (neighbour_varies & (word_share >= HIGH_WORD_BOUNDARY_SHARE))
    )


def _is_inflected_english(word: str) -> bool:
    """Tell whether an English word differs from its lemma."""
    return base_form(word, "en") != word


def _is_english_clause(words: list[str]) -> bool:
    """Tell from its words' forms whether a phrase is no noun phrase, as "WHO declared" is not."""
    first = words[0]
    last = words[-1]
    opens_with_participle = first.endswith(("ed", "ing")) and _is_inflected_english(first)
    return (
        (opens_with_participle and len(words) > 2)
        or any(map(_ENGLISH_NUMERAL.fullmatch, (first, last)))
        or last.endswith("'s")
        or (not last.endswith(_ENGLISH_NOUN_ENDINGS) and _is_inflected_english(last))
        or (last.endswith("ly") and _is_inflected_english(last))
        or (len(words) == 2 and first.endswith("ly") and last.endswith("ing"))
        or any(map(_ENGLISH_VERB.fullmatch, words))
    )


def extract_terms(text: TaggedText) -> Spans:
    """Return every occurrence of the text's terms. There are at most as many terms as words."""
    ngrams = _find_recurring_ngrams(text)
    is_term = ngrams["association"].to_numpy() >= MIN_ASSOCIATION
    is_term &= _is_complete(text, ngrams, 1) & _is_complete(text, ngrams, -1)
    ngrams = ngrams[is_term]

    terms = ngrams.drop_duplicates("hash")
    if text.language == "en":
        spans = Spans(terms["start"].to_numpy(), terms["length"].to_numpy())
        is_clause = [_is_english_clause(words) for words in span_words(text.keys, spans)]
        terms = terms[~np.array(is_clause, bool)]
    termhood = terms["count"] * np.log(terms["association"])
    vocabulary_size = len(np.unique(text.keys.ids[text.tags >= FUNCTION]))
    best = terms["hash"][termhood.nlargest(vocabulary_size).index]
    ngrams = ngrams[ngrams["hash"].isin(best)]
    return Spans(ngrams["start"].to_numpy(), ngrams["length"].to_numpy())


def find_occurrences(text: TaggedText, keys: Set[str]) -> Spans:
    """Return every occurrence of these words and phrases, however the text is tokenized."""
    prefixes = {key[:end] for key in keys for end in range(1, len(key) + 1)}
    vocabulary = [lookup_key(word, text.language) for word in text.keys.vocabulary]  # WHO is who
    tokens = replace(text.keys, vocabulary=vocabulary)
    may_start = np.array([word in prefixes for word in vocabulary], bool)
    starts = np.flatnonzero(may_start[text.keys.ids] & (text.tags != SYMBOL))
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
