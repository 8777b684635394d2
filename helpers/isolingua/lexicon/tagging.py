"""Tag and truecase the tokens of one language of a corpus."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import regex

from isolingua.lexicon.function_words import function_word_mask
from isolingua.lexicon.headwords import (
    base_form,
    is_lower_case_word,
    join_words,
    lookup_key,
    simplemma_code,
)
from isolingua.lexicon.spans import (
    Spans,
    count_ids,
    count_ngrams,
    expand_ranges,
    hash_spans,
    ngram_spans,
    positions_of,
    slices,
    span_words,
)
from isolingua.text.languages import language_of
from isolingua.text.words import UNSPACED, Tokens

# The tags of tokens.
SYMBOL = 0
NUMBER = 1
FUNCTION = 2
CONTENT = 3

# A line is in title case or in capitals if more than this share of its content words are. It needs
# a few of them, so that a lone name or acronym is not taken for a heading.
HEADING_SHARE = 0.8
MIN_TITLE_CASE_WORDS = 3
MIN_UPPER_CASE_WORDS = 2
# A character is part of a longer word if this share of its occurrences have the same neighbour.
BOUND_SHARE = 0.9
# A longer word in capitals, such as WARNING, is only stressed.
MAX_ACRONYM_LENGTH = 5

_LETTER = regex.compile(r"\p{L}")
_DIGIT = regex.compile(r"\p{N}")
_OUTER_SYMBOLS = regex.compile(r"^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$")
# The marks after which any word may be capitalized.
_SENTENCE_OPENERS = frozenset(".!?:…\"“„«'‘¿¡-–—•*[")


def _tag_by_characters(key: str) -> int:
    """Tag a key as a content word, a number or a symbol."""
    if _LETTER.search(key):
        return CONTENT
    return NUMBER if _DIGIT.search(key) else SYMBOL


def _as_mask(values: Sequence[object]) -> np.ndarray:
    """Return the values' truth as a Boolean array."""
    return np.array([bool(value) for value in values], bool)


