"""The `neural` aligner: a multilingual encoder's word similarities, decoded by two HMMs.

It can align a single pair. Given a corpus it also self-trains, with no gold links: it fits a
whitening that shrinks the directions in which the two words of its confident links differ.

This module imports without torch. Every use of an encoder begins at `_pin_encoder`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from isolingua.alignment.bitext import Bitext, PairOffsets
from isolingua.alignment.hmm.distortion import DEFAULT_JUMPS, fixed_distortion
from isolingua.alignment.hmm.forward_backward import forward_backward_block
from isolingua.alignment.link_selection import Posteriors
from isolingua.alignment.model import AlignmentModel, EncoderOptions, Scheduler
from isolingua.alignment.neural.similarity import Pair, encode_pairs, fit_whitening, similarity
from isolingua.alignment.parameters import read_array
from isolingua.compute.cluster import map_on_cluster
from isolingua.compute.locations import locate, shareable_name
from isolingua.compute.progress import progress
from isolingua.encoding.interface import EncoderSpec, layer_numbers
from isolingua.errors import InputError
from isolingua.extras import require_extra
from isolingua.io.store import Arrays, from_json, to_json
from isolingua.text.words import without_optional_marks

if TYPE_CHECKING:
    from isolingua.encoding.transformer import TransformerEncoder

STAGE_VERSION = 1
DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_LAYERS = (6,)  # of that model; higher ones cost more, and align no better
CONTEXT_PIECES = 256  # a longer sentence is encoded in windows
SHARPNESS = 20.0  # a word is exp(SHARPNESS * similarity) times likelier than the null word
MIN_TRAINING_PAIRS = 50  # distinct ones; nothing is learned from fewer
SAMPLE_WORDS = 10_000  # of both sides, to learn the whitening from
CONFIDENT_LINK = 0.5  # the least product of posteriors for a link to be trained on
# A block's vectors are in memory together. Short pairs have many words for their cells, so the
# pairs are limited too.
BLOCK_CELLS = 2**18
BLOCK_PAIRS = 1024
PAIRS_PER_CALL = 512  # of `compare`, on one worker

_encoder_lock = Lock()  # torch uses all of a worker's cores for one call


class PinnedEncoder(NamedTuple):
    """An encoder at an exact revision, so that a cluster's workers load the same one."""

    spec: EncoderSpec
    revision: str
    width: int


@lru_cache(maxsize=1)
def _load_encoder(pinned: PinnedEncoder) -> "TransformerEncoder":
    """Load an encoder, and refuse it if its revision is not the pinned one."""
    from isolingua.encoding.transformer import TransformerEncoder

    encoder = TransformerEncoder(pinned.spec)
    if encoder.checkpoint.revision != pinned.revision:
        raise InputError(f"{pinned.spec.model} has changed, or differs on the workers")
    return encoder


