"""Refuse a corpus whose stop words show that it is not in the languages that it is said to be."""

from collections.abc import Iterable, Sequence

import numpy as np
from stop_words import safe_get_stop_words

from isolingua.errors import InputError
from isolingua.text.findings import Finding
from isolingua.text.language_checks import SampledWords
from isolingua.text.languages import language_name, language_of

# A language's stop words are surely on the wrong side if their weight there is so much, and so
# many times their weight on its own side.
MIN_WEIGHT = 8.0
MIN_RATIO = 1.5
# Where only one language's stop words show, chance matches in the other must be outweighed.
MIN_WEIGHT_ALONE = 25.0
MIN_RATIO_ALONE = 2.5
# Languages whose lists share more, such as Indonesian and Malay, may rightly look like one.
MAX_SHARED_STOP_WORDS = 0.2


def _codes(labels: Sequence[str | None]) -> list[str]:
    return [language_of(label) or "" for label in labels]


def _stop_words(code: str) -> set[str]:
    """Return a language's stop words, if it has a list. Single Latin letters tell no language."""
    words = safe_get_stop_words("nb" if code == "no" else code) if code else []
    return {word for word in words if len(word) > 1 or not word.isascii()}


def refuse_swapped_labels(sample: SampledWords, labels: Sequence[str | None]) -> None:
    """Raise an `InputError` if each language's stop words are on the other language's side."""
    codes = _codes(labels)
    if codes[0] == codes[1]:
        return
    # A word weighs less than its count, or one that both languages have could decide.
    weights = np.sqrt([sample.counts(sample.in_source), sample.counts(~sample.in_source)])
    witnesses = {}  # for each side's language, the weights of its stop words in both sides
    for side, stop_words in enumerate(map(_stop_words, codes)):
        listed = weights * [word in stop_words for word in sample.vocabulary]
        if listed.sum(axis=1).max() >= MIN_WEIGHT:
            witnesses[side] = (listed[side], listed[1 - side])
    if not witnesses:
        return
    min_weight = MIN_WEIGHT if len(witnesses) == 2 else MIN_WEIGHT_ALONE
    min_ratio = MIN_RATIO if len(witnesses) == 2 else MIN_RATIO_ALONE
    reasons = []
    for side, (own, other) in witnesses.items():
        if other.sum() < max(min_weight, min_ratio * own.sum()):
            return
        example = sample.vocabulary[(other - own).argmax()]
        name = language_name(codes[side])
        reasons.append(f"{name} words such as {example!r} are in the {('target', 'source')[side]}")
    raise InputError(
        f"the languages are given as {labels[0]} and {labels[1]}, but the text has them the other "
        f"way round: {', and '.join(reasons)}. Swap the two languages, or the two files or columns"
    )


def refuse_one_language(findings: Iterable[Finding], labels: Sequence[str | None]) -> None:
    """Raise an `InputError` if the sides are in one language, and are said to be in two unlike."""
    first, second = map(_stop_words, _codes(labels))
    if len(first & second) >= MAX_SHARED_STOP_WORDS * min(len(first), len(second)):
        return
    for finding in findings:
        if finding.kind == "same language" and float(finding.evidence["share"]) > 0.5:
            raise InputError(
                f"the languages are given as {labels[0]} and {labels[1]}, but {finding.message}"
            )
