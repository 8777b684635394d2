"""A sentence's words as the pieces that a model reads."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isolingua.compute.models import Checkpoint, quiet_transformers
from isolingua.compute.tokenization import added_ids, load_tokenizer, token_ids

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

TRIAL_SENTENCE = "The river isn't 2024 km long , is it ?"


class Pieces(NamedTuple):
    """What the model is fed for one sentence, and which of it belongs to which word."""

    ids: list[int]
    positions: np.ndarray  # in `ids`; a piece that spans two words is listed for each
    words: np.ndarray  # for each of the positions, the number of its word


def needs_spaces(checkpoint: Checkpoint, prefixing: "PreTrainedTokenizerBase") -> bool:
    """Whether words that are tokenized one by one give other pieces than their sentence does.

    `prefixing` was asked to put a space before each word. Llama 3's and Gemma's tokenizers ignore
    that, and Qwen's puts spaces inside words too.
    """
    by_word = list(chain.from_iterable(token_ids(prefixing, TRIAL_SENTENCE.split())))
    if prefixing.decode(by_word, clean_up_tokenization_spaces=False).strip() == TRIAL_SENTENCE:
        return False  # which saves loading a large vocabulary twice
    plain = load_tokenizer(checkpoint)
    return by_word not in token_ids(plain, [TRIAL_SENTENCE, f" {TRIAL_SENTENCE}"])


class PieceSplitter:
    """With `spaced`, the tokenizer is given the spaces between words; if not, it needs none."""

    def __init__(self, tokenizer: "PreTrainedTokenizerBase", spaced: bool) -> None:
        self.tokenizer = tokenizer
        self.spaced = spaced
        self.before, self.after = added_ids(tokenizer)

    def word_ids(self, words: Sequence[str]) -> list[list[int]]:
        """The pieces of each word, as it stands inside a sentence."""
        if self.spaced:
            words = [f" {word}" for word in words]
        return token_ids(self.tokenizer, words)

    def split(self, sentences: Sequence[Sequence[str]], limit: int) -> list[Pieces]:
        """The first `limit` pieces of each sentence, between those that the tokenizer adds."""
        vocabulary = list(set(chain.from_iterable(sentences)))
        ids_of = dict(zip(vocabulary, self.word_ids(vocabulary), strict=True))
        found = []
        for words in sentences:
            ids = [ids_of[word] for word in words]
            if self.spaced and len(words):
                found.append(self._with_spaces(words, ids, limit))
            else:
                found.append(self._word_by_word(ids, limit))
        return found

    def _word_by_word(self, ids_by_word: list[list[int]], limit: int) -> Pieces:
        ids = list(chain.from_iterable(ids_by_word))[:limit]
        sizes = np.array([len(word) for word in ids_by_word], dtype=int)
        words = np.repeat(np.arange(len(sizes)), sizes)[:limit]
        return self._framed(ids, np.arange(len(ids)), words)

    def _with_spaces(
        self, words: Sequence[str], ids_by_word: list[list[int]], limit: int
    ) -> Pieces:
        if getattr(self.tokenizer, "is_fast", False):
            pieces = self._as_written(words)
            if len(pieces.ids) <= len(self.before) + limit + len(self.after):
                return pieces
        # Callers count by `word_ids` which words survive a cut, so no word may take more than that.
        first = token_ids(self.tokenizer, words[:1])[0]
        written = [first, *ids_by_word[1:]]
        if len(first) <= len(ids_by_word[0]) or sum(map(len, written)) <= limit:
            return self._word_by_word(written, limit)
        return self._word_by_word(ids_by_word, limit)

    def _as_written(self, words: Sequence[str]) -> Pieces:
        """Tokenize the sentence whole. A piece that is only a space goes to the word after it."""
        with quiet_transformers():
            encoded = self.tokenizer(
                " ".join(words),
                add_special_tokens=False,
                split_special_tokens=True,
                return_offsets_mapping=True,
            )
        sizes = np.array([len(word) for word in words])
        ends = np.cumsum(sizes + 1) - 1
        starts = ends - sizes
        positions = []
        numbers = []
        for position, (start, end) in enumerate(encoded["offset_mapping"]):
            first = min(ends.searchsorted(start, side="right"), len(words) - 1)
            last = max(starts.searchsorted(end) - 1, first)
            for number in range(first, last + 1):
                positions.append(position)
                numbers.append(number)
        return self._framed(encoded["input_ids"], np.array(positions, int), np.array(numbers, int))

    def _framed(self, ids: list[int], positions: np.ndarray, words: np.ndarray) -> Pieces:
        return Pieces([*self.before, *ids, *self.after], positions + len(self.before), words)
