"""One language's sentences as an encoder sees them: their cost, and their words' vectors."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isolingua.compute.cache import digest, locked
from isolingua.compute.cluster import completed
from isolingua.compute.progress import progress
from isolingua.encoding.encoders import load_encoder
from isolingua.encoding.interface import Encoder, Spec
from isolingua.encoding.vector_store import VectorStore, sentence_key
from isolingua.errors import InputError
from isolingua.text.words import bare, require_segmented, tokenize

SHARD_PIECES = 16_384  # the most work that an interruption can lose
TRIAL_PIECES = 1500  # encoded to estimate the time of the rest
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
        totals = np.cumulative_sum(sizes, include_initial=True)
        starts = totals[tokens.offsets]
        self.costs = np.minimum(np.diff(starts), encoder.room) + encoder.specials
        cut = np.zeros(len(sizes), dtype=bool)
        for long in np.flatnonzero(np.diff(starts) > encoder.room):
            first = totals.searchsorted(starts[long] + encoder.room, side="right") - 1
            cut[first : tokens.offsets[long + 1]] = True
        lettered = np.array([any(map(str.isalpha, word)) for word in tokens.vocabulary], bool)
        self.usable = lettered[tokens.ids]
        self.skipped = {}
        for reason, faulty in {
            "unknown to the model": ~known,
            "cut by truncation": cut,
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

    def seconds(self, sentences: np.ndarray) -> float:
        """About how long `encode` will take here, from a trial on a few of the sentences."""
        missing = self.missing(sentences)
        if not (total := self.costs[missing].sum()):
            return 0.0
        typical = missing[np.cumsum(self.costs[missing]).searchsorted(total / 2) :]
        trial = typical[: np.cumsum(self.costs[typical]).searchsorted(TRIAL_PIECES) + 1]
        self.encoder.encode(self._words(trial[:1]))  # loads the weights
        start = time.perf_counter()
        self.encoder.encode(self._words(trial))
        return float((time.perf_counter() - start) * total / self.costs[trial].sum())

    def encode(self, sentences: np.ndarray, scheduler: Any = None) -> None:
        """See to it that these sentences are in the cache, a shard at a time."""
        shards = _shards(self.missing(sentences), self.costs)
        total = sum(int(self.costs[shard].sum()) for shard in shards)
        with progress("encoding", total=total, unit=" pieces", unit_scale=True) as bar:
            remote = scheduler is not None and shards
            for shard in self._on_cluster(shards, scheduler) if remote else self._here(shards):
                bar.update(int(self.costs[shard].sum()))

    def _words(self, sentences: np.ndarray) -> list[list[str]]:
        return [self.surface[number] for number in sentences]

    def _here(self, shards: list[np.ndarray]) -> Iterator[np.ndarray]:
        for shard in shards:
            keys = self._keys(shard)
            # Another run on this cache may be at work on the same shard.
            with locked(self.store.path.with_name(digest(self.encoder.key, keys[0].hex()))):
                if self.store.lacks(keys).any():
                    self.store.write(keys, self.encoder.encode(self._words(shard)))
            yield shard

    def _on_cluster(self, shards: list[np.ndarray], scheduler: Any) -> Iterator[np.ndarray]:
        """Workers send their vectors back, so they need no share in the cache."""
        spec = self.encoder.spec._replace(model=self.encoder.name)
        calls = ((spec, self.encoder.key, self._words(shard)) for shard in shards)
        for number, vectors in completed(scheduler, _encode_on_worker, calls):
            self.store.write(self._keys(shards[number]), vectors)
            yield shards[number]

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


_worker_encoder = lru_cache(2)(load_encoder)
_worker_lock = Lock()  # torch uses all of a worker's cores for one shard


def _encode_on_worker(spec: Spec, key: str, sentences: list[list[str]]) -> list[np.ndarray]:
    with _worker_lock:
        encoder = _worker_encoder(*spec)
        if encoder.key != key:
            raise InputError(f"{spec.model} is not the same model on the workers as it is here")
        return [rows.astype(np.float16) for rows in encoder.encode(sentences)]


def _shards(sentences: np.ndarray, costs: np.ndarray) -> list[np.ndarray]:
    """Cut from the front, so that a resumed run forms the same shards and gets the same bits."""
    ends, shards, start = np.cumsum(costs[sentences]), [], 0
    while start < len(sentences):
        stop = int(ends.searchsorted(ends[start] + SHARD_PIECES))
        shards.append(sentences[start:stop])
        start = stop
    return shards
