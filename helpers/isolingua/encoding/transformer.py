"""A Hugging Face model as an encoder of words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isolingua.compute.cache import digest
from isolingua.compute.loading import Findings, checked_once, inference, load_network
from isolingua.compute.models import explained, find_checkpoint, length_batches, pick_device
from isolingua.compute.tokenization import load_tokenizer, require_known_ids, unknown_ids
from isolingua.encoding.interface import Spec, layer_numbers
from isolingua.encoding.pieces import PieceSplitter, needs_spaces
from isolingua.errors import InputError

if TYPE_CHECKING:
    from transformers import PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

    from isolingua.encoding.layers import LayerReader

STAGE_VERSION = 1
TOP_FOUR = (-4, -3, -2, -1)


class PieceVectors(NamedTuple):
    """One sentence's pieces, without those that the tokenizer adds, such as [CLS] and [SEP]."""

    vectors: np.ndarray  # a float32 row a piece: the mean of the chosen layers, not normalized
    words: np.ndarray  # for each piece, the position of its word in the sentence

    def pooled(self) -> np.ndarray:
        """The mean of each word's pieces, at unit length; zeros for a word that has none."""
        positions = np.arange(self.words.max(initial=-1) + 1)
        belongs = positions[:, None] == self.words
        sums = belongs.astype(np.float32) @ self.vectors
        return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30)


