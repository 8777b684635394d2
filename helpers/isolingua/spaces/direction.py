"""Notice a dictionary that runs from the target language to the source."""

from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from isolingua.spaces.anchors import Anchors
from isolingua.spaces.word_rules import WordRules, keyed_dictionary

# The other direction must cover this many times the words, and one more so that none is not enough.
FAR_MORE = 3


class Coverage(NamedTuple):
    """The dictionary's words that the source has, with a translation that the target has."""

    words: int
    unlike: int  # those of them with such a translation that is not the word itself


def coverage(
    pairs: Iterable[tuple[str, str]], source_words: Container[str], target_words: Container[str]
) -> Coverage:
    covered = set()
    unlike = set()
    for word, translation in pairs:
        if word in source_words and translation in target_words:
            covered.add(word)
            if word != translation:
                unlike.add(word)
    return Coverage(len(covered), len(unlike))


def _pairs(
    dictionary: Mapping[str, Iterable[str]], left: WordRules, right: WordRules
) -> list[tuple[str, str]]:
    keyed = keyed_dictionary(dictionary, left, right)
    return [(word, translation) for word in keyed for translation in keyed[word]]


def wrong_direction(dictionary: Mapping[str, Iterable[str]], anchors: Anchors) -> str | None:
    """The evidence that the dictionary is the wrong way round for these anchors, if there is any.

    Names and loanwords are spelt alike in both languages and fit either way, so they do not decide.
    """
    source = anchors.word_rules("source")
    target = anchors.word_rules("target")
    source_words = set(anchors.words.table["word"].tolist())
    target_words = anchors.target_words

    given = coverage(_pairs(dictionary, source, target), source_words, target_words)
    turned_pairs = [(right, left) for left, right in _pairs(dictionary, target, source)]
    turned = coverage(turned_pairs, source_words, target_words)

    only_turned_fits = given.words == 0 and turned.words > 0
    if not only_turned_fits and turned.unlike < FAR_MORE * (given.unlike + 1):
        return None
    return (
        "the dictionary seems to run in the wrong direction, from the target language to the "
        f"source: as given it covers {given.words:,} words of the anchors, and reversed "
        f"{turned.words:,} (without words spelt alike, {given.unlike:,} and {turned.unlike:,}). "
        "Swap its two columns"
    )
