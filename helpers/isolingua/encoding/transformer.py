"""A Hugging Face model as an encoder of words."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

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

STAGE_VERSION = 1
TOP_FOUR = (-4, -3, -2, -1)


class TransformerEncoder:
    """A Hugging Face model. Its weights load on first use, which a warm cache never needs."""

    def __init__(self, spec: Spec) -> None:
        self.spec, (model, layers, max_length, _) = spec, spec
        self.checkpoint = checkpoint = find_checkpoint(model)
        self.name = checkpoint.name + ("" if checkpoint.local else f"@{checkpoint.revision}")
        config = checkpoint.load("AutoConfig")
        depth, self.width = config.num_hidden_layers, config.hidden_size
        self.layers = layer_numbers(TOP_FOUR[-depth:] if layers is None else layers, depth, model)
        self.tokenizer = checkpoint.load("AutoTokenizer", add_prefix_space=True)
        if not self.tokenizer.is_fast:
            raise InputError(f"{model}: its tokenizer cannot say which word a piece belongs to")
        self.tokenizer.truncation_side = "right"
        self.specials = self.tokenizer.num_special_tokens_to_add()
        positions = getattr(config, "max_position_embeddings", 0) or max_length
        self.room = min(max_length, positions, self.tokenizer.model_max_length) - self.specials
        if self.room < 1:
            raise InputError(f"max_length must be more than {self.specials} for {model}")
        self.key = digest(STAGE_VERSION, checkpoint.revision, self.layers, self.room)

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

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        import torch
        from torch.nn.utils.rnn import pad_sequence

        encoded = self._tokenize(sentences, truncation=True, max_length=self.room + self.specials)
        ids, device = encoded["input_ids"], self.network.device
        vectors = [np.empty(0)] * len(sentences)
        for batch in length_batches([len(row) for row in ids], device.type):
            rows = [torch.tensor(ids[index], dtype=torch.long) for index in batch]
            inputs = pad_sequence(rows, True, self.tokenizer.pad_token_id or 0).to(device)
            mask = pad_sequence([torch.ones_like(row) for row in rows], True).to(device)
            with torch.inference_mode():
                output = self.network(inputs, attention_mask=mask, output_hidden_states=True)
                states = torch.stack([output.hidden_states[n] for n in self.layers]).mean(0)
            for index, pieces in zip(batch, states.cpu().numpy(), strict=True):
                vectors[index] = _pool(pieces, encoded.word_ids(index))
        return vectors


def _pool(pieces: np.ndarray, word_ids: list[int | None]) -> np.ndarray:
    """The mean of each word's pieces, at unit length."""
    owners = np.array([-1 if word is None else word for word in word_ids], dtype=int)
    belongs = np.arange(owners.max(initial=-1) + 1)[:, None] == owners
    sums = belongs.astype(np.float32) @ pieces[: len(owners)]
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30)
