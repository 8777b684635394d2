"""A causal language model behind one interface, whether given by name, folder or object."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from isolingua.compute.cache import digest
from isolingua.compute.models import find_checkpoint, pick_device, quiet_transformers
from isolingua.compute.onednn import accelerated
from isolingua.errors import InputError

DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}


class LanguageModel:
    """The weights of a named model load on first use, which a cached score never needs."""

    def __init__(self, model: Any, tokenizer: Any, dtype: str, device: str) -> None:
        if dtype not in DTYPES:
            raise InputError(f"dtype must be one of {', '.join(DTYPES)}, not {dtype!r}")
        self.dtype = DTYPES[dtype]
        self.given: Any = None
        if isinstance(model, str | Path):
            self.checkpoint = find_checkpoint(model)
            self.name, self.revision = self.checkpoint.name, self.checkpoint.revision
            self.config = self.checkpoint.load("AutoConfig")
            self.device = pick_device(device)
        elif isinstance(model, torch.nn.Module) and hasattr(model, "config"):
            given: Any = model
            self.given = given
            self.config = given.config
            self.name = given.name_or_path or type(model).__name__
            self.revision = _weights_digest(given)
            self.device = str(given.device) if device == "auto" else pick_device(device)
        else:
            raise InputError("model must be a name, a folder or a transformers model")
        self._require_causal()
        self.tokenizer = self._find_tokenizer(tokenizer)

    def _require_causal(self) -> None:
        from transformers.models.auto import modeling_auto as auto

        kind = self.config.model_type
        masked = kind in auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
        if self.config.is_encoder_decoder:
            problem = "an encoder-decoder model"
        elif masked and not getattr(self.config, "is_decoder", False):
            problem = "a masked language model"
        elif self.given is not None and self.given.get_output_embeddings() is None:
            problem = "a model with no output layer"
        else:
            return
        raise InputError(f"{self.name} is {problem}; scoring needs a causal one, such as GPT-2")

    def _find_tokenizer(self, tokenizer: Any) -> Any:
        if isinstance(tokenizer, str | Path):
            return find_checkpoint(tokenizer).load("AutoTokenizer")
        if tokenizer is not None:
            return tokenizer
        if self.given is None:
            return self.checkpoint.load("AutoTokenizer")
        if not self.given.name_or_path:
            raise InputError("this model object names no tokenizer; pass one as `tokenizer`")
        return find_checkpoint(self.given.name_or_path).load("AutoTokenizer")

    @property
    def context(self) -> int:
        """The most tokens that the model takes at once; 2,048 if it states no limit."""
        config = self.config.get_text_config()
        names = ("max_position_embeddings", "max_seq_len")
        return next((size for name in names if (size := getattr(config, name, 0))), 2048)

    @property
    def start_id(self) -> int:
        """BOS; failing that EOS, which is what precedes a document in such a model's training."""
        for holder in (self.tokenizer, self.config):
            for name in ("bos_token_id", "eos_token_id"):
                if isinstance(token := getattr(holder, name, None), int):
                    return token
        raise InputError(f"{self.name} has neither a BOS nor an EOS token; use start_token=False")

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Token ids with nothing added. A text that spells out a special token stays text."""
        if not texts:
            return []
        with quiet_transformers():
            encoded = self.tokenizer(texts, add_special_tokens=False, split_special_tokens=True)
        return encoded["input_ids"]

    @cached_property
    def _network(self) -> Any:
        if self.given is None:
            network = self.checkpoint.load("AutoModelForCausalLM", dtype=self.dtype)
            return accelerated(network.to(self.device))
        if self.given.dtype == self.dtype and str(self.given.device) == self.device:
            return self.given
        return copy.deepcopy(self.given).to(self.device, self.dtype)

    @contextmanager
    def running(self) -> Iterator[Any]:
        """The network with dropout and gradients off. A caller's object is left as it was."""
        network = self._network
        was_training = network.training
        try:
            with torch.no_grad(), quiet_transformers():
                yield network.eval()
        finally:
            network.train(was_training)


def _weights_digest(model: Any) -> str:
    weights = {
        name: digest(tensor.detach().cpu().reshape(-1).view(torch.uint8).numpy())
        for name, tensor in model.state_dict().items()
    }
    return digest(model.config.to_json_string(), weights)
