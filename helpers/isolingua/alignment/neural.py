"""The neural aligner: an encoder's similarities, decoded by the HMMs of the `hmm` aligner.

A single pair needs no more. From a corpus it learns, with no gold links, which directions of the
vectors to distrust: those in which the two words of its own surest links differ most.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np

from isolingua.alignment.bitext import Bitext, Grid
from isolingua.alignment.decoding import Posteriors
from isolingua.alignment.forward_backward import infer
from isolingua.alignment.jumps import USUAL, fixed_jumps
from isolingua.alignment.model import EncoderOptions, Model, Scheduler
from isolingua.alignment.similarity import Pair, encode_pairs, similarity, whitening_of
from isolingua.alignment.stored import read_array
from isolingua.compute.cluster import completed
from isolingua.compute.models import find_checkpoint
from isolingua.compute.progress import progress
from isolingua.encoding.interface import Spec, layer_numbers
from isolingua.encoding.transformer import TransformerEncoder
from isolingua.errors import InputError
from isolingua.io.store import Arrays, from_json, to_json
from isolingua.text.words import without_optional_marks

STAGE_VERSION = 1
DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_LAYERS = (6,)  # of that model; higher ones cost more, and align no better
CONTEXT = 256  # pieces; a longer sentence is encoded in windows
SHARPNESS = 20.0  # a word is exp(SHARPNESS * similarity) times likelier than the null word
FEWEST_PAIRS = 50  # distinct ones; nothing is learned from fewer
SAMPLE_WORDS = 10_000  # of both sides, to learn the whitening from
SURE = 0.5  # the product of a sure link's posteriors
BLOCK_CELLS = 2**18
BLOCK_PAIRS = 1024
COMPARED_AT_ONCE = 512  # pairs

_one_at_a_time = Lock()  # torch uses all of a worker's cores for one call


class PinnedEncoder(NamedTuple):
    """All that it takes to load the very same encoder, here or on a worker."""

    spec: Spec
    revision: str
    width: int


@lru_cache(maxsize=1)
def _load(pinned: PinnedEncoder) -> TransformerEncoder:
    encoder = TransformerEncoder(pinned.spec)
    if encoder.checkpoint.revision != pinned.revision:
        raise InputError(f"{pinned.spec.model} has changed, or differs on the workers")
    return encoder


def _pin(model: str | Path | None, layers: Sequence[int] | None, device: str) -> PinnedEncoder:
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
    spec = Spec(checkpoint.pinned_name, tuple(numbers), CONTEXT, device)
    return PinnedEncoder(spec, checkpoint.revision, config.hidden_size)


def _decode(similarities: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The forward and the reverse posteriors of the matrices' cells."""
    shapes = np.array([(0, 0), *(matrix.shape for matrix in similarities)], np.int64)
    grid = Grid(shapes[:, 0].cumsum(), shapes[:, 1].cumsum(), shapes.prod(axis=1).cumsum())
    cells = np.concatenate([np.empty(0, np.float32), *map(np.ravel, similarities)])
    if not np.isfinite(cells).all():
        raise InputError("the encoder gave vectors that are not finite; are its weights damaged?")
    forward = np.exp(SHARPNESS * cells)
    reverse = forward.copy()
    jumps = fixed_jumps(USUAL, classes=1)
    infer(forward, grid, True, np.zeros(grid.target[-1], np.int32), jumps)
    infer(reverse, grid, False, np.zeros(grid.source[-1], np.int32), jumps)
    return forward, reverse


def _compare(
    encoder: PinnedEncoder, whitening: np.ndarray | None, pairs: list[Pair]
) -> list[np.ndarray]:
    if not pairs:
        return []
    with _one_at_a_time:
        encoded = encode_pairs(_load(encoder), pairs)
    return [similarity(source, target, whitening) for source, target in encoded]


