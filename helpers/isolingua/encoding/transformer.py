"""A Hugging Face model as an encoder of words."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from isolingua.compute.cache import digest
from isolingua.compute.loading import Quirks, check_once, inference, load_network
from isolingua.compute.models import explain_errors, find_checkpoint, length_batches, pick_device
from isolingua.compute.tokenization import load_tokenizer, require_known_ids, unknown_ids
from isolingua.encoding.interface import EncoderSpec, as_word_lists, layer_numbers
from isolingua.encoding.pieces import PieceSplitter, needs_spaces
from isolingua.errors import InputError

if TYPE_CHECKING:
    from transformers import PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

    from isolingua.encoding.layers import LayerReader

STAGE_VERSION = 1  # raise it when a change here changes the vectors
TOP_FOUR = (-4, -3, -2, -1)  # the layers that are averaged by default
PADDING_TOLERANCE = 1e-3  # relative; rounding in float32 stays far below it
FEW_WORDS = 32  # so few take about as long in float32 as it takes to cast the weights
Kept = TypeVar("Kept")

# A large vocabulary takes seconds to load. Three are a source's, a target's and the aligner's.
_load_tokenizer_once = lru_cache(maxsize=3)(load_tokenizer)


class PieceVectors(NamedTuple):
    """One sentence's pieces, without those that the tokenizer adds, such as [CLS] and [SEP]."""

    vectors: np.ndarray  # a float32 row a piece: the mean of the chosen layers, not normalized
    words: np.ndarray  # for each piece, the position of its word in the sentence

    def pooled(self) -> np.ndarray:
        """Average each word's pieces and scale to unit length. A word with none gets zeros."""
        positions = np.arange(self.words.max(initial=-1) + 1)
        belongs = positions[:, None] == self.words
        sums = belongs.astype(np.float32) @ self.vectors
        return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30)


class TransformerEncoder:
    """An `Encoder` for a Hugging Face model.

    The weights are loaded only to check the model, once, and to encode. So a run that finds all its
    vectors in the cache never loads them.

    Attributes:
        checkpoint: The model's files and revision.
        tokenizer: The model's own tokenizer.
        depth: The number of the top layer.
        layers: The layers that are averaged, from 0, the embeddings.
    """

    word_tokenizer = "words"
    language: str | None = None

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self.checkpoint = find_checkpoint(spec.model)
        self.name = self.checkpoint.pinned_name
        self._config = _find_text_config(self.checkpoint.load("AutoConfig"), spec.model)
        self.depth = self._config.num_hidden_layers
        self.width = self._config.hidden_size
        layers = TOP_FOUR[-self.depth :] if spec.layers is None else spec.layers
        self.layers = layer_numbers(layers, self.depth, spec.model)

        quirks = check_once(self.checkpoint, "encoder", self._check)
        self._has_fixed_weights = not quirks["changes_its_weights"]
        self._can_pad = not quirks["sees_padding"]
        if quirks["needs_spaces"]:
            self.tokenizer = _load_tokenizer_once(self.checkpoint)
        else:
            self.tokenizer = self._prefixing_tokenizer
        self._splitter = PieceSplitter(self.tokenizer, spaced=quirks["needs_spaces"])
        self.special_pieces = len(self._splitter.before) + len(self._splitter.after)
        self.max_pieces = self._max_length() - self.special_pieces
        if self.max_pieces < 1:
            raise InputError(f"max_length must be more than {self.special_pieces} for {spec.model}")

        present = sorted(name for name, found in quirks.items() if found)
        self.key = digest(
            STAGE_VERSION, self.checkpoint.revision, self.layers, self.max_pieces, *present
        )

    def _max_length(self) -> int:
        """Return the least of the user's, the tokenizer's and the model's limits on length."""
        limits = [self.spec.max_length, self.tokenizer.model_max_length]
        positions = getattr(self._config, "max_position_embeddings", None)
        if positions is not None and positions > 0:
            limits.append(positions)
        return int(min(limits))

    def _check(self) -> Quirks:
        """Load and try the model on the CPU, as its device may be one that only workers have."""
        spaced = needs_spaces(self.checkpoint, self._prefixing_tokenizer)
        with explain_errors(f"{self.spec.model}: cannot encode text"):
            changes = _changes_its_weights(self._loaded_network)
            sees_padding = _sees_padding(self._loaded_network)
        return {
            "needs_spaces": spaced,
            "changes_its_weights": changes,
            "sees_padding": sees_padding,
        }

    @cached_property
    def _prefixing_tokenizer(self) -> "PreTrainedTokenizerBase":
        return _load_tokenizer_once(self.checkpoint, add_prefix_space=True)

    @cached_property
    def _loaded_network(self) -> "PreTrainedModel":
        import torch

        return load_network(self.checkpoint, "AutoModel", torch.float32, _find_text_encoder)

    @cached_property
    def network(self) -> "PreTrainedModel":
        """The model with all its layers, on its device. Its weights are always float32."""
        network = self._loaded_network.to(pick_device(self.spec.device))
        return network.requires_grad_(self.spec.precision == "bfloat16")  # see bfloat16_autocast

    @cached_property
    def _layer_reader(self) -> "LayerReader":
        from isolingua.encoding.layers import LayerReader

        return LayerReader(self.network, self.layers, self.depth)

    def piece_ids(self, words: Sequence[str]) -> list[list[int]]:
        """Tokenize each word as it would be in the middle of a sentence."""
        return self._splitter.word_ids(words)

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Count each word's pieces, and say whether any of them is not the unknown token."""
        ids = self.piece_ids(words)
        unknown = unknown_ids(self.tokenizer)
        if self._splitter.spaced:  # a space is no part of the word after it
            unknown.update(self.piece_ids([""])[0])
        sizes = np.array([len(word) for word in ids], dtype=np.int32)
        known = np.array([not unknown.issuperset(word) for word in ids], dtype=bool)
        return sizes, known

    def encode_pieces(self, sentences: Sequence[Sequence[str]]) -> list[PieceVectors]:
        """Give a vector to each of the first `max_pieces` pieces of each sentence."""
        sentences = as_word_lists(sentences)
        return self._encode_in_batches(sentences, self.spec.precision, lambda pieces: pieces)

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Give each word a unit vector: the mean of its pieces. A few words get float32."""
        sentences = as_word_lists(sentences)
        precision = "float32" if sum(map(len, sentences)) <= FEW_WORDS else self.spec.precision
        return self._encode_in_batches(sentences, precision, PieceVectors.pooled)

    def _encode_in_batches(
        self,
        sentences: Sequence[Sequence[str]],
        precision: str,
        keep: Callable[[PieceVectors], Kept],
    ) -> list[Kept]:
        """Encode the sentences, and return what `keep` makes of each one's piece vectors."""
        from isolingua.compute.precision import bfloat16_autocast

        if not sentences:
            return []
        split = self._splitter.split(sentences, self.max_pieces)
        rows = [pieces.ids for pieces in split]
        require_known_ids(rows, getattr(self._config, "vocab_size", None), self.spec.model)
        device = self.network.device
        # One block for all the batches, since autocast forgets its cast weights at the end of it.
        autocast: AbstractContextManager[None] = nullcontext()
        if precision == "bfloat16":
            autocast = bfloat16_autocast(device, cache_weights=self._has_fixed_weights)
        lengths = [len(row) for row in rows]
        kept = {}
        with inference(device.type), autocast:
            for batch in length_batches(lengths, device.type, self._can_pad):
                states = self._run_network([rows[index] for index in batch])
                for index, vectors in zip(batch, states, strict=True):
                    pieces = split[index]
                    kept[index] = keep(PieceVectors(vectors[pieces.positions], pieces.words))
        return [kept[index] for index in range(len(rows))]

    def _run_network(self, rows: list[list[int]]) -> np.ndarray:
        """Run the network on one batch of token ids, and average the chosen layers.

        The result is float32, of shape (sentences, pieces, width).
        """
        import torch
        from torch.nn.utils.rnn import pad_sequence

        if not any(rows):
            return np.empty((len(rows), 0, self.width), np.float32)
        device = self.network.device
        padding = self.tokenizer.pad_token_id or 0
        if padding >= getattr(self._config, "vocab_size", np.inf):  # a token with no embedding
            padding = 0
        tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
        ids = pad_sequence(tensors, batch_first=True, padding_value=padding)
        mask = pad_sequence([torch.ones_like(row) for row in tensors], batch_first=True)
        states = self._layer_reader(ids.to(device), mask.to(device))
        return states.float().mean(0).cpu().numpy()


