"""One language of a corpus, with what a lexicon needs to know of each token."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import regex

from isolingua.lexicon.forms import base_form, is_common_word, join_words, key_of
from isolingua.lexicon.function_words import function_words
from isolingua.lexicon.spans import Spans, codes_of, count_in_text
from isolingua.text.languages import language_of
from isolingua.text.words import UNSPACED, Tokens

# The kinds of token.
SYMBOL = 0
NUMBER = 1
FUNCTION = 2
CONTENT = 3

_LETTER = regex.compile(r"\p{L}")
_DIGIT = regex.compile(r"\p{N}")
_OUTER_SYMBOLS = regex.compile(r"^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$")
_BEFORE_A_CAPITAL = frozenset(".!?:…\"“„«'‘¿¡-–—•*[")
HEADING_SHARE = 0.8  # of a line's content words have a capital
FEWEST_IN_HEADING = 3
BOUND_SHARE = 0.9


def _kind(key: str) -> int:
    if _LETTER.search(key):
        return CONTENT
    return NUMBER if _DIGIT.search(key) else SYMBOL


def _flags(values: Sequence[object]) -> np.ndarray:
    return np.array([bool(value) for value in values], bool)


class Side:
    """The tokens of one language.

    Attributes:
        sentences: The text as it was written.
        forms, keys: Its tokens in their own case, and as keys.
        counts: The occurrences of each key.
        kinds: The kind of each token.
    """

    def __init__(self, sentences: Sequence[str], tokens: Tokens, language: str | None) -> None:
        self.sentences = sentences
        self._bases: dict[str, str] = {}
        language = language or tokens.language
        self.language = language and language_of(language)
        if tokens.tokenizer == "spaces":
            words = [_OUTER_SYMBOLS.sub("", word) or word for word in tokens.vocabulary]
            tokens = replace(tokens, vocabulary=words)
        self.forms = tokens

        keys = [key_of(word, self.language) or "-" for word in tokens.vocabulary]
        self._key_of_form, vocabulary = pd.factorize(np.array(keys, object))
        ids = self._key_of_form.astype(np.int32)[tokens.ids]
        self.keys = replace(tokens, vocabulary=vocabulary.tolist(), ids=ids)
        self.counts = np.bincount(ids, minlength=len(vocabulary))
        self.sentence_of = np.repeat(np.arange(len(tokens), dtype=np.int32), tokens.lengths)

        kinds = np.array([_kind(key) for key in vocabulary], np.int8)
        has_letters = kinds == CONTENT
        is_function = function_words(self.keys, self.counts * has_letters, self.language)
        kinds[has_letters & is_function] = FUNCTION
        self.kinds = kinds[ids]
        self.kinds[self._is_abbreviation()] = CONTENT  # WHO is not who, nor US us

    def __len__(self) -> int:
        return len(self.kinds)

    def _in_lines_of(self, marked: np.ndarray, fewest: int) -> np.ndarray:
        """For each token, whether nearly all the content words of its line are marked."""
        is_content = self.kinds == CONTENT
        lines = len(self.forms)
        words = np.bincount(self.sentence_of[is_content], minlength=lines)
        marks = np.bincount(self.sentence_of[is_content & marked], minlength=lines)
        return ((words >= fewest) & (marks > HEADING_SHARE * words))[self.sentence_of]

    def _is_abbreviation(self) -> np.ndarray:
        in_capitals = [word.isupper() and word[1:].isupper() for word in self.forms.vocabulary]
        marked = _flags(in_capitals)[self.forms.ids]
        return marked & ~self._in_lines_of(marked, 2)

    @cached_property
    def opens_line(self) -> np.ndarray:
        """For each token and for the end of the text, whether a line begins there."""
        opens = np.zeros(len(self) + 1, bool)
        opens[self.forms.offsets] = True
        return opens

    @cached_property
    def unspaced(self) -> np.ndarray:
        """For each token, whether its script is written without spaces."""
        return _flags([UNSPACED.match(key) for key in self.keys.vocabulary])[self.keys.ids]

    @cached_property
    def lone_characters(self) -> np.ndarray:
        """For each token, whether it is one character of such a script, as an affix often is."""
        is_short = _flags([len(key) == 1 for key in self.keys.vocabulary])[self.keys.ids]
        return is_short & self.unspaced & (self.kinds == CONTENT)

    @cached_property
    def bound_to_next(self) -> np.ndarray:
        """For each token, whether it and the next are pieces of a word that ICU does not know.

        One of the two is then a lone character, which hardly occurs without the other.
        """
        is_content = self.unspaced & (self.kinds == CONTENT)
        starts = np.flatnonzero(is_content[:-1] & is_content[1:] & ~self.opens_line[1:-1])
        together = count_in_text(self.keys.ids, Spans(starts, np.full(len(starts), 2, np.int8)))
        bound = np.zeros(len(self), bool)
        for tokens in (starts, starts + 1):
            is_usual = together >= BOUND_SHARE * self.counts[self.keys.ids[tokens]]
            bound[starts] |= self.lone_characters[tokens] & is_usual & (together > 1)
        return bound

    @cached_property
    def has_forced_capital(self) -> np.ndarray:
        """For each token, whether its capital may be due to its place: first, or in a heading."""
        vocabulary = self.forms.vocabulary
        ids = self.forms.ids
        has_capital = _flags([word[0].isupper() for word in vocabulary])[ids]
        plain_rest = _flags([word[1:] == word[1:].lower() for word in vocabulary])[ids]
        is_stop = _flags([word in _BEFORE_A_CAPITAL for word in vocabulary])[ids]
        is_first = self.opens_line[:-1] | np.roll(is_stop, 1)
        in_heading = self._in_lines_of(has_capital, FEWEST_IN_HEADING)
        is_shouted = self._in_lines_of(has_capital & ~plain_rest, 2)
        return has_capital & (is_shouted | (plain_rest & (is_first | in_heading)))

    @cached_property
    def _true_case(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        vocabulary = list(self.forms.vocabulary)
        is_forced = self.has_forced_capital
        free_counts = np.bincount(self.forms.ids[~is_forced], minlength=len(vocabulary))
        is_shouted = _flags([word.isupper() for word in vocabulary])
        order = np.lexsort((~is_shouted, free_counts))
        usual = np.zeros(len(self.counts), np.int32)
        usual[self._key_of_form[order]] = order  # the last one written is the most frequent
        for key_id in np.flatnonzero((free_counts[usual] == 0) & (self.counts > 0)).tolist():
            key = self.keys.vocabulary[key_id]
            if is_common_word(key, self.language):
                usual[key_id] = len(vocabulary)
                vocabulary.append(key)
        return vocabulary, usual, np.where(is_forced, usual[self.keys.ids], self.forms.ids)

    @cached_property
    def written(self) -> Tokens:
        """The tokens, with each word's usual form in place of a forced capital."""
        vocabulary, _, ids = self._true_case
        return replace(self.forms, vocabulary=vocabulary, ids=ids)

    @cached_property
    def usual_forms(self) -> dict[str, str]:
        """Each key's most frequent written form."""
        vocabulary, usual, _ = self._true_case
        forms = [vocabulary[form] for form in usual.tolist()]
        return dict(zip(self.keys.vocabulary, forms, strict=True))

    def codes(self, spans: Spans) -> np.ndarray:
        """A number for each span, the same for the same words."""
        return codes_of(self.keys.ids, spans)

    def bases(self, spans: Spans) -> list[str]:
        """The base form of each span.

        The base forms of a phrase's words need not agree with each other. So a phrase gets the one
        among its inflections here that has the most words in their base form.
        """
        bases = self._bases
        phrases = []
        plainest: dict[tuple[str, ...], tuple[int, str]] = {}
        for words in words_of(self.written, spans):
            for word in words:
                if word not in bases:
                    bases[word] = base_form(word, self.language)
            parts = tuple(bases[word] for word in words)
            phrases.append(parts)
            if len(words) > 1:
                inflected = sum(word != bases[word] for word in words)
                this = (inflected, join_words(words))
                plainest[parts] = min(this, plainest.get(parts, this))
        return [parts[0] if len(parts) == 1 else plainest[parts][1] for parts in phrases]


def words_of(tokens: Tokens, spans: Spans) -> list[list[str]]:
    vocabulary = tokens.vocabulary
    found = [[vocabulary[index]] for index in tokens.ids[spans.start].tolist()]
    for row in np.flatnonzero(spans.length > 1).tolist():
        start = spans.start[row]
        ids = tokens.ids[start : start + spans.length[row]]
        found[row] = [vocabulary[index] for index in ids.tolist()]
    return found


def texts_of(tokens: Tokens, spans: Spans) -> list[str]:
    return [join_words(words) for words in words_of(tokens, spans)]