class TransformerEncoder:
    """A Hugging Face model. Once it has passed its checks, a warm cache never loads its weights.

    Attributes:
        key: Changes with anything that changes the vectors.
        special_pieces: The number of pieces added to every sentence.
        max_pieces: The number of pieces left for its words.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.checkpoint = find_checkpoint(spec.model)
        self.name = self.checkpoint.pinned_name
        self._config = _text_config(self.checkpoint.load("AutoConfig"), spec.model)
        self.depth = self._config.num_hidden_layers
        self.width = self._config.hidden_size
        layers = TOP_FOUR[-self.depth :] if spec.layers is None else spec.layers
        self.layers = layer_numbers(layers, self.depth, spec.model)

        findings = checked_once(self.checkpoint, "encoder", self._check)
        if findings["needs_spaces"]:
            self.tokenizer = load_tokenizer(self.checkpoint)
        else:
            self.tokenizer = self._prefixing_tokenizer
        self._splitter = PieceSplitter(self.tokenizer, spaced=findings["needs_spaces"])
        self.special_pieces = len(self._splitter.before) + len(self._splitter.after)
        self.max_pieces = self._max_length() - self.special_pieces
        if self.max_pieces < 1:
            raise InputError(f"max_length must be more than {self.special_pieces} for {spec.model}")

        peculiarities = sorted(name for name, found in findings.items() if found)
        self.key = digest(
            STAGE_VERSION, self.checkpoint.revision, self.layers, self.max_pieces, *peculiarities
        )

    def _max_length(self) -> int:
        limits = [self.spec.max_length, self.tokenizer.model_max_length]
        positions = getattr(self._config, "max_position_embeddings", None)
        if positions is not None and positions > 0:
            limits.append(positions)
        return int(min(limits))

    def _check(self) -> Findings:
        """Load everything, on the CPU, as the device may be one that only the workers have."""
        from isolingua.compute.onednn import changes_its_weights

        spaced = needs_spaces(self.checkpoint, self._prefixing_tokenizer)
        with explained(f"{self.spec.model}: cannot encode text"):
            changes = changes_its_weights(self._plain_network)
        return {"needs_spaces": spaced, "changes_its_weights": changes}

    @cached_property
    def _prefixing_tokenizer(self) -> "PreTrainedTokenizerBase":
        return load_tokenizer(self.checkpoint, add_prefix_space=True)

    @cached_property
    def _plain_network(self) -> "PreTrainedModel":
        import torch

        return load_network(self.checkpoint, "AutoModel", torch.float32, _text_encoder)

    @cached_property
    def network(self) -> "PreTrainedModel":
        """The model with all its layers, on its device."""
        from isolingua.compute.onednn import accelerated

        device = pick_device(self.spec.device)
        return accelerated(self._plain_network.to(device))

    @cached_property
    def _read_layers(self) -> "LayerReader":
        from isolingua.encoding.layers import LayerReader

        return LayerReader(self.network, self.layers, self.depth)

    def piece_ids(self, words: Sequence[str]) -> list[list[int]]:
        """The pieces of each word, as it stands inside a sentence."""
        return self._splitter.word_ids(words)

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """How many pieces each word takes, and whether any of them is a known piece."""
        ids = self.piece_ids(words)
        unknown = unknown_ids(self.tokenizer)
        if self._splitter.spaced:  # a space is no part of the word after it
            unknown.update(self.piece_ids([""])[0])
        sizes = np.array([len(word) for word in ids], dtype=np.int32)
        known = np.array([not unknown.issuperset(word) for word in ids], dtype=bool)
        return sizes, known

    def encode_pieces(self, sentences: Sequence[Sequence[str]]) -> list[PieceVectors]:
        """For each sentence, the vectors of its first `max_pieces` pieces, and their words."""
        found = dict(self._run(sentences))
        return [found[index] for index in range(len(sentences))]

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each sentence, a unit row a word: the pooled form of `encode_pieces`."""
        found = {index: pieces.pooled() for index, pieces in self._run(sentences)}
        return [found[index] for index in range(len(sentences))]

    def _run(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, PieceVectors]]:
        """Each sentence's number and pieces, in the order in which they are computed."""
        _require_words(sentences)
        if not len(sentences):
            return
        split = self._splitter.split(sentences, self.max_pieces)
        rows = [pieces.ids for pieces in split]
        require_known_ids(rows, getattr(self._config, "vocab_size", None), self.spec.model)
        for batch in length_batches([len(row) for row in rows], self.network.device.type):
            states = self._states([rows[index] for index in batch])
            for index, vectors in zip(batch, states, strict=True):
                pieces = split[index]
                yield index, PieceVectors(vectors[pieces.positions], pieces.words)

    def _states(self, rows: list[list[int]]) -> np.ndarray:
        """The mean of the chosen layers, by sentence and piece."""
        import torch
        from torch.nn.utils.rnn import pad_sequence

        if not any(rows):
            return np.empty((len(rows), 0, self.width), np.float32)
        device = self.network.device
        padding = self.tokenizer.pad_token_id or 0
        if padding >= getattr(self._config, "vocab_size", np.inf):  # added after the training
            padding = 0
        tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
        ids = pad_sequence(tensors, batch_first=True, padding_value=padding)
        mask = pad_sequence([torch.ones_like(row) for row in tensors], batch_first=True)
        with inference(device.type):
            states = self._read_layers(ids.to(device), mask.to(device))
        return states.mean(0).cpu().numpy()


def _require_words(sentences: Sequence[Sequence[str]]) -> None:
    if not hasattr(sentences, "__len__"):
        raise InputError(f"sentences must be a list, not {type(sentences).__name__}")
    for number, words in enumerate(sentences):
        is_list = hasattr(words, "__len__") and not isinstance(words, str)
        if not is_list or not all(isinstance(word, str) for word in words):
            raise InputError(f"sentences[{number}] must be a list of words, not {words!r:.60}")


def _text_config(config: "PreTrainedConfig", model: str) -> "PreTrainedConfig":
    """The settings of the part that reads text, which in a multimodal model stand apart."""
    for part in (getattr(config, "text_config", None), config):
        if hasattr(part, "num_hidden_layers") and hasattr(part, "hidden_size"):
            return part
    raise InputError(f"{model}: a {config.model_type} model has no stack of layers that reads text")


def _text_encoder(network: "PreTrainedModel") -> "PreTrainedModel":
    if network.config.is_encoder_decoder:
        return network.get_encoder()
    text_config = getattr(network.config, "text_config", None)
    for part in network.modules():
        if text_config is not None and isinstance(getattr(part, "config", None), type(text_config)):
            return part
    return network
