"""Vectors of words and sentences that were not in the parallel text."""

from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from isolingua.arguments import as_strings, require_at_least, type_checked
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError
from isolingua.spaces.anchor_encoders import encoder_of
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.plan import encoded_text, vocabulary_mask
from isolingua.spaces.selection import greedy_cover
from isolingua.spaces.word_rules import WordRules
from isolingua.text.vectors import Vectors
from isolingua.text.words import TokenizedSentence


def load_anchor_encoder(anchors: Anchors, side: str) -> Encoder:
    """Load the `source` or `target` encoder of these anchors, set to split words as they did."""
    anchors.require_untransformed("a context or an encoder")
    rules = anchors.word_rules(side)
    encoder = copy(encoder_of(anchors.settings, side))
    encoder.word_tokenizer = rules.tokenizer
    encoder.language = rules.language
    return encoder


def _word_rules(encoder: Encoder, tokenizer: str | None, language: str | None) -> WordRules:
    """Return the rules that were asked for, or else the encoder's own."""
    if not hasattr(encoder, "pieces"):
        raise InputError(
            "`encoder` must be the Encoder from load_encoder() or from a mapping's source_encoder "
            f"or target_encoder, not {type(encoder).__name__}"
        )
    return WordRules(tokenizer or encoder.word_tokenizer, language or encoder.language)


def _find_word(word: str, tokens: list[str], rules: WordRules) -> range | None:
    """Return the positions of the tokens of the word's first occurrence, or None."""
    keys = rules.keys(tokens)
    key = rules.key(word)
    wanted = rules.split(key)
    if not wanted:
        return None
    for start in range(len(keys)):
        if keys[start : start + len(wanted)] == wanted:
            return range(start, start + len(wanted))
    if rules.language_aware:
        # A script without spaces may be segmented one way in a sentence, and another in a word.
        letters = "".join(wanted)
        for start in range(len(keys)):
            for stop in range(start + 1, min(start + len(letters), len(keys)) + 1):
                if "".join(keys[start:stop]) == letters:
                    return range(start, stop)
    if key in keys:  # a sentence that was given as tokens may have one that the tokenizer splits
        return range(keys.index(key), keys.index(key) + 1)
    return None


def _locate_word(word: str, sentence: str, rules: WordRules) -> range:
    """Return the word's positions in the sentence, or refuse a word that is not there."""
    tokens = rules.split(sentence)
    span = _find_word(word, tokens, rules)
    if span is not None:
        return span
    message = f"{word!r} is not a word of {sentence[:80]!r}"
    key = rules.key(word)
    for token in tokens:
        if key and key in rules.key(token):
            raise InputError(f"{message}, though it is a part of {token[:80]!r}")
    raise InputError(message)


