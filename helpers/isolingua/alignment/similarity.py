"""How alike the words of a sentence pair are, by a multilingual encoder's vectors."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from isolingua.encoding.transformer import PieceVectors, TransformerEncoder

Words = tuple[str, ...]
Pair = tuple[Words, Words]

PIECE_SHARE = 0.5  # of a similarity that comes from the two words' most alike pieces
MOST_PIECES = 8  # kept of each word of a long sentence, as all pairs of pieces are compared


class Sentence(NamedTuple):
    """A sentence's vectors, less their mean: what all its words share is language and topic."""

    pieces: np.ndarray
    first_pieces: np.ndarray  # of each word; each has at least one

    def words(self) -> np.ndarray:
        return _unit(np.add.reduceat(self.pieces, self.first_pieces))

    def transformed(self, matrix: np.ndarray | None) -> "Sentence":
        return self if matrix is None else Sentence(self.pieces @ matrix, self.first_pieces)


def _unit(rows: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.maximum(lengths, 1e-30)[:, None]


def _centred(pieces: PieceVectors, length: int) -> Sentence:
    # The mean is shrunk a little, or a sentence of one piece would vanish.
    vectors = pieces.vectors - pieces.vectors.sum(axis=0) / (len(pieces.vectors) + 1)
    sizes = np.bincount(pieces.words, minlength=length)
    if not sizes.all():  # a word that the tokenizer drops is like no other
        places = pieces.words.searchsorted(np.flatnonzero(sizes == 0))
        vectors = np.insert(vectors, places, 0, axis=0)
        sizes = np.maximum(sizes, 1)
    return Sentence(vectors, np.cumsum(sizes) - sizes)


def _in_windows(encoder: TransformerEncoder, words: Words) -> PieceVectors:
    """Encode a sentence that is longer than the context: each part with some words around it."""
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
        in_part = (in_sentence >= first) & (in_sentence < last) & (in_word < MOST_PIECES)
        vectors.append(pieces.vectors[in_part])
        positions.append(in_sentence[in_part])
    return PieceVectors(np.concatenate(vectors), np.concatenate(positions))


def encode_pairs(
    encoder: TransformerEncoder, pairs: Sequence[Pair]
) -> list[tuple[Sentence, Sentence]]:
    """Both sides are batched together, and a sentence that repeats is encoded once."""
    distinct = list(dict.fromkeys(words for pair in pairs for words in pair))
    sentences = {}
    for words, pieces in zip(distinct, encoder.encode_pieces(distinct), strict=True):
        if len(pieces.words) >= encoder.max_pieces:
            pieces = _in_windows(encoder, words)
        sentences[words] = _centred(pieces, len(words))
    return [(sentences[source], sentences[target]) for source, target in pairs]


def similarity(source: Sentence, target: Sentence, whitening: np.ndarray | None) -> np.ndarray:
    """A row a source word: the cosine of the whole words, mixed with that of their best pieces.

    The pieces let a part of a compound, or an ending, match a whole word of the other language.
    """
    source = source.transformed(whitening)
    target = target.transformed(whitening)
    pieces = _unit(source.pieces) @ _unit(target.pieces).T
    best = np.maximum.reduceat(pieces, source.first_pieces, axis=0)
    best = np.maximum.reduceat(best, target.first_pieces, axis=1)
    whole = source.words() @ target.words().T
    return PIECE_SHARE * best + (1 - PIECE_SHARE) * whole


def whitening_of(differences: np.ndarray) -> np.ndarray:
    """A matrix that shrinks the directions in which words differ from their translations.

    It is (C + cI) ** -1/2 up to a factor, for the differences' covariance C of mean eigenvalue c.
    """
    differences = differences.astype(np.float64)
    values, vectors = np.linalg.eigh(differences.T @ differences)
    relative = np.maximum(values, 0) / max(values.mean(), 1e-30)
    return ((vectors / np.sqrt(1 + relative)) @ vectors.T).astype(np.float32)
