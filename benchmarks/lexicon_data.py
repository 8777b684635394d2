"""The corpora and dictionaries that lexicons are fitted, scored and measured on."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil
from pathlib import Path
from string import ascii_lowercase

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
# By Heaps' law a vocabulary grows as a power of the text's length, usually from 0.4 to 0.6.
HEAPS_EXPONENT = 0.6


@cache
def corpus_of(language: str) -> il.Corpus:
    return il.load_corpus(CORPORA[language], "en", language)


def dictionary_of(language: str, part: str) -> il.Dictionary:
    return il.load_dictionary("muse", part, "en", language)


def vary(lines: Sequence[str], copy: int, exponent: float) -> Iterator[str]:
    """Yield a copy of the lines that end in its number, with the new words of Heaps' law."""
    words = sorted({word for line in lines for word in line.split(" ") if word.isalpha()})
    share = (copy + 1) ** exponent - copy**exponent if copy else 0
    chosen = random.Random(copy).sample(words, round(share * len(words)))
    ending = "".join(ascii_lowercase[int(digit)] for digit in f"{copy:02}")
    new_words = {word: word + ending for word in chosen}
    for line in lines:
        yield " ".join([*(new_words.get(word, word) for word in line.split(" ")), f"{copy}\n"])


def write_distinct_pairs(folder: Path, pairs: int, exponent: float = HEAPS_EXPONENT) -> None:
    """Vary the German corpus into at least so many distinct pairs, in `text.en` and `text.de`."""
    corpus = corpus_of("de")
    copies = ceil(pairs / len(corpus))
    size = ceil(pairs / copies)
    for code, side in (("en", corpus.source), ("de", corpus.target)):
        lines = [side[number * len(side) // size] for number in range(size)]
        with (folder / f"text.{code}").open("w", encoding="utf-8") as file:
            for copy in range(copies):
                file.writelines(vary(lines, copy, exponent))