def _cut_to_window(encoder: Encoder, word: str, sentence: str, rules: WordRules) -> str:
    """Drop the start of a long sentence, so that truncation does not cut off the word."""
    tokens = rules.split(sentence)
    span = _locate_word(word, sentence, rules)
    pieces, _ = encoder.pieces(tokens[: span.stop])
    ends = np.cumsum(pieces)
    start = 0
    if ends[-1] > encoder.max_pieces:
        half_a_window_back = int(ends.searchsorted(ends[-1] - encoder.max_pieces // 2)) + 1
        start = min(half_a_window_back, span.start)
    return TokenizedSentence(tokens[start : span.stop + encoder.max_pieces])


@type_checked
def in_context(
    encoder: Encoder,
    words: Sequence[str],
    sentences: Sequence[str],
    *,
    tokenizer: str | None = None,
    language: str | None = None,
) -> np.ndarray:
    """Encode each word in its sentence.

    Args:
        encoder: A mapping's `source_encoder` or `target_encoder`, or one from `load_encoder`.
        words: One word for each sentence. A phrase gets the mean of its words.
        sentences: The sentence that holds each word.
        tokenizer: How to split the sentences. By default as a mapping's anchors were split, and
            for any other encoder `words`.
        language: That of the sentences, for the `icu` tokenizer; by default the anchors'.

    Returns:
        A row for each word: the vector of its first occurrence, with its subword pieces pooled.

    Example:
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> encoder = il.load_encoder(model)
        >>> sentences = ["The bank lends money.", "The bank paid interest.", "A muddy river bank."]
        >>> money, interest, river = il.in_context(encoder, ["bank"] * 3, sentences)
        >>> bool(money @ interest > money @ river)
        True
    """
    rules = _word_rules(encoder, tokenizer, language)
    words = as_strings("words", words)
    sentences = as_strings("sentences", sentences)
    if not sentences:
        raise InputError("the context holds no sentence")
    if len(words) != len(sentences):
        raise InputError(f"{len(words):,} words need as many sentences, not {len(sentences):,}")

    windows = [
        _cut_to_window(encoder, word, sentence, rules)
        for word, sentence in zip(words, sentences, strict=True)
    ]
    text = encoded_text(windows, encoder, subwords=True, rules=rules)
    usable_tokens = []
    for number, word in enumerate(words):
        positions = _locate_word(word, windows[number], rules)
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
    """Average words' contextual vectors over text in one language. It needs no links.

    Args:
        encoder: As for `in_context`.
        words: The words that need a vector.
        sentences: The text in which to find them.
        quota: Encode only enough sentences to give each word this many occurrences.
        tokenizer, language: As for `in_context`.

    Returns:
        The mean vector of each of the words that occurs in the text.

    Example:
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> encoder = il.load_encoder(model)
        >>> il.from_monolingual(encoder, ["River", "house"], ["The river is wide."]).words
        ['river']
    """
    rules = _word_rules(encoder, tokenizer, language)
    words = as_strings("words", words)
    require_at_least("quota", quota, 0)
    text = encoded_text(as_strings("sentences", sentences), encoder, subwords=True, rules=rules)
    ids = text.words.ids
    wanted = vocabulary_mask(text, words)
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
    """Encode each sentence as the mean of its words' vectors.

    Args:
        encoder: As for `in_context`.
        sentences: The sentences to encode.
        tokenizer, language: As for `in_context`.

    Returns:
        A row for each sentence, which is NaN if the sentence has no word with a vector.

    Example:
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> encoder = il.load_encoder(model)
        >>> il.sentence_vectors(encoder, ["The river is wide.", "Der Fluss ist breit."]).shape
        (2, 384)
    """
    rules = _word_rules(encoder, tokenizer, language)
    text = encoded_text(as_strings("sentences", sentences), encoder, subwords=True, rules=rules)
    tokens = np.flatnonzero(text.usable)
    with_words, groups = np.unique(text.sentence_of(tokens), return_inverse=True)
    text.encode(with_words)
    vectors = np.full((len(sentences), encoder.width), np.nan, np.float32)
    vectors[with_words] = text.means(tokens, groups, len(with_words))
    return vectors


@type_checked
def word_vectors(encoder: Encoder, sentences: Iterable[Sequence[str]]) -> np.ndarray:
    """Give every word of tokenized sentences its vector in context, through the cache.

    Args:
        encoder: As for `in_context`.
        sentences: A list of words for each sentence.

    Returns:
        A unit vector for each word, in the order of the text; a split word's is the mean of its
        pieces. A word that has no pieces, or lies past the encoder's `max_length`, gets zeros.

    Example:
        >>> model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        >>> il.word_vectors(il.load_encoder(model), [["Good", "day", "!"], ["Hallo"]]).shape
        (4, 384)
    """
    rules = _word_rules(encoder, "spaces", None)
    texts = [TokenizedSentence(as_strings("each sentence", words)) for words in sentences]
    text = encoded_text(texts, encoder, subwords=True, rules=rules)
    tokens = np.flatnonzero(text.has_pieces)
    text.encode(np.unique(text.sentence_of(tokens)))
    vectors = np.zeros((len(text.has_pieces), encoder.width), np.float32)
    vectors[tokens] = text.vectors(tokens)
    return vectors