def _self_train(encoder: PinnedEncoder, pairs: list[Pair]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The whitening that the pairs' sure links give, and the pairs' similarities under it."""
    with _one_at_a_time:
        encoded = encode_pairs(_load(encoder), pairs)
    differences = []
    for source, target in encoded:
        matrix = similarity(source, target, None)
        forward, reverse = _decode([matrix])
        rows, columns = np.nonzero((forward * reverse).reshape(matrix.shape) > SURE)
        differences.append(source.words()[rows] - target.words()[columns])
    whitening = whitening_of(np.concatenate(differences))
    return whitening, [similarity(source, target, whitening) for source, target in encoded]


def _run(
    scheduler: Scheduler, function: Callable[..., Any], calls: Iterable[tuple[Any, ...]]
) -> Iterator[tuple[int, Any]]:
    if scheduler is None:
        return enumerate(function(*arguments) for arguments in calls)
    return completed(scheduler, function, calls)


def _pair(bitext: Bitext, number: int) -> Pair:
    source = tuple(map(without_optional_marks, bitext.source[number]))
    target = tuple(map(without_optional_marks, bitext.target[number]))
    return source, target


def _pairs(bitext: Bitext) -> list[Pair]:
    """The pairs that have words."""
    return [_pair(bitext, number) for number in np.flatnonzero(bitext.source.lengths).tolist()]


def _sample(bitext: Bitext) -> list[Pair]:
    """Distinct pairs from all over the text: `SAMPLE_WORDS`, or `FEWEST_PAIRS` if that is more."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(bitext.source.lengths))
    pairs: dict[Pair, None] = {}
    words = 0
    for number in order.tolist():
        pair = _pair(bitext, number)
        if pair not in pairs:
            pairs[pair] = None
            words += len(pair[0]) + len(pair[1])
        if words >= SAMPLE_WORDS and len(pairs) >= FEWEST_PAIRS:
            break
    return list(pairs)


def _blocks(bitext: Bitext) -> list[Bitext]:
    """Memory goes by words, and short pairs have many for their cells."""
    return [
        block.part(first, min(first + BLOCK_PAIRS, len(block)))
        for block in bitext.blocks(BLOCK_CELLS)
        for first in range(0, max(len(block), 1), BLOCK_PAIRS)
    ]


@dataclass(frozen=True, eq=False)
class Neural(Model):
    encoder: PinnedEncoder
    scheduler: Scheduler
    whitening: np.ndarray | None = None
    # The similarities of the sample, which need not be encoded twice. They are not saved.
    compared: dict[Pair, np.ndarray] = field(default_factory=dict)

    @classmethod
    def train(cls, bitext: Bitext, options: EncoderOptions) -> Self:
        encoder = _pin(options.model, options.layers, options.device)
        sample = _sample(bitext)
        if len(sample) < FEWEST_PAIRS:
            return cls(encoder, options.scheduler)
        ((_, result),) = _run(options.scheduler, _self_train, [(encoder, sample)])
        whitening, similarities = result
        compared = dict(zip(sample, similarities, strict=True))
        return cls(encoder, options.scheduler, whitening, compared)

    @classmethod
    def from_arrays(cls, arrays: Arrays, options: EncoderOptions) -> Self:
        stored = from_json(arrays["encoder"])
        if not isinstance(stored["model"], str) or not isinstance(stored["layers"], list):
            raise ValueError("its encoder has no name or no layers")
        encoder = _pin(options.model or stored["model"], stored["layers"], options.device)
        if encoder.revision != stored["revision"]:
            raise InputError(
                f"{encoder.spec.model} is not the encoder that this aligner was trained with; "
                "give that one as `model`, or train again"
            )
        if not stored["whitened"]:
            return cls(encoder, options.scheduler)
        shape = (encoder.width, encoder.width)
        whitening = read_array(arrays, "whitening", np.float32, shape, -2, 2)
        return cls(encoder, options.scheduler, whitening)

    @classmethod
    def cache_key(cls, options: EncoderOptions) -> object:
        encoder = _pin(options.model, options.layers, options.device)
        return [STAGE_VERSION, encoder.revision, encoder.spec.layers]

    def arrays(self) -> Arrays:
        stored = {
            "model": self.encoder.spec.model,
            "revision": self.encoder.revision,
            "layers": self.encoder.spec.layers,
            "whitened": self.whitening is not None,
        }
        arrays = {"encoder": to_json(stored)}
        if self.whitening is not None:
            arrays["whitening"] = self.whitening
        return arrays

    def compare(self, bitext: Bitext) -> list[np.ndarray]:
        """Each pair's similarities. They are kept, so that linking them encodes nothing more."""
        pairs = _pairs(bitext)
        firsts = range(0, len(pairs), COMPARED_AT_ONCE)
        chunks = [pairs[first : first + COMPARED_AT_ONCE] for first in firsts]
        calls = [(self.encoder, self.whitening, chunk) for chunk in chunks]
        with progress("encoding", total=len(pairs), unit=" pairs") as bar:
            for number, matrices in _run(self.scheduler, _compare, calls):
                self.compared.update(zip(chunks[number], matrices, strict=True))
                bar.update(len(matrices))
        return [self.compared[pair] for pair in pairs]

    def posteriors(self, bitext: Bitext) -> Iterator[Posteriors]:
        def new_pairs(block: Bitext) -> list[Pair]:
            return [pair for pair in _pairs(block) if pair not in self.compared]

        blocks = _blocks(bitext)
        calls = ((self.encoder, self.whitening, new_pairs(block)) for block in blocks)
        with progress("encoding", total=len(bitext), unit=" pairs") as bar:
            for number, matrices in _run(self.scheduler, _compare, calls):
                block = blocks[number]
                known = self.compared | dict(zip(new_pairs(block), matrices, strict=True))
                forward, reverse = _decode([known[pair] for pair in _pairs(block)])
                bar.update(len(block))
                yield Posteriors(block, forward, reverse)
