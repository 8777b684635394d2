"""One language's sentences as an encoder sees them: their cost, and their words' vectors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from isolingua.errors import InputError
from isolingua.io.cache import digest, locked
from isolingua.io.progress import progress
from isolingua.io.words import bare, require_segmented, tokenize
from isolingua.spaces.encoders import Encoder
from isolingua.spaces.vector_store import VectorStore, sentence_key

SHARD_PIECES = 16_384  # the most work that an interruption can lose
CHUNK_WORDS = 16_384  # vectors in memory at once


class EncodedText:
    """Tokens are numbered through the whole text.

    Attributes:
        words: The tokens under their keys (lower case).
        usable: Whether each token can be given a vector.
        skipped: The number of words that cannot, by reason.
        costs: The pieces that each sentence takes to encode.
    """

    def __init__(
        self, sentences: Sequence[str], encoder: Encoder, subwords: bool, tokenizer: str = "words"
    ) -> None:
        tokens = tokenize(sentences, tokenizer)
        require_segmented(tokens, "given")
        self.surface = replace(tokens, vocabulary=[bare(word) for word in tokens.vocabulary])
        self.words = tokens.keyed()
        self.encoder, self.store = encoder, VectorStore(encoder)

        sizes, known = (array[tokens.ids] for array in encoder.pieces(self.surface.vocabulary))
        totals = np.concatenate([[0], np.cumsum(sizes)])
        starts = totals[tokens.offsets]
        self.costs = np.minimum(np.diff(starts), encoder.room) + encoder.specials
        lettered = np.array([any(map(str.isalpha, word)) for word in tokens.vocabulary], bool)
        self.usable = lettered[tokens.ids]
        self.skipped = {}
        for reason, faulty in {
            "unknown to the model": ~known,
            "cut by truncation": totals[1:] - np.repeat(starts[:-1], tokens.lengths) > encoder.room,
            "split into subwords": (sizes > 1) & (not subwords),
        }.items():
            self.skipped[reason] = int((self.usable & faulty).sum())
            self.usable &= ~faulty

    def sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        return self.words.offsets.searchsorted(tokens, side="right") - 1

    def _keys(self, sentences: np.ndarray) -> list[bytes]:
        return [sentence_key(self.surface[number]) for number in sentences]

    def missing(self, sentences: np.ndarray) -> np.ndarray:
        """Those not yet in the cache, each text once, shortest first so that none is padded."""
        distinct = dict(zip(self._keys(sentences), sentences.tolist(), strict=True))
        numbers = np.array(list(distinct.values()), dtype=int)[self.store.lacks(distinct)]
        return numbers[np.argsort(self.costs[numbers], kind="stable")]

    def encode(self, sentences: np.ndarray) -> None:
        """See to it that these sentences are in the cache, a shard at a time."""
        shards = _shards(self.missing(sentences), self.costs)
        total = sum(int(self.costs[shard].sum()) for shard in shards)
        with progress("encoding", total=total, unit=" pieces", unit_scale=True) as bar:
            for shard in shards:
                keys = self._keys(shard)
                # Another run on this cache may be at work on the same shard.
                with locked(self.store.path.with_name(digest(self.encoder.key, keys[0].hex()))):
                    if self.store.lacks(keys).any():
                        words = [self.surface[number] for number in shard]
                        self.store.write(keys, self.encoder.encode(words))
                bar.update(int(self.costs[shard].sum()))

    def vectors(self, tokens: np.ndarray) -> np.ndarray:
        """A row for each of these usable tokens, whose sentences have been encoded."""
        order = np.argsort(tokens, kind="stable")
        owners = self.sentence_of(tokens[order])
        sentences, firsts = np.unique(owners, return_index=True)
        positions = np.split(tokens[order] - self.words.offsets[owners], firsts)[1:]
        vectors = self.store.read(self._keys(sentences), positions)[np.argsort(order)]
        if len(faulty := np.flatnonzero(~(np.abs(vectors).sum(axis=1) > 0))):
            word = self.words.vocabulary[self.words.ids[tokens[faulty[0]]]]
            raise InputError(f"{self.encoder.name} gives {word!r} a zero or NaN vector")
        return vectors

    def means(self, tokens: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
        """The mean vector of each group of tokens, from running sums."""
        sums = np.zeros((size, self.encoder.width))
        for first in range(0, len(tokens), CHUNK_WORDS):
            chunk = slice(first, first + CHUNK_WORDS)
            present, rows = np.unique(groups[chunk], return_inverse=True)
            members = csr_array((np.ones(len(rows), np.float32), (rows, np.arange(len(rows)))))
            sums[present] += members @ self.vectors(tokens[chunk])
        return (sums / np.bincount(groups, minlength=size)[:, None]).astype(np.float32)


def _shards(sentences: np.ndarray, costs: np.ndarray) -> list[np.ndarray]:
    """Cut from the front, so that a resumed run forms the same shards and gets the same bits."""
    ends, shards, start = np.cumsum(costs[sentences]), [], 0
    while start < len(sentences):
        stop = int(ends.searchsorted(ends[start] + SHARD_PIECES))
        shards.append(sentences[start:stop])
        start = stop
    return shards