def _pin_encoder(
    model: str | Path | None, layers: Sequence[int] | None, device: str
) -> PinnedEncoder:
    """Find the checkpoint and choose its layers, without loading the weights."""
    require_extra("models")
    from isolingua.compute.models import find_checkpoint
    from isolingua.compute.precision import pick_precision

    checkpoint = find_checkpoint(DEFAULT_MODEL if model is None else model)
    config = checkpoint.load("AutoConfig").get_text_config()
    depth = config.num_hidden_layers
    if layers is None and checkpoint.name == DEFAULT_MODEL:
        layers = DEFAULT_LAYERS
    if layers is None:
        layers = range((depth + 1) // 2, round(2 * depth / 3) + 1)
    if not all(isinstance(layer, Integral) for layer in layers):
        raise InputError(f"layers must be a list of whole numbers, not {layers!r}")
    numbers = layer_numbers(layers, depth, checkpoint.name)
    precision = pick_precision(device)
    spec = EncoderSpec(checkpoint.pinned_name, tuple(numbers), CONTEXT_PIECES, device, precision)
    return PinnedEncoder(spec, checkpoint.revision, config.hidden_size)


def _hmm_posteriors(similarities: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the forward and the reverse posteriors of the matrices' cells, with fixed jumps."""
    shapes = np.array([(0, 0), *(matrix.shape for matrix in similarities)], np.int64)
    offsets = PairOffsets(
        shapes[:, 0].cumsum(), shapes[:, 1].cumsum(), shapes.prod(axis=1).cumsum()
    )
    cells = np.concatenate([np.empty(0, np.float32), *map(np.ravel, similarities)])
    if not np.isfinite(cells).all():
        raise InputError("the encoder gave vectors that are not finite; are its weights damaged?")
    forward = np.exp(SHARPNESS * cells)
    reverse = forward.copy()
    jumps = fixed_distortion(DEFAULT_JUMPS, classes=1)
    forward_backward_block(forward, offsets, True, np.zeros(offsets.target[-1], np.int32), jumps)
    forward_backward_block(reverse, offsets, False, np.zeros(offsets.source[-1], np.int32), jumps)
    return forward, reverse


def _similarities(
    encoder: PinnedEncoder, whitening: np.ndarray | None, pairs: list[Pair]
) -> list[np.ndarray]:
    """Encode the pairs, and return the similarity matrix of each."""
    if not pairs:
        return []
    with _encoder_lock:
        encoded = encode_pairs(_load_encoder(encoder), pairs)
    return [similarity(source, target, whitening) for source, target in encoded]


def _self_train(encoder: PinnedEncoder, pairs: list[Pair]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Fit the whitening on the pairs' confident links. Return it, and their new similarities."""
    with _encoder_lock:
        encoded = encode_pairs(_load_encoder(encoder), pairs)
    differences = []
    for source, target in encoded:
        matrix = similarity(source, target, None)
        forward, reverse = _hmm_posteriors([matrix])
        rows, columns = np.nonzero((forward * reverse).reshape(matrix.shape) > CONFIDENT_LINK)
        differences.append(source.word_vectors()[rows] - target.word_vectors()[columns])
    whitening = fit_whitening(np.concatenate(differences))
    return whitening, [similarity(source, target, whitening) for source, target in encoded]


def _run_calls(
    scheduler: Scheduler, function: Callable[..., Any], calls: Iterable[tuple[Any, ...]]
) -> Iterator[tuple[int, Any]]:
    """Yield each call's index and result: in order here, or as they finish on a cluster."""
    if scheduler is None:
        return enumerate(function(*arguments) for arguments in calls)
    return map_on_cluster(scheduler, function, calls)


def _words_of_pair(bitext: Bitext, number: int) -> Pair:
    """Return a pair's words as the encoder sees them: in their case, without optional marks."""
    source = tuple(map(without_optional_marks, bitext.source[number]))
    target = tuple(map(without_optional_marks, bitext.target[number]))
    return source, target


def _nonempty_pairs(bitext: Bitext) -> list[Pair]:
    """Return the words of each pair that has any."""
    return [
        _words_of_pair(bitext, number) for number in np.flatnonzero(bitext.source.lengths).tolist()
    ]


def _training_sample(bitext: Bitext) -> list[Pair]:
    """Draw distinct pairs, until there are `SAMPLE_WORDS` words and `MIN_TRAINING_PAIRS` pairs."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(bitext.source.lengths))
    pairs: dict[Pair, None] = {}
    words = 0
    for number in order.tolist():
        pair = _words_of_pair(bitext, number)
        if pair not in pairs:
            pairs[pair] = None
            words += len(pair[0]) + len(pair[1])
        if words >= SAMPLE_WORDS and len(pairs) >= MIN_TRAINING_PAIRS:
            break
    return list(pairs)


def _split_into_blocks(bitext: Bitext) -> list[Bitext]:
    """Split into blocks of about `BLOCK_CELLS` cells, and at most `BLOCK_PAIRS` pairs."""
    return [
        block.part(first, min(first + BLOCK_PAIRS, len(block)))
        for block in bitext.blocks(BLOCK_CELLS)
        for first in range(0, max(len(block), 1), BLOCK_PAIRS)
    ]


@dataclass(frozen=True, eq=False)
class Neural(AlignmentModel):
    """An encoder, with the whitening that self-training gave, if there was text enough."""

    encoder: PinnedEncoder
    scheduler: Scheduler
    whitening: np.ndarray | None = None
    # Similarity matrices that are already computed, such as the sample's. They are not saved.
    compared: dict[Pair, np.ndarray] = field(default_factory=dict)

    @classmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        encoder = _pin_encoder(options.model, options.layers, options.device)
        sample = _training_sample(bitext)
        if len(sample) < MIN_TRAINING_PAIRS:
            return cls(encoder, options.scheduler)
        ((_, result),) = _run_calls(options.scheduler, _self_train, [(encoder, sample)])
        whitening, similarities = result
        compared = dict(zip(sample, similarities, strict=True))
        return cls(encoder, options.scheduler, whitening, compared)

    @classmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        stored = from_json(arrays["encoder"])
        if not isinstance(stored["model"], str) or not isinstance(stored["layers"], list):
            raise ValueError("its encoder has no name or no layers")
        advice = "Give its folder as the model (--model)"
        model = options.model or locate(stored["model"], stored["revision"], advice)
        encoder = _pin_encoder(model, stored["layers"], options.device)
        if encoder.revision != stored["revision"]:
            raise InputError(
                f"{encoder.spec.model} is not the encoder that this aligner was trained with; "
                "give that one as the model (--model), or train again"
            )
        if not stored["whitened"]:
            return cls(encoder, options.scheduler)
        shape = (encoder.width, encoder.width)
        whitening = read_array(arrays, "whitening", np.float32, shape, -2, 2)
        return cls(encoder, options.scheduler, whitening)

    @classmethod
    def cache_key(cls, options: EncoderOptions) -> object:
        encoder = _pin_encoder(options.model, options.layers, options.device)
        key = [STAGE_VERSION, encoder.revision, encoder.spec.layers]
        if encoder.spec.precision != "float32":
            key.append(encoder.spec.precision)
        return key

    def arrays(self) -> Arrays:
        stored = {
            "model": shareable_name(self.encoder.spec.model, self.encoder.revision),
            "revision": self.encoder.revision,
            "layers": self.encoder.spec.layers,
            "whitened": self.whitening is not None,
        }
        arrays = {"encoder": to_json(stored)}
        if self.whitening is not None:
            arrays["whitening"] = self.whitening
        return arrays

    def compare(self, bitext: Bitext) -> list[np.ndarray]:
        """Return each pair's similarity matrix, and keep it so that `links` need not encode."""
        pairs = _nonempty_pairs(bitext)
        firsts = range(0, len(pairs), PAIRS_PER_CALL)
        chunks = [pairs[first : first + PAIRS_PER_CALL] for first in firsts]
        calls = [(self.encoder, self.whitening, chunk) for chunk in chunks]
        with progress("encoding", total=len(pairs), unit=" pairs") as bar:
            for number, matrices in _run_calls(self.scheduler, _similarities, calls):
                self.compared.update(zip(chunks[number], matrices, strict=True))
                bar.update(len(matrices))
        return [self.compared[pair] for pair in pairs]

    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        def new_pairs(block: Bitext) -> list[Pair]:
            return [pair for pair in _nonempty_pairs(block) if pair not in self.compared]

        blocks = _split_into_blocks(bitext)
        calls = ((self.encoder, self.whitening, new_pairs(block)) for block in blocks)
        with progress("encoding", total=len(bitext), unit=" pairs") as bar:
            for number, matrices in _run_calls(self.scheduler, _similarities, calls):
                block = blocks[number]
                known = self.compared | dict(zip(new_pairs(block), matrices, strict=True))
                forward, reverse = _hmm_posteriors([known[pair] for pair in _nonempty_pairs(block)])
                bar.update(len(block))
                yield Posteriors(block, forward, reverse)