class TaggedText:
    """One language of a corpus. Its masks have a value for each token of the whole text.

    Attributes:
        sentences: The text as it was written.
        language: The language's code, if it is known.
        surface: The tokens in their own case.
        keys: The tokens as lookup keys. An acronym that is spelled like a word keeps its capitals.
        counts: The occurrences of each key.
        tags: `CONTENT`, `FUNCTION`, `NUMBER` or `SYMBOL` for each token.
    """

    def __init__(self, sentences: Sequence[str], tokens: Tokens, language: str | None) -> None:
        self.sentences = sentences
        self._base_forms: dict[str, str] = {}
        language = language or tokens.language
        self.language = language and language_of(language)
        if tokens.tokenizer == "spaces":
            words = [_OUTER_SYMBOLS.sub("", word) or word for word in tokens.vocabulary]
            tokens = replace(tokens, vocabulary=words)
        self.surface = tokens

        keys = [lookup_key(word, self.language) or "-" for word in tokens.vocabulary]
        self._key_of_surface, vocabulary = pd.factorize(np.array(keys, object))
        ids = self._key_of_surface.astype(np.int32)[tokens.ids]
        self.keys = replace(tokens, vocabulary=vocabulary.tolist(), ids=ids)
        self.counts = count_ids(ids, len(vocabulary))

        tags = np.array([_tag_by_characters(key) for key in vocabulary], np.int8)
        has_letters = tags == CONTENT
        word_counts = self.counts * has_letters
        is_function = function_word_mask(self.keys.vocabulary, word_counts, self.language)
        tags[has_letters & is_function] = FUNCTION
        self.tags = tags[ids]
        is_acronym = self._acronym_mask()
        self.tags[is_acronym] = CONTENT
        self._separate_acronyms(is_acronym)

    def __len__(self) -> int:
        return len(self.tags)

    def lines_of(self, tokens: np.ndarray) -> np.ndarray:
        """Return the line of each of these tokens."""
        return self.keys.offsets.searchsorted(tokens, "right") - 1

    def _count_by_line(self, marked: np.ndarray) -> np.ndarray:
        """Count the marked tokens of each line."""
        positions = positions_of(marked)
        return np.diff(positions.searchsorted(self.keys.offsets.astype(positions.dtype)))

    def _heading_mask(self, marked: np.ndarray, min_words: int) -> np.ndarray:
        """Mark every token of the lines in which nearly all content words are marked."""
        is_content = self.tags == CONTENT
        words = self._count_by_line(is_content)
        marks = self._count_by_line(is_content & marked)
        is_heading = (words >= min_words) & (marks > HEADING_SHARE * words)
        return np.repeat(is_heading, self.keys.lengths)

    def _acronym_mask(self) -> np.ndarray:
        """Mark the upper-case tokens, except in lines that are all in upper case."""
        in_capitals = [word.isupper() and word[1:].isupper() for word in self.surface.vocabulary]
        is_upper = _as_mask(in_capitals)[self.surface.ids]
        return is_upper & ~self._heading_mask(is_upper, MIN_UPPER_CASE_WORDS)

    def _separate_acronyms(self, is_acronym: np.ndarray) -> None:
        """Give an acronym a key of its own where the text also has that word: WHO is not who.

        A form that occurs only beside other capitals, as in DO NOT OPEN, is a stressed word.
        """
        forms = self.surface.vocabulary
        keys = self.keys.vocabulary
        has_lemmatizer = simplemma_code(self.language) is not None
        is_word = [not form.isupper() if has_lemmatizer else form.islower() for form in forms]
        has_word = np.bincount(self._key_of_surface[_as_mask(is_word)], minlength=len(keys)) > 0
        in_run = is_acronym[:-1] & is_acronym[1:] & ~self.starts_line[1:-1]
        stands_alone = is_acronym & ~np.append(in_run, False) & ~np.append(False, in_run)
        for form_id in np.unique(self.surface.ids[stands_alone]).tolist():
            key_id = self._key_of_surface[form_id]
            if not has_word[key_id] or len(forms[form_id]) > MAX_ACRONYM_LENGTH:
                continue
            if not has_lemmatizer or is_lower_case_word(keys[key_id], self.language):
                self._key_of_surface[form_id] = len(keys)
                keys.append(forms[form_id])
        self.keys.ids[is_acronym] = self._key_of_surface[self.surface.ids[is_acronym]]
        self.counts = count_ids(self.keys.ids, len(keys))

    @cached_property
    def starts_line(self) -> np.ndarray:
        """Mark the first token of each line. One more value marks the end of the text."""
        starts = np.zeros(len(self) + 1, bool)
        starts[self.surface.offsets] = True
        return starts

    @cached_property
    def is_unspaced(self) -> np.ndarray:
        """Mark the tokens of scripts that are written without spaces, such as Chinese."""
        return _as_mask([UNSPACED.match(key) for key in self.keys.vocabulary])[self.keys.ids]

    @cached_property
    def is_single_character(self) -> np.ndarray:
        """Mark the one-character content words of unspaced scripts, which are often affixes."""
        is_short = _as_mask([len(key) == 1 for key in self.keys.vocabulary])[self.keys.ids]
        return is_short & self.is_unspaced & (self.tags == CONTENT)

    @cached_property
    def is_bound_to_next(self) -> np.ndarray:
        """Mark each token that forms, with the next, a word that ICU's dictionary lacks.

        One of the two is then a single character that hardly occurs without the other.
        """
        is_content = self.is_unspaced & (self.tags == CONTENT)
        has_character = self.is_single_character[:-1] | self.is_single_character[1:]
        is_bigram = is_content[:-1] & is_content[1:] & ~self.starts_line[1:-1]
        starts = positions_of(is_bigram & has_character)
        bigram_counts = count_ngrams(self.keys, ngram_spans(starts, 2))
        is_bound = np.zeros(len(self), bool)
        for tokens in (starts, starts + 1):
            is_usual = bigram_counts >= BOUND_SHARE * self.counts[self.keys.ids[tokens]]
            is_bound[starts] |= self.is_single_character[tokens] & is_usual & (bigram_counts > 1)
        return is_bound

    @cached_property
    def has_positional_capital(self) -> np.ndarray:
        """Mark the tokens that may be capitalized only as a first word or in a heading."""
        vocabulary = self.surface.vocabulary
        ids = self.surface.ids
        has_capital = _as_mask([word[0].isupper() for word in vocabulary])[ids]
        rest_is_lower = _as_mask([word[1:] == word[1:].lower() for word in vocabulary])[ids]
        is_opener = _as_mask([word in _SENTENCE_OPENERS for word in vocabulary])[ids]
        is_first = self.starts_line[:-1] | np.roll(is_opener, 1)
        in_title = self._heading_mask(has_capital, MIN_TITLE_CASE_WORDS)
        in_capitals = self._heading_mask(has_capital & ~rest_is_lower, MIN_UPPER_CASE_WORDS)
        return has_capital & (in_capitals | (rest_is_lower & (is_first | in_title)))

    @cached_property
    def _truecasing(self) -> tuple[list[str], np.ndarray]:
        """Return a vocabulary of written forms, and the index in it of each key's usual form.

        That is the form most often seen where position forces no capital. A word never seen there
        is put in lower case if simplemma lists it so.
        """
        vocabulary = list(self.surface.vocabulary)
        reliable_ids = self.surface.ids[~self.has_positional_capital]
        counts = count_ids(reliable_ids, len(vocabulary))
        is_upper = _as_mask([word.isupper() for word in vocabulary])
        order = np.lexsort((~is_upper, counts))
        usual = np.zeros(len(self.counts), np.int32)
        usual[self._key_of_surface[order]] = order  # the last one assigned is the most frequent
        for key_id in np.flatnonzero((counts[usual] == 0) & (self.counts > 0)).tolist():
            key = self.keys.vocabulary[key_id]
            if is_lower_case_word(key, self.language):
                usual[key_id] = len(vocabulary)
                vocabulary.append(key)
        return vocabulary, usual

    @cached_property
    def is_lower_case_form(self) -> np.ndarray:
        """Mark the lower-case words of the vocabulary that `truecase` uses."""
        return _as_mask([word.islower() for word in self._truecasing[0]])

    def truecase(self, spans: Spans) -> tuple[Tokens, Spans]:
        """Copy the spans' tokens, with each word's usual form in place of a positional capital.

        Returns:
            The copied tokens, and each span's place among them.
        """
        vocabulary, usual = self._truecasing
        parts = []
        for block in slices(len(spans.start)):
            tokens = expand_ranges(*spans.select(block))
            is_positional = self.has_positional_capital[tokens]
            usual_ids = usual[self.keys.ids[tokens]]
            parts.append(np.where(is_positional, usual_ids, self.surface.ids[tokens]))
        offsets = np.append(0, spans.length.cumsum())
        return Tokens(vocabulary, np.concatenate(parts), offsets), Spans(offsets[:-1], spans.length)

    @cached_property
    def usual_forms(self) -> dict[str, str]:
        """Map each key to its most frequent written form."""
        vocabulary, usual = self._truecasing
        forms = [vocabulary[index] for index in usual.tolist()]
        return dict(zip(self.keys.vocabulary, forms, strict=True))

    @cached_property
    def sentence_ids(self) -> np.ndarray:
        """Return a number for each line, which copies of a sentence share."""
        return np.fromiter(map(hash, self.sentences), np.int64, len(self.sentences))

    def hashes(self, spans: Spans) -> np.ndarray:
        """Hash each span's keys, so that the same phrase has the same number in any case."""
        return hash_spans(self.keys.ids, spans)

    def lemmatize(self, word: str) -> str:
        """Return a word's base form, which is computed only once."""
        if word not in self._base_forms:
            self._base_forms[word] = base_form(word, self.language)
        return self._base_forms[word]

    def base_forms(self, spans: Spans) -> list[str]:
        """Lemmatize each span.

        Lemmatizing a phrase word by word would break its agreement. So a phrase gets the least
        inflected of its variants among these spans.
        """
        phrases = []
        least_inflected: dict[str, tuple[int, str]] = {}
        for words in span_words(*self.truecase(spans)):
            bases = list(map(self.lemmatize, words))
            lemmas = "\n".join(bases)
            phrases.append(lemmas)
            if len(words) > 1:
                inflections = sum(map(operator.ne, words, bases))
                variant = (inflections, join_words(words))
                least_inflected[lemmas] = min(variant, least_inflected.get(lemmas, variant))
        return [least_inflected.get(lemmas, (0, lemmas))[1] for lemmas in phrases]
