"""Parallel text from which the test words have been taken out."""

from collections.abc import Iterable

import numpy as np

from isolingua.chapters.pair import LanguagePair
from isolingua.errors import InputError
from isolingua.spaces.plan import first_half
from isolingua.spaces.word_rules import LANGUAGE_AWARE, WordRules, keyed_dictionary


class UnseenWords:
    """Removes the test words from the half of a pair's text that gives `disjoint` its sources.

    Attributes:
        deleted: The source sentences of that half that hold a test word.
        rest: The pair with only the other sentence pairs of that half, aligned anew.
    """

    def __init__(self, pair: LanguagePair) -> None:
        # Words are found as the new alignment will split them, not as a `links_file` does.
        languages = pair.codes if pair.tokenizer == LANGUAGE_AWARE else (None, None)
        source_rules = WordRules(pair.tokenizer, languages[0])
        target_rules = WordRules(pair.tokenizer, languages[1])
        self._test = keyed_dictionary(pair.test, source_rules, target_rules)

        tokens = source_rules.tokenize(pair.corpus.source)
        is_test_word = np.isin(source_rules.keys(tokens.vocabulary), list(self._test))
        sentence_of_token = np.repeat(np.arange(len(tokens)), tokens.lengths)
        has_test_word = np.zeros(len(tokens), dtype=bool)
        has_test_word[sentence_of_token[is_test_word[tokens.ids]]] = True

        sentences = np.array(pair.corpus.source, dtype=object)
        in_half = first_half(pair.corpus)
        if not (in_half & ~has_test_word).any():
            raise InputError("every sentence of the first half holds a test word; test fewer words")
        self.deleted: list[str] = sentences[in_half & has_test_word].tolist()
        half = pair.without(sentences[~in_half], "in the second half")
        self.rest = half.without(self.deleted, "holds a test word")

    def hits(self, words: Iterable[str], answers: Iterable[str]) -> list[bool]:
        """Return whether the test dictionary lists each answer for its word."""
        cases = zip(words, answers, strict=True)
        return [answer in self._test.get(word, ()) for word, answer in cases]