def _changes_its_weights(network: "PreTrainedModel") -> bool:
    """Test whether the first forward pass rescales the linear layers, as RWKV's does.

    A copy of such a network's weights, made before that pass, would give wrong vectors.
    """
    import torch

    layers = [layer for layer in network.modules() if type(layer) is torch.nn.Linear]
    before = [layer.weight[:1].nan_to_num() for layer in layers]
    ids = torch.arange(4)[None]
    with inference("cpu"):
        network(input_ids=ids, attention_mask=torch.ones_like(ids))
    after = [layer.weight[:1].nan_to_num() for layer in layers]
    return not all(map(torch.equal, before, after))


def _sees_padding(network: "PreTrainedModel") -> bool:
    """Test whether masked padding changes the other pieces' states, as in ConvBERT and FNet."""
    import torch

    ids = torch.tensor([[0, 1, 2, 3, 0, 0, 0, 0]])
    mask = torch.tensor([[1, 1, 1, 1, 0, 0, 0, 0]])
    with inference("cpu"):
        alone = network(input_ids=ids[:, :4], attention_mask=mask[:, :4], output_hidden_states=True)
        padded = network(input_ids=ids, attention_mask=mask, output_hidden_states=True)
    expected = alone.hidden_states[-1]
    difference = padded.hidden_states[-1][:, : expected.shape[1]] - expected
    return bool(difference.norm() > PADDING_TOLERANCE * expected.norm())


def _find_text_config(config: "PreTrainedConfig", model: str) -> "PreTrainedConfig":
    """Find the config of the text model, which a multimodal model nests in its own."""
    for part in (getattr(config, "text_config", None), config):
        if hasattr(part, "num_hidden_layers") and hasattr(part, "hidden_size"):
            return part
    raise InputError(f"{model}: a {config.model_type} model has no stack of layers that reads text")


def _find_text_encoder(network: "PreTrainedModel") -> "PreTrainedModel":
    """Pick the module that encodes text, out of an encoder-decoder or a multimodal model."""
    if network.config.is_encoder_decoder:
        return network.get_encoder()
    text_config = getattr(network.config, "text_config", None)
    for part in network.modules():
        if text_config is not None and isinstance(getattr(part, "config", None), type(text_config)):
            return part
    return network
