"""Vectors of words and sentences that were not in the parallel text."""

import unicodedata
from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from isolingua.arguments import require_type, type_checked
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.inputs import as_strings, require_at_least, require_device
from isolingua.spaces.plan import among, encoded_text
from isolingua.spaces.selection import greedy_cover
from isolingua.spaces.word_rules import SIDES, WordRules
from isolingua.text.vectors import Vectors


def encoder_of(anchors: Anchors, side: str, device: str = "auto") -> Encoder:
    """The `source` or `target` encoder that made these anchors, marked with their word rules."""
    require_type("encoder_of(): `anchors`", anchors, Anchors)
    require_device(device)
    rules = anchors.word_rules(side)
    settings = anchors.settings
    if "encoder_keys" not in settings:
        raise InputError("static vectors do not depend on a context")
    model = settings[f"{side}_model"]
    encoder = load_encoder(model, settings["layers"], settings["max_length"], device)
    if encoder.key != settings["encoder_keys"][SIDES.index(side)]:
        raise InputError(f"{model} has changed since these anchors were built; build them again")
    encoder = copy(encoder)
    vars(encoder)["word_rules"] = rules
    return encoder


def _word_rules(encoder: Encoder, tokenizer: str | None, language: str | None) -> WordRules:
    """The rules that were asked for, else those of the anchors that the encoder came from."""
    if not hasattr(encoder, "pieces"):
        raise InputError(
            "`encoder` must be the Encoder from load_encoder() or from a mapping's source_encoder "
            f"or target_encoder, not {type(encoder).__name__}"
        )
    default = getattr(encoder, "word_rules", WordRules())
    return WordRules(tokenizer or default.tokenizer, language or default.language)


def _find(word: str, tokens: list[str], rules: WordRules) -> range | None:
    """The positions of the tokens that first make up this word."""
    keys = rules.keys(tokens)
    wanted = rules.split(rules.key(word))
    if not wanted:
        return None
    for start in range(len(keys)):
        if keys[start : start + len(wanted)] == wanted:
            return range(start, start + len(wanted))
    if not rules.language_aware:
        return None
    # A script without spaces may be segmented one way in a sentence, and another in a lone word.
    letters = "".join(wanted)
    for start in range(len(keys)):
        for stop in range(start + 1, min(start + len(letters), len(keys)) + 1):
            if "".join(keys[start:stop]) == letters:
                return range(start, stop)
    return None


def _positions(word: str, sentence: str, rules: WordRules) -> range:
    tokens = rules.split(sentence)
    span = _find(word, tokens, rules)
    if span is not None:
        return span
    message = f"{word!r} is not a word of {sentence[:80]!r}"
    key = rules.key(word)
    for token in tokens:
        if key and key in rules.key(token):
            raise InputError(f"{message}, though it is a part of {token[:80]!r}")
    raise InputError(message)


def _window(encoder: Encoder, word: str, sentence: str, rules: WordRules) -> str:
    """The sentence, less as much of its front as would let truncation reach the word."""
    tokens = rules.split(sentence)
    span = _positions(word, sentence, rules)
    pieces, _ = encoder.pieces(tokens[: span.stop])
    ends = np.cumsum(pieces)
    start = 0
    if ends[-1] > encoder.max_pieces:
        half_a_window_back = int(ends.searchsorted(ends[-1] - encoder.max_pieces // 2)) + 1
        start = min(half_a_window_back, span.start)
    elif rules.language_aware:  # spaces between its words could make it split another way
        return unicodedata.normalize("NFC", sentence)
    return " ".join(tokens[start : span.stop + encoder.max_pieces])


@type_checked
def in_context(
    encoder: Encoder,
    words: Sequence[str],
    sentences: Sequence[str],
    *,
    tokenizer: str | None = None,
    language: str | None = None,
) -> np.ndarray:
    """A row for each word: its vector where it first stands in its sentence, pieces pooled.

    Args:
        encoder: A mapping's `source_encoder` or `target_encoder`, or one from `load_encoder`.
        words: One for each sentence. A phrase gets the mean of its words.
        tokenizer: How to split the sentences. By default as a mapping's anchors were split, and
            for any other encoder `words`.
        language: That of the sentences, for the `icu` tokenizer; by default the anchors'.
    """
    rules = _word_rules(encoder, tokenizer, language)
    words = as_strings("words", words)
    sentences = as_strings("sentences", sentences)
    if not sentences:
        raise InputError("the context holds no sentence")
    if len(words) != len(sentences):
        raise InputError(f"{len(words):,} words need as many sentences, not {len(sentences):,}")

    windows = [
        _window(encoder, word, sentence, rules)
        for word, sentence in zip(words, sentences, strict=True)
    ]
    text = encoded_text(windows, encoder, subwords=True, rules=rules)
    usable_tokens = []
    for number, word in enumerate(words):
        positions = _positions(word, windows[number], rules)
        word_tokens = text.words.offsets[number] + np.array(positions)
        if not text.usable[word_tokens].any():
            raise InputError(f"{encoder.name} has no vector for {word!r}")
        usable_tokens.append(word_tokens[text.usable[word_tokens]])
    text.encode(np.arange(len(windows)))
    all_tokens = np.concatenate(usable_tokens)
    return text.means(all_tokens, text.sentence_of(all_tokens), len(words))


@type_checked
def from_monolingual(
    encoder: Encoder,
    words: Iterable[str],
    sentences: Sequence[str],
    quota: int = 5,
    *,
    tokenizer: str | None = None,
    language: str | None = None,
) -> Vectors:
    """The mean vector of each of these words that occurs in the sentences. It needs no links.

    Args:
        quota: Encode only enough sentences to give each word this many occurrences.
        tokenizer, language: As for `in_context`.
    """
    rules = _word_rules(encoder, tokenizer, language)
    words = as_strings("words", words)
    require_at_least("quota", quota, 0)
    text = encoded_text(as_strings("sentences", sentences), encoder, subwords=True, rules=rules)
    ids = text.words.ids
    wanted = among(text, words)
    tokens = np.flatnonzero(text.usable & wanted[ids])
    chosen = greedy_cover(ids[tokens], text.sentence_of(tokens), text.costs, wanted * quota)
    text.encode(chosen)

    tokens = tokens[np.isin(text.sentence_of(tokens), chosen)]
    word_ids, groups = np.unique(ids[tokens], return_inverse=True)
    found = [text.words.vocabulary[word_id] for word_id in word_ids]
    return Vectors(found, text.means(tokens, groups, len(found)))


@type_checked
def sentence_vectors(
    encoder: Encoder,
    sentences: Sequence[str],
    *,
    tokenizer: str | None = None,
    language: str | None = None,
) -> np.ndarray:
    """A row for each sentence: the mean of its words' vectors, or NaN if it has none.

    Args:
        tokenizer, language: As for `in_context`.
    """
    rules = _word_rules(encoder, tokenizer, language)
    text = encoded_text(as_strings("sentences", sentences), encoder, subwords=True, rules=rules)
    tokens = np.flatnonzero(text.usable)
    with_words, groups = np.unique(text.sentence_of(tokens), return_inverse=True)
    text.encode(with_words)
    vectors = np.full((len(sentences), encoder.width), np.nan, np.float32)
    vectors[with_words] = text.means(tokens, groups, len(with_words))
    return vectors
