"""Vectors of words and sentences that were not in the parallel text."""

from collections.abc import Iterable, Sequence

import numpy as np

from isolingua.encoding.encoded_text import EncodedText
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.interface import Encoder
from isolingua.errors import InputError
from isolingua.spaces.anchors import Anchors
from isolingua.spaces.selection import greedy_cover
from isolingua.text.vectors import Vectors
from isolingua.text.words import split_words, word_key


def encoder_of(anchors: Anchors, side: str, device: str = "auto") -> Encoder:
    """The `source` or `target` encoder that made these anchors."""
    settings = anchors.settings
    if "encoder_keys" not in settings:
        raise InputError("static vectors do not depend on a context")
    model = settings[f"{side}_model"]
    encoder = load_encoder(model, settings["layers"], settings["max_length"], device)
    if encoder.key != settings["encoder_keys"][side == "target"]:
        raise InputError(f"{model} has changed since these anchors were built; build them again")
    return encoder


def in_context(encoder: Encoder, words: Sequence[str], sentences: Sequence[str]) -> np.ndarray:
    """The vector of each word where it first stands in its sentence, with its pieces pooled."""
    if not len(sentences):
        raise InputError("the context holds no sentence")
    windows, spans = [], []
    for word, sentence in zip(words, sentences, strict=True):
        tokens, wanted = split_words(sentence), split_words(word_key(word))
        keys, size = [word_key(token) for token in tokens], len(wanted)
        start = next((i for i in range(len(keys)) if size and keys[i : i + size] == wanted), None)
        if start is None:
            raise InputError(f"{word!r} is not a word of {sentence[:80]!r}")
        # Drop words from the front until truncation cannot reach the one that we want.
        ends, first = np.cumsum(encoder.pieces(tokens[: start + size])[0]), 0
        if ends[-1] > encoder.room:
            first = min(int(ends.searchsorted(ends[-1] - encoder.room // 2)) + 1, start)
        windows.append(" ".join(tokens[first : start + size + encoder.room]))
        spans.append(np.arange(size) + start - first)

    text = EncodedText(windows, encoder, subwords=True)
    spans = [span + offset for span, offset in zip(spans, text.words.offsets, strict=False)]
    spans = [span[text.usable[span]] for span in spans]
    for word, span in zip(words, spans, strict=True):
        if not len(span):
            raise InputError(f"{encoder.name} has no vector for {word!r}")
    text.encode(np.arange(len(windows)))
    groups = np.repeat(np.arange(len(spans)), [len(span) for span in spans])
    return text.means(np.concatenate(spans), groups, len(spans))


def from_monolingual(
    encoder: Encoder, words: Iterable[str], sentences: Sequence[str], quota: int = 5
) -> Vectors:
    """The mean vector of each of these words that occurs, from about `quota` occurrences."""
    text = EncodedText(sentences, encoder, subwords=True)
    keys, ids = set(map(word_key, words)), text.words.ids
    wanted = np.array([word in keys for word in text.words.vocabulary], dtype=bool)
    tokens = np.flatnonzero(text.usable & wanted[ids])
    chosen = greedy_cover(ids[tokens], text.sentence_of(tokens), text.costs, wanted * quota)
    text.encode(chosen)
    tokens = tokens[np.isin(text.sentence_of(tokens), chosen)]
    present, rows = np.unique(ids[tokens], return_inverse=True)
    found = [text.words.vocabulary[index] for index in present]
    return Vectors(found, text.means(tokens, rows, len(found)))


def sentence_vectors(encoder: Encoder, sentences: Sequence[str]) -> np.ndarray:
    """The mean of each sentence's word vectors; NaN for a sentence that has none."""
    text = EncodedText(sentences, encoder, subwords=True)
    tokens = np.flatnonzero(text.usable)
    present, rows = np.unique(text.sentence_of(tokens), return_inverse=True)
    text.encode(present)
    vectors = np.full((len(sentences), encoder.width), np.nan, np.float32)
    vectors[present] = text.means(tokens, rows, len(present))
    return vectors
