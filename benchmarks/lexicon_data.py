"""The corpora and dictionaries that lexicons are fitted and scored on."""

from functools import cache

import isolingua as il
from isolingua.chapters import LanguagePair
from isolingua.chapters.profiles import resolve

BOOK_LANGUAGES = ("de", "nl", "ar")
LANGUAGES = (*BOOK_LANGUAGES, "fr", "es")


@cache
def corpus_of(language: str) -> il.Corpus:
    """The `book` profile's text; for French and Spanish, TED and NTREX."""
    if language not in BOOK_LANGUAGES:
        return il.load_corpus(["ted", "ntrex"], "en", language)
    return LanguagePair(resolve({"profile": "book", "target_language": language})).corpus


def dictionary_of(language: str, part: str) -> il.Dictionary:
    return il.load_dictionary("muse", part, "en", language)
