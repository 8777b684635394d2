"""The similarity of the words in a sentence pair, from a multilingual encoder's vectors."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from isolingua.encoding.transformer import TransformerEncoder

Words = tuple[str, ...]
Pair = tuple[Words, Words]

PIECE_SHARE = 0.5  # the weight of the best pair of pieces, beside that of the whole words
MAX_PIECES_PER_WORD = 8  # in a long sentence, since all pairs of pieces are compared


class SentenceVectors(NamedTuple):
    """A sentence's subword vectors, centred: their mean reflects only language and topic."""

    pieces: np.ndarray
    first_pieces: np.ndarray  # the index of each word's first piece; each has at least one

    def word_vectors(self) -> np.ndarray:
        """Sum each word's pieces, and scale the sums to unit length."""
        return _normalize_rows(np.add.reduceat(self.pieces, self.first_pieces))

    def transformed(self, matrix: np.ndarray | None) -> "SentenceVectors":
        """Multiply the vectors by a matrix, if there is one."""
        return self if matrix is None else SentenceVectors(self.pieces @ matrix, self.first_pieces)


def _normalize_rows(rows: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.maximum(lengths, 1e-30)[:, None]


def _centre(vectors: np.ndarray, piece_words: np.ndarray, length: int) -> SentenceVectors:
    """Subtract the mean from a sentence of `length` words. `piece_words` has each piece's word."""
    # The mean is shrunk a little, or a sentence of one piece would vanish.
    vectors = vectors - vectors.sum(axis=0) / (len(vectors) + 1)
    sizes = np.bincount(piece_words, minlength=length)
    if not sizes.all():  # a word that the tokenizer drops gets a zero vector
        places = piece_words.searchsorted(np.flatnonzero(sizes == 0))
        vectors = np.insert(vectors, places, 0, axis=0)
        sizes = np.maximum(sizes, 1)
    return SentenceVectors(vectors, np.cumsum(sizes) - sizes)


def _encode_in_windows(
    encoder: "TransformerEncoder", words: Words
) -> tuple[np.ndarray, np.ndarray]:
    """Encode a sentence that exceeds the context, in overlapping windows.

    Return the pieces' vectors, and the position of each piece's word.
    """
    sizes, _ = encoder.pieces(words)
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    margin = encoder.max_pieces // 4
    edges = [0]
    while edges[-1] < len(words):
        fitting = int(offsets.searchsorted(offsets[edges[-1]] + 2 * margin, "right")) - 1
        edges.append(max(fitting, edges[-1] + 1))
    parts = list(pairwise(edges))
    starts = [int(offsets.searchsorted(offsets[first] - margin)) for first, _ in parts]
    ends = [int(offsets.searchsorted(offsets[last] + margin, "right")) - 1 for _, last in parts]
    windows = [words[start:end] for start, end in zip(starts, ends, strict=True)]
    vectors = []
    positions = []
    encoded = encoder.encode_pieces(windows)
    for pieces, start, (first, last) in zip(encoded, starts, parts, strict=True):
        in_sentence = pieces.words + start
        in_word = np.arange(len(pieces.words)) - pieces.words.searchsorted(pieces.words)
        in_part = (in_sentence >= first) & (in_sentence < last) & (in_word < MAX_PIECES_PER_WORD)
        vectors.append(pieces.vectors[in_part])
        positions.append(in_sentence[in_part])
    return np.concatenate(vectors), np.concatenate(positions)


def encode_pairs(
    encoder: "TransformerEncoder", pairs: Sequence[Pair]
) -> list[tuple[SentenceVectors, SentenceVectors]]:
    """Encode both sides of the pairs together. A repeated sentence is encoded once."""
    distinct = list(dict.fromkeys(words for pair in pairs for words in pair))
    sentences = {}
    for words, pieces in zip(distinct, encoder.encode_pieces(distinct), strict=True):
        vectors = pieces.vectors
        piece_words = pieces.words
        if len(piece_words) >= encoder.max_pieces:
            vectors, piece_words = _encode_in_windows(encoder, words)
        sentences[words] = _centre(vectors, piece_words, len(words))
    return [(sentences[source], sentences[target]) for source, target in pairs]


def similarity(
    source: SentenceVectors, target: SentenceVectors, whitening: np.ndarray | None
) -> np.ndarray:
    """Return the similarity matrix, with a row a source word and a column a target word.

    It mixes the cosine of two whole words with the highest cosine between their pieces. The pieces
    let a part of a compound, or an ending, match a whole word of the other language.
    """
    source = source.transformed(whitening)
    target = target.transformed(whitening)
    pieces = _normalize_rows(source.pieces) @ _normalize_rows(target.pieces).T
    best = np.maximum.reduceat(pieces, source.first_pieces, axis=0)
    best = np.maximum.reduceat(best, target.first_pieces, axis=1)
    whole = source.word_vectors() @ target.word_vectors().T
    return PIECE_SHARE * best + (1 - PIECE_SHARE) * whole


def fit_whitening(differences: np.ndarray) -> np.ndarray:
    """Fit a matrix that shrinks the directions in which words differ from their translations.

    It is (C + cI) ** -1/2 up to a factor, for the differences' covariance C of mean eigenvalue c.
    """
    differences = differences.astype(np.float64)
    values, vectors = np.linalg.eigh(differences.T @ differences)
    relative = np.maximum(values, 0) / max(values.mean(), 1e-30)
    return ((vectors / np.sqrt(1 + relative)) @ vectors.T).astype(np.float32)
