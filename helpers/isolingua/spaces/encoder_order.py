"""Refuse two encoders that were given in the wrong order.

An encoder for another language rarely meets an unknown word, since it can spell most of them from
letters. What gives it away is the number of pieces that it takes to do so.
"""

from collections.abc import Sequence

import numpy as np

from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError
from isolingua.spaces.word_rules import WordRules
from isolingua.text.corpus import Corpus
from isolingua.text.words import without_optional_marks

# The check runs on every call, even with a warm cache, so it reads only a sample.
SAMPLE_SENTENCES = 300
SAMPLE_CHARACTERS = 500  # of each sentence
FEWEST_WORDS = 30  # distinct ones; fewer say too little about a language

# A side's gain is its pieces as given over its pieces when swapped. A row is the least gain of
# either side and the least product of the two: both sides gain clearly, or one gains very much at
# next to no cost to the other. Two multilingual encoders meet neither, though one may be the better
# at some language.
SWAP_THRESHOLDS = ((1.05, 1.25), (0.95, 1.65))
_LEAST_GAIN = min(each for each, _ in SWAP_THRESHOLDS)


def count_sample_words(sentences: Sequence[str], rules: WordRules) -> dict[str, int]:
    """Count the words that have letters, in sentences taken evenly from the text."""
    step = max(len(sentences) // SAMPLE_SENTENCES, 1)
    sample = [sentence[:SAMPLE_CHARACTERS] for sentence in list(sentences)[::step]]
    tokens = rules.tokenize(sample)
    counts = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
    return {
        word: int(count)
        for word, count in zip(tokens.vocabulary, counts, strict=True)
        if any(character.isalpha() for character in word)
    }


def pieces_per_word(encoder: Encoder, counts: dict[str, int]) -> float:
    """Return the mean subword pieces of a word. An unknown word counts one for each byte."""
    words = [without_optional_marks(word) for word in counts]
    pieces, known = encoder.pieces(words)
    byte_counts = [len(word.encode(errors="replace")) for word in words]
    costs = np.where(known, pieces, byte_counts)
    return float(np.average(costs, weights=list(counts.values())))


def seems_swapped(given: Sequence[float], swapped: Sequence[float]) -> bool:
    """Judge from each side's pieces per word, as given and with the encoders swapped."""
    gains = np.divide(given, swapped)
    return any(gains.min() >= each and gains.prod() >= both for each, both in SWAP_THRESHOLDS)


def require_order(corpus: Corpus, encoders: Sequence[Encoder], rules: Sequence[WordRules]) -> None:
    """Refuse encoders whose tokenizers each suit the other side better. It loads no weights."""
    source_encoder, target_encoder = encoders
    if source_encoder.key == target_encoder.key:
        return
    given = []
    swapped = []
    sides = [
        (corpus.source, rules[0], source_encoder, target_encoder),
        (corpus.target, rules[1], target_encoder, source_encoder),
    ]
    for sentences, side_rules, encoder, other_encoder in sides:
        words = count_sample_words(sentences, side_rules)
        if len(words) < FEWEST_WORDS:
            return
        given.append(pieces_per_word(encoder, words))
        swapped.append(pieces_per_word(other_encoder, words))
        if given[-1] / swapped[-1] < _LEAST_GAIN:  # the usual case, which one side settles
            return
    if seems_swapped(given, swapped):
        raise InputError(
            "the two encoders seem to be swapped: as given, the source and the target text take "
            f"{given[0]:.1f} and {given[1]:.1f} pieces a word, against {swapped[0]:.1f} and "
            f"{swapped[1]:.1f} with source_model={target_encoder.spec.model!r} and "
            f"target_model={source_encoder.spec.model!r}. Swap the models, or the two sides of "
            "the corpus; if this order is meant, set allow_swapped=True"
        )
