"""The stop words of the source language, which are never split into senses."""

from collections.abc import Sequence

from stop_words import LANGUAGE_MAPPING, get_stop_words

from isolingua.errors import InputError
from isolingua.spaces.encoder_order import count_sample_words
from isolingua.spaces.word_rules import WordRules
from isolingua.text.languages import language_of, matching_label

# A list that covers less of the running words may be another language's, so none is used.
LEAST_COVERAGE = 0.25


def _listed_language(label: str) -> str | None:
    """Return the code under which a language has a stop list, whatever its region or script."""
    return matching_label(language_of(label) or label, LANGUAGE_MAPPING, "the stop lists")


def stop_list(choice: str | Sequence[str] | None, rules: WordRules | None = None) -> set[str]:
    """Return the keys of the stop words, given as a list or as a language."""
    if isinstance(choice, str):
        language = _listed_language(choice)
        if language is None:
            raise InputError(
                f"there is no stop list for {choice!r}; give stop_words as a list, which may be "
                "empty"
            )
        choice = get_stop_words(language)
    return set((rules or WordRules()).keys(choice or ()))


def default_stop_words(
    sentences: Sequence[str], language: str | None, rules: WordRules
) -> str | list[str]:
    """Choose the language's list; for text of no stated language, the list that covers it best."""
    if language is not None:
        return _listed_language(language) or []
    counts = count_sample_words(sentences, rules)
    keyed_counts = list(zip(rules.keys(counts), counts.values(), strict=True))
    covered = {}
    for code in LANGUAGE_MAPPING:
        listed = set(get_stop_words(code))
        covered[code] = sum(count for key, count in keyed_counts if key in listed)
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > LEAST_COVERAGE * sum(counts.values()) else []
