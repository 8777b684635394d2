"""The corpora and dictionaries that lexicons are fitted and scored on."""

from functools import cache

import isolingua as il

CORPORA = {
    "de": ["wmt-news", "tatoeba", "ted", "paracrawl-sample", "mt-geneval", "mucow"],
    "nl": ["tatoeba", "ted", "paracrawl-sample", "ntrex"],
    "ar": ["tatoeba", "mt-geneval", "tico19", "ntrex"],
    "fr": ["ted", "ntrex"],
    "es": ["ted", "ntrex"],
}
LANGUAGES = tuple(CORPORA)
BOOK_LANGUAGES = ("de", "nl", "ar")


@cache
def corpus_of(language: str) -> il.Corpus:
    return il.load_corpus(CORPORA[language], "en", language)


def dictionary_of(language: str, part: str) -> il.Dictionary:
    return il.load_dictionary("muse", part, "en", language)
