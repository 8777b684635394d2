"""What the sentence aligner knows of each side: lengths, word stems and kinds of boundary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from isolingua.alignment.spelling import romanized
from isolingua.text.documents import Sentences
from isolingua.text.words import Tokens, needs_segmenting, tokenize

STEM_LETTERS = 5  # few enough to join inflected forms, and many cognates
# What follows a sentence: a full stop and a capital, anything less, or the end of a paragraph.
STOP, PAUSE, PARAGRAPH = range(3)
BOUNDARY_KINDS = 3
_FULL_STOP = regex.compile(r"\p{Sentence_Terminal}[\s\p{Pe}\p{Pf}\p{Pi}\"']*$")


class SideFeatures(NamedTuple):
    """One side's sentences as arrays. Sentence `i` has the stems `stems[starts[i]:starts[i + 1]]`.

    Attributes:
        lengths: Each sentence's characters, without spaces.
        stems: Ids in a vocabulary that both sides share, so that equal ids are spelt alike.
        boundaries: The kind of boundary after each sentence.
        documents: The number of each sentence's document.
    """

    lengths: np.ndarray
    stems: np.ndarray
    starts: np.ndarray
    boundaries: np.ndarray
    documents: np.ndarray

    def incidence(self, vocabulary_size: int) -> csr_array:
        """Return a matrix with a row for each sentence, and a 1 for each stem that it holds."""
        counts = np.ones(len(self.stems), np.float32)
        shape = (len(self.lengths), vocabulary_size)
        matrix = csr_array((counts, self.stems, self.starts), shape=shape, copy=True)
        matrix.sum_duplicates()
        matrix.data[:] = 1
        return matrix

    def select(self, numbers: np.ndarray) -> "SideFeatures":
        """Return these sentences, in this order, as one document."""
        sizes = np.diff(self.starts)[numbers]
        starts = np.cumulative_sum(sizes, include_initial=True)
        places = np.repeat(self.starts[numbers] - starts[:-1], sizes) + np.arange(starts[-1])
        documents = np.zeros_like(self.documents[numbers])
        boundaries = self.boundaries[numbers]
        return SideFeatures(
            self.lengths[numbers], self.stems[places], starts, boundaries, documents
        )


def split_into_words(sentences: Sequence[str], language: str | None) -> Tokens:
    """Tokenize sentences, and segment them if they have no spaces."""
    tokens = tokenize(sentences)
    return tokenize(sentences, "icu", language) if needs_segmenting(tokens) else tokens


def _boundaries(text: Sentences) -> np.ndarray:
    """Classify the boundary after each sentence."""
    following = [*text.sentences[1:], ""]
    is_stop = [
        bool(_FULL_STOP.search(sentence[-8:])) and not after[:1].islower()
        for sentence, after in zip(text.sentences, following, strict=True)
    ]
    return np.where(text.ends_paragraph, PARAGRAPH, np.where(is_stop, STOP, PAUSE))


def measure_side(text: Sentences, tokens: Tokens, vocabulary: dict[str, int]) -> SideFeatures:
    """Measure one side, and add its stems to the shared vocabulary."""
    stem_ids = []
    for word in tokens.vocabulary:
        stem = romanized(word.lower()[:STEM_LETTERS])
        stem_ids.append(vocabulary.setdefault(stem, len(vocabulary)))
    sizes = np.array([len(word) for word in tokens.vocabulary], dtype=int)
    return SideFeatures(
        lengths=np.maximum(tokens.sentence_sums(sizes), 1.0),
        stems=np.array(stem_ids, dtype=np.int32)[tokens.ids],
        starts=tokens.offsets,
        boundaries=_boundaries(text),
        documents=np.asarray(text.documents, dtype=np.int64),
    )
