"""Split words into a model's subword pieces, and keep track of the word of each piece."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isolingua.compute.models import Checkpoint, quiet_transformers
from isolingua.compute.tokenization import added_ids, load_tokenizer, token_ids

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

# It has what tokenizers treat specially: a capital, an apostrophe, digits and punctuation.
TRIAL_SENTENCE = "The river isn't 2024 km long , is it ?"


class ModelInput(NamedTuple):
    """One sentence's token ids, and the word to which each piece belongs."""

    ids: list[int]  # special tokens included
    positions: np.ndarray  # in `ids`; a piece that spans two words is listed for each
    words: np.ndarray  # for each of the positions, the index of its word


def needs_spaces(checkpoint: Checkpoint, prefixing: "PreTrainedTokenizerBase") -> bool:
    """Test whether tokenizing word by word gives other pieces than tokenizing the sentence.

    `prefixing` was loaded with `add_prefix_space=True`. Llama 3's and Gemma's tokenizers ignore
    that, and Qwen's puts spaces inside words too.
    """
    by_word = list(chain.from_iterable(token_ids(prefixing, TRIAL_SENTENCE.split())))
    if prefixing.decode(by_word, clean_up_tokenization_spaces=False).strip() == TRIAL_SENTENCE:
        return False  # which saves loading a large vocabulary twice
    plain = load_tokenizer(checkpoint)
    return by_word not in token_ids(plain, [TRIAL_SENTENCE, f" {TRIAL_SENTENCE}"])


class PieceSplitter:
    """Turns sentences, given as lists of words, into a model's input.

    Attributes:
        spaced: Whether the tokenizer must be given the spaces between words; see `needs_spaces`.
        before: The special tokens that open a sentence, such as [CLS].
        after: Those that close it, such as [SEP].
    """

    def __init__(self, tokenizer: "PreTrainedTokenizerBase", spaced: bool) -> None:
        self.tokenizer = tokenizer
        self.spaced = spaced
        self.before, self.after = added_ids(tokenizer)

    def word_ids(self, words: Sequence[str]) -> list[list[int]]:
        """Tokenize each word as it would be in the middle of a sentence."""
        if self.spaced:
            words = [f" {word}" for word in words]
        return token_ids(self.tokenizer, words)

    def split(self, sentences: Sequence[Sequence[str]], limit: int) -> list[ModelInput]:
        """Tokenize each sentence, truncate it to `limit` pieces, and add the special tokens."""
        vocabulary = list(set(chain.from_iterable(sentences)))
        ids_of = dict(zip(vocabulary, self.word_ids(vocabulary), strict=True))
        inputs = []
        for words in sentences:
            ids = [ids_of[word] for word in words]
            if self.spaced and len(words):
                inputs.append(self._split_with_spaces(words, ids, limit))
            else:
                inputs.append(self._join_words(ids, limit))
        return inputs

    def _join_words(self, ids_by_word: list[list[int]], limit: int) -> ModelInput:
        """Join the pieces of words that were tokenized one by one, and truncate them."""
        ids = list(chain.from_iterable(ids_by_word))[:limit]
        sizes = np.array([len(word) for word in ids_by_word], dtype=int)
        words = np.repeat(np.arange(len(sizes)), sizes)[:limit]
        return self._add_special_tokens(ids, np.arange(len(ids)), words)

    def _split_with_spaces(
        self, words: Sequence[str], ids_by_word: list[list[int]], limit: int
    ) -> ModelInput:
        """Tokenize the sentence whole, if the tokenizer gives offsets and the result fits."""
        if getattr(self.tokenizer, "is_fast", False):
            pieces = self._split_by_offsets(words)
            if len(pieces.ids) <= len(self.before) + limit + len(self.after):
                return pieces
        # The first word has no space before it, which may cost it more pieces. It then keeps the
        # space in a sentence that is truncated, as callers count with `word_ids` which words fit.
        first = token_ids(self.tokenizer, words[:1])[0]
        as_written = [first, *ids_by_word[1:]]
        if len(first) <= len(ids_by_word[0]) or sum(map(len, as_written)) <= limit:
            return self._join_words(as_written, limit)
        return self._join_words(ids_by_word, limit)

    def _split_by_offsets(self, words: Sequence[str]) -> ModelInput:
        """Match pieces to words by character offsets. A lone space goes to the word after it."""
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
        word_indices = []
        for position, (start, end) in enumerate(encoded["offset_mapping"]):
            first = min(ends.searchsorted(start, side="right"), len(words) - 1)
            last = max(starts.searchsorted(end) - 1, first)
            for word_index in range(first, last + 1):
                positions.append(position)
                word_indices.append(word_index)
        ids = encoded["input_ids"]
        return self._add_special_tokens(ids, np.array(positions, int), np.array(word_indices, int))

    def _add_special_tokens(
        self, ids: list[int], positions: np.ndarray, words: np.ndarray
    ) -> ModelInput:
        positions = positions + len(self.before)
        return ModelInput([*self.before, *ids, *self.after], positions, words)
