"""A language model that is given by name or folder, the last of which stays loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING

import torch

from isolingua.compute.loading import Findings, checked_once, inference, load_network
from isolingua.compute.models import Checkpoint, explained, fast_path_allowed
from isolingua.compute.tokenization import load_tokenizer
from isolingua.lm.checks import not_causal, require_causal_config, try_network

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase


class NamedModel:
    """Once it has passed its checks, a cached score never loads its weights."""

    prompt_size = 0

    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype, device: str) -> None:
        self.checkpoint = checkpoint
        self.dtype = dtype
        self.device = device
        self.name = checkpoint.name
        self.revision = checkpoint.revision
        self.config = checkpoint.load("AutoConfig")
        require_causal_config(self.name, self.config)
        self.notes = ["quantized"] if getattr(self.config, "quantization_config", None) else []
        if checkpoint.base is not None:
            self.prompt_size = checkpoint.adapter_settings().get("num_virtual_tokens") or 0
        self._lock = RLock()  # a pass puts hooks on the network, so threads take turns

    @cached_property
    def tokenizer(self) -> "PreTrainedTokenizerBase":
        return load_tokenizer(self.checkpoint)

    @property
    def batched(self) -> bool:
        return fast_path_allowed() and not self._findings["differs_in_batches"]

    @property
    def cache_key(self) -> list[str] | None:
        peculiarities = sorted(name for name, found in self._findings.items() if found)
        if not fast_path_allowed():
            peculiarities.append("plain")
        return [self.revision, str(self.dtype), *peculiarities]

    @contextmanager
    def running(self) -> Iterator["PreTrainedModel"]:
        with self._lock, inference(self.device):
            yield self._network

    @cached_property
    def _findings(self) -> Findings:
        with self._lock:
            return checked_once(self.checkpoint, f"language model in {self.dtype}", self._check)

    def _check(self) -> Findings:
        _, agrees = try_network(self.name, self._network, self.device, "quantized" in self.notes)
        config = self.config
        changes = (
            config.model_type == "rwkv" and 0 < config.rescale_every < config.num_hidden_layers
        )
        return {"changes_its_weights": changes, "differs_in_batches": not agrees}

    @cached_property
    def _network(self) -> "PreTrainedModel":
        from transformers.models.auto import modeling_auto

        kind = self.config.model_type
        auto_class = "AutoModelForCausalLM"
        if kind not in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
            if kind not in modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES:
                raise not_causal(self.name, f"a {kind} model, which predicts no next token")
            auto_class = "AutoModelForImageTextToText"
        network = load_network(self.checkpoint, auto_class, self.dtype)
        with explained(f"{self.name}: cannot be moved to {self.device}"):
            return network.to(self.device)


_kept: dict[tuple[Checkpoint, torch.dtype, str, bool, bool], NamedModel] = {}
_kept_lock = RLock()


def kept_model(checkpoint: Checkpoint, dtype: torch.dtype, device: str) -> NamedModel:
    """The model of the last call, if neither its files nor these settings have changed."""
    key = (checkpoint, dtype, device, checkpoint.offline, fast_path_allowed())
    with _kept_lock:
        if key not in _kept:
            _kept.clear()
            _kept[key] = NamedModel(checkpoint, dtype, device)
        return _kept[key]


def forget_model() -> None:
    """Free the memory of the model that `score` keeps from its last call."""
    with _kept_lock:
        _kept.clear()
