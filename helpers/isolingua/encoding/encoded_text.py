"""Encode chosen sentences of a text into the cache, and read back their words' vectors."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from isolingua.compute.cache import digest, lock_entry
from isolingua.compute.cluster import map_on_cluster
from isolingua.compute.progress import progress
from isolingua.encoding.encoders import encoder_from_spec
from isolingua.encoding.interface import Encoder, EncoderSpec
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.encoding.vector_store import STORED_TYPE, VectorStore, sentence_key
from isolingua.errors import InputError
from isolingua.methods.anchor_means import sum_by_group
from isolingua.text.words import require_segmented, tokenize, without_optional_marks

if TYPE_CHECKING:
    from distributed import Client

SHARD_PIECES = 16_384  # the most work that an interruption can lose
TRIAL_PIECES = 1500  # encoded to estimate the time of the rest
CHUNK_WORDS = 16_384  # vectors in memory at once


class EncodedText:
    """One language's sentences, tokenized for an encoder. Nothing is encoded until `encode`.

    The methods take arrays of indices: of sentences, or of tokens, which are numbered through the
    whole text.

    Attributes:
        surface: The tokens as the encoder gets them, in their own case.
        words: The tokens under their keys (lower case).
        has_pieces: For each token, whether the encoder reads all of it.
        usable: For each token, whether it has a letter and can be given a vector.
        skipped: The number of words that cannot be given one, by reason.
        costs: For each sentence, the number of pieces to encode, special ones included.
    """

    def __init__(
        self,
        sentences: Sequence[str],
        encoder: Encoder,
        subwords: bool,
        tokenizer: str = "words",
        language: str | None = None,
    ) -> None:
        tokens = tokenize(sentences, tokenizer, language)
        require_segmented(tokens, "given")
        written = [without_optional_marks(word) for word in tokens.vocabulary]
        self.surface = replace(tokens, vocabulary=written)
        self.words = tokens.keyed()
        self.encoder = encoder
        self.store = VectorStore(encoder)

        word_pieces, word_is_known = encoder.pieces(written)
        pieces = word_pieces[tokens.ids]
        pieces_before = np.cumulative_sum(pieces, include_initial=True)
        sentence_pieces = np.diff(pieces_before[tokens.offsets])
        self.costs = np.minimum(sentence_pieces, encoder.max_pieces) + encoder.special_pieces

        truncated = np.zeros(len(pieces), dtype=bool)
        for sentence in np.flatnonzero(sentence_pieces > encoder.max_pieces):
            limit = pieces_before[tokens.offsets[sentence]] + encoder.max_pieces
            first_lost = pieces_before.searchsorted(limit, side="right") - 1
            truncated[first_lost : tokens.offsets[sentence + 1]] = True

        self.has_pieces = (pieces > 0) & ~truncated
        has_letter = [any(map(str.isalpha, word)) for word in tokens.vocabulary]
        self.usable = np.array(has_letter, dtype=bool)[tokens.ids]
        self.skipped: dict[str, int] = {}
        self._skip("unknown to the model", ~word_is_known[tokens.ids])
        self._skip("cut by truncation", truncated)
        self._skip("split into subwords", (pieces > 1) & (not subwords))

    def _skip(self, reason: str, mask: np.ndarray) -> None:
        """Mark these tokens as unusable, and count them unless an earlier reason has."""
        self.skipped[reason] = int((self.usable & mask).sum())
        self.usable &= ~mask

    def sentence_of(self, tokens: np.ndarray) -> np.ndarray:
        """Return the index of each token's sentence."""
        return self.words.offsets.searchsorted(tokens, side="right") - 1

    def _sentence_words(self, sentences: np.ndarray) -> list[list[str]]:
        return [self.surface[number] for number in sentences]

    def _sentence_keys(self, sentences: np.ndarray) -> list[bytes]:
        return [sentence_key(self.surface[number]) for number in sentences]

    def missing(self, sentences: np.ndarray) -> np.ndarray:
        """Return the sentences that are not yet cached, without duplicates.

        They are sorted by length, so that the sentences of a shard need little padding.
        """
        by_key = dict(zip(self._sentence_keys(sentences), sentences.tolist(), strict=True))
        distinct = np.array(list(by_key.values()), dtype=int)
        absent = distinct[self.store.lacks(by_key)]
        return absent[np.argsort(self.costs[absent], kind="stable")]

    def seconds(self, sentences: np.ndarray) -> float:
        """Estimate how long `encode` will take here, by timing sentences of median cost."""
        missing = self.missing(sentences)
        total = self.costs[missing].sum()
        if not total:
            return 0.0
        middle = np.cumsum(self.costs[missing]).searchsorted(total / 2)
        typical = missing[middle:]
        trial_size = np.cumsum(self.costs[typical]).searchsorted(TRIAL_PIECES) + 1
        trial = typical[:trial_size]
        self.encoder.encode(self._sentence_words(trial[:1]))  # loads the weights
        start = time.perf_counter()
        self.encoder.encode(self._sentence_words(trial))
        elapsed = time.perf_counter() - start
        return float(elapsed * total / self.costs[trial].sum())

    def encode(self, sentences: np.ndarray, scheduler: "Client | str | None" = None) -> None:
        """Encode those of the sentences that the cache lacks, and store them shard by shard."""
        missing = self.missing(sentences)
        shards = _cut_into_shards(missing, self.costs)
        if scheduler is None or not shards:
            finished = self._encode_locally(shards)
        else:
            finished = self._encode_on_cluster(shards, scheduler)
        total = int(self.costs[missing].sum())
        with progress("encoding", total=total, unit=" pieces", unit_scale=True) as bar:
            for shard in finished:
                bar.update(int(self.costs[shard].sum()))

    def _encode_locally(self, shards: list[np.ndarray]) -> Iterator[np.ndarray]:
        """Encode in this process, and yield each shard once it is stored."""
        for shard in shards:
            keys = self._sentence_keys(shard)
            name = digest(self.encoder.key, keys[0].hex())
            # Another run on this cache may be at work on the same shard.
            with lock_entry(self.store.path.with_name(name)):
                if self.store.lacks(keys).any():
                    vectors = _encode_shard(self.encoder, self._sentence_words(shard))
                    self.store.write(keys, vectors)
            yield shard

    def _encode_on_cluster(
        self, shards: list[np.ndarray], scheduler: "Client | str"
    ) -> Iterator[np.ndarray]:
        """Encode on Dask workers. They send the vectors back, so they need no shared disk."""
        spec = self.encoder.spec._replace(model=self.encoder.name)
        calls = ((spec, self.encoder.key, self._sentence_words(shard)) for shard in shards)
        for number, vectors in map_on_cluster(scheduler, _encode_on_worker, calls):
            self.store.write(self._sentence_keys(shards[number]), vectors)
            yield shards[number]

    def vectors(self, tokens: np.ndarray) -> np.ndarray:
        """Read a vector for each of these usable tokens, whose sentences have been encoded."""
        order = np.argsort(tokens, kind="stable")
        sentence_numbers = self.sentence_of(tokens[order])
        positions = tokens[order] - self.words.offsets[sentence_numbers]
        sentences, starts = np.unique(sentence_numbers, return_index=True)
        positions_by_sentence = np.split(positions, starts)[1:]
        in_text_order = self.store.read(self._sentence_keys(sentences), positions_by_sentence)
        vectors = in_text_order[np.argsort(order)]

        is_nonzero = np.abs(vectors).sum(axis=1) > 0
        if not is_nonzero.all():
            token = tokens[is_nonzero.argmin()]
            word = self.words.vocabulary[self.words.ids[token]]
            raise InputError(f"{self.encoder.name} gives {word!r} a zero or NaN vector")
        return vectors

    def means(self, tokens: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
        """Average the tokens' vectors by group. `groups` gives each token's, from 0 to size − 1."""
        sums = np.zeros((size, self.encoder.width))
        for first in range(0, len(tokens), CHUNK_WORDS):
            chunk = slice(first, first + CHUNK_WORDS)
            present, rows = np.unique(groups[chunk], return_inverse=True)
            sums[present] += sum_by_group(self.vectors(tokens[chunk]), rows)
        counts = np.bincount(groups, minlength=size)
        return (sums / counts[:, None]).astype(np.float32)


def _encode_shard(encoder: Encoder, sentences: list[list[str]]) -> list[np.ndarray]:
    """Encode in `spec.precision`, even the few words for which `encode` would take float32."""
    if isinstance(encoder, TransformerEncoder) and encoder.spec.precision == "bfloat16":
        return [pieces.pooled() for pieces in encoder.encode_pieces(sentences)]
    return encoder.encode(sentences)


_worker_lock = Lock()  # torch uses all of a worker's cores for one shard


@lru_cache(maxsize=2)  # a source and a target encoder
def _load_on_worker(spec: EncoderSpec, key: str) -> Encoder:
    """Load an encoder once on a worker, in the client's precision, and check its key."""
    encoder = encoder_from_spec(spec)
    if encoder.key != key:
        raise InputError(f"{spec.model} is not the same model on the workers as it is here")
    return encoder


def _encode_on_worker(spec: EncoderSpec, key: str, sentences: list[list[str]]) -> list[np.ndarray]:
    """Encode one shard, at the precision of the cache, which halves what is sent back."""
    with _worker_lock:
        vectors = _encode_shard(_load_on_worker(spec, key), sentences)
    return [rows.astype(STORED_TYPE) for rows in vectors]


def _cut_into_shards(sentences: np.ndarray, costs: np.ndarray) -> list[np.ndarray]:
    """Cut the sentences into shards of about `SHARD_PIECES`.

    Each shard depends only on where it starts, so a resumed run forms the same batches, and its
    vectors are the same to the bit.
    """
    ends = np.cumsum(costs[sentences])
    shards = []
    start = 0
    while start < len(sentences):
        stop = int(ends.searchsorted(ends[start] + SHARD_PIECES))
        shards.append(sentences[start:stop])
        start = stop
    return shards
