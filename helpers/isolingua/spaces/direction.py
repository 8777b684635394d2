"""Refuse a dictionary that runs from the target language to the source."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from isolingua.errors import InputError
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.word_rules import WordRules, keyed_dictionary

# Reversed, the dictionary must cover this many times the words that it covers as given. One is
# added to those, so that a few chance matches do not outweigh none.
REVERSED_COVERAGE_FACTOR = 3


class _Coverage(NamedTuple):
    """How many of a dictionary's words the anchors have, together with a translation."""

    words: int
    spelt_differently: int  # those of them whose translation is not the word itself


def _count_covered(
    pairs: Iterable[tuple[str, str]], source_words: Container[str], target_words: Container[str]
) -> _Coverage:
    """Count the source words that are in a pair of which both vocabularies have their word."""
    covered = set()
    spelt_differently = set()
    for word, translation in pairs:
        if word in source_words and translation in target_words:
            covered.add(word)
            if word != translation:
                spelt_differently.add(word)
    return _Coverage(len(covered), len(spelt_differently))


def _keyed_pairs(
    dictionary: Mapping[str, Iterable[str]], left: WordRules, right: WordRules
) -> list[tuple[str, str]]:
    """List the dictionary's pairs, with each column keyed by its rules."""
    keyed = keyed_dictionary(dictionary, left, right)
    return [(word, translation) for word in keyed for translation in keyed[word]]


def require_direction(dictionary: Mapping[str, Iterable[str]], anchors: Anchors) -> None:
    """Refuse a dictionary that fits the anchors far better when it is reversed.

    Names and loanwords are spelt alike in both languages and fit either way, so they do not decide.
    """
    source = anchors.word_rules("source")
    target = anchors.word_rules("target")
    source_words = set(anchors.words.table["word"].tolist())
    target_words = anchors.target_words

    given = _count_covered(_keyed_pairs(dictionary, source, target), source_words, target_words)
    reversed_pairs = [(right, left) for left, right in _keyed_pairs(dictionary, target, source)]
    reverse = _count_covered(reversed_pairs, source_words, target_words)

    only_reversed_fits = given.words == 0 and reverse.words > 0
    threshold = REVERSED_COVERAGE_FACTOR * (given.spelt_differently + 1)
    if not only_reversed_fits and reverse.spelt_differently < threshold:
        return
    raise InputError(
        "the dictionary runs in the wrong direction, from the target language to the "
        f"source: as given it covers {given.words:,} words of the anchors, and reversed "
        f"{reverse.words:,} (without words spelt alike, {given.spelt_differently:,} and "
        f"{reverse.spelt_differently:,}). Swap its two columns"
    )
