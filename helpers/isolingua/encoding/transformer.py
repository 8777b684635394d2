"""A Hugging Face model as an encoder of words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from isolingua.compute.cache import digest
from isolingua.compute.models import (
    find_checkpoint,
    length_batches,
    pick_device,
    quiet_transformers,
)
from isolingua.encoding.interface import Spec, layer_numbers
from isolingua.errors import InputError

if TYPE_CHECKING:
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
    """A Hugging Face model. Its weights load on first use, which a warm cache never needs."""

    def __init__(self, spec: Spec) -> None:
        self.spec, (model, layers, max_length, _) = spec, spec
        self.checkpoint = checkpoint = find_checkpoint(model)
        self.name = checkpoint.name + ("" if checkpoint.local else f"@{checkpoint.revision}")
        config = checkpoint.load("AutoConfig")
        depth, self.width = config.num_hidden_layers, config.hidden_size
        self.depth = depth
        self.layers = layer_numbers(TOP_FOUR[-depth:] if layers is None else layers, depth, model)
        self.tokenizer = checkpoint.load("AutoTokenizer", add_prefix_space=True)
        if not self.tokenizer.is_fast:
            raise InputError(f"{model}: its tokenizer cannot say which word a piece belongs to")
        self.tokenizer.truncation_side = "right"
        self.special_pieces = self.tokenizer.num_special_tokens_to_add()
        positions = max(getattr(config, "max_position_embeddings", 0), 0) or max_length
        self.max_pieces = (
            min(max_length, positions, self.tokenizer.model_max_length) - self.special_pieces
        )
        if self.max_pieces < 1:
            raise InputError(f"max_length must be more than {self.special_pieces} for {model}")
        self.key = digest(STAGE_VERSION, checkpoint.revision, self.layers, self.max_pieces)

    @property
    def room(self) -> int:
        """Another name for `max_pieces`."""
        return self.max_pieces

    @property
    def specials(self) -> int:
        """Another name for `special_pieces`."""
        return self.special_pieces

    def _tokenize(self, sentences: Sequence[Sequence[str]], **options: Any) -> Any:
        with quiet_transformers():
            return self.tokenizer(
                [list(words) for words in sentences],
                is_split_into_words=True,
                split_special_tokens=True,
                **options,
            )

    def piece_ids(self, words: Sequence[str]) -> list[list[int]]:
        ids: list[list[int]] = []
        for first in range(0, len(words), 4096):
            alone = [[word] for word in words[first : first + 4096]]
            ids += self._tokenize(alone, add_special_tokens=False)["input_ids"]
        return ids

    def pieces(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        ids, unknown = self.piece_ids(words), {self.tokenizer.unk_token_id}
        sizes = np.array([len(word) for word in ids], dtype=np.int32)
        return sizes, np.array([not unknown.issuperset(word) for word in ids], dtype=bool)

    @cached_property
    def network(self) -> Any:
        import torch

        from isolingua.compute.onednn import accelerated

        network = self.checkpoint.load("AutoModel", dtype=torch.float32)
        network = network.get_encoder() if network.config.is_encoder_decoder else network
        return accelerated(network.to(pick_device(self.spec.device)).eval())

    @cached_property
    def _read_layers(self) -> "LayerReader":
        from isolingua.encoding.layers import LayerReader

        return LayerReader(self.network, self.layers, self.depth)

    def _run(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, PieceVectors]]:
        """Each sentence's number and pieces, in the order in which they are computed."""
        import torch
        from torch.nn.utils.rnn import pad_sequence

        if not len(sentences):
            return
        limit = self.max_pieces + self.special_pieces
        encoded = self._tokenize(sentences, truncation=True, max_length=limit)
        ids = encoded["input_ids"]
        device = self.network.device
        for batch in length_batches([len(row) for row in ids], device.type):
            rows = [torch.tensor(ids[index], dtype=torch.long) for index in batch]
            inputs = pad_sequence(rows, True, self.tokenizer.pad_token_id or 0).to(device)
            mask = pad_sequence([torch.ones_like(row) for row in rows], True).to(device)
            states = self._read_layers(inputs, mask).mean(0).cpu().numpy()
            for index, vectors in zip(batch, states, strict=True):
                word_ids = encoded.word_ids(index)
                words = np.array([-1 if word is None else word for word in word_ids], dtype=int)
                kept = np.flatnonzero(words >= 0)
                yield index, PieceVectors(vectors[kept], words[kept])

    def encode_pieces(self, sentences: Sequence[Sequence[str]]) -> list[PieceVectors]:
        """For each sentence, the vectors of its first `max_pieces` pieces, and their words."""
        found = dict(self._run(sentences))
        return [found[index] for index in range(len(sentences))]

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each sentence, a unit row a word: the pooled form of `encode_pieces`."""
        found = {index: pieces.pooled() for index, pieces in self._run(sentences)}
        return [found[index] for index in range(len(sentences))]
