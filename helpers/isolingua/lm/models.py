"""A causal language model behind one interface, given by name, by folder or as an object."""

import copy
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

import torch
from transformers.models.auto.modeling_auto import (
    MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
)

from isolingua.compute.cache import digest
from isolingua.compute.loading import check_once, inference, load_network
from isolingua.compute.models import (
    Checkpoint,
    explain_errors,
    fast_path_allowed,
    find_checkpoint,
    pick_device,
)
from isolingua.compute.tokenization import load_tokenizer
from isolingua.errors import InputError
from isolingua.lm.checks import check_network, not_causal_error, require_causal_config
from isolingua.lm.token_counts import as_tokenizer

# Importing these classes takes seconds, which a score from the cache need not wait for.
if TYPE_CHECKING:
    from transformers import PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}


class LanguageModel(ABC):
    """What scoring needs of a model.

    Attributes:
        name: Its name in messages.
        revision: Its commit on the hub, or a digest of its weights.
        config, dtype, device: Its transformers config, and how it is run.
        notes: What its signature must add, such as `quantized`.
        prompt_size: The tokens of context that an adapter's learnt prompt takes up.
    """

    name: str
    revision: str
    config: "PreTrainedConfig"
    dtype: torch.dtype
    device: str
    notes: list[str]
    prompt_size: int = 0

    @property
    @abstractmethod
    def tokenizer(self) -> "PreTrainedTokenizerBase":
        """The model's own tokenizer."""

    @property
    @abstractmethod
    def can_batch(self) -> bool:
        """Whether texts may be scored in padded batches."""

    @abstractmethod
    def check(self) -> list[str] | None:
        """Refuse a model that cannot score. Return its cache key, or None if it has none."""

    @abstractmethod
    def running(self) -> AbstractContextManager["PreTrainedModel"]:
        """Lend the network, with dropout and gradients off."""


class SavedModel(LanguageModel):
    """A model on the hub or in a folder. Once it is checked, cached scores load no weights."""

    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype, device: str) -> None:
        self.checkpoint = checkpoint
        self.name = checkpoint.name
        self.revision = checkpoint.revision
        self.config = checkpoint.load("AutoConfig")
        self.dtype = dtype
        self.device = device
        require_causal_config(self.name, self.config)
        self.notes = ["quantized"] if getattr(self.config, "quantization_config", None) else []
        if checkpoint.base is not None:
            self.prompt_size = checkpoint.adapter_settings().get("num_virtual_tokens") or 0
        self._lock = RLock()  # a forward pass puts hooks on the network, so threads take turns

    @cached_property
    def tokenizer(self) -> "PreTrainedTokenizerBase":
        return load_tokenizer(self.checkpoint)

    @property
    def can_batch(self) -> bool:
        return fast_path_allowed() and not self._quirks["differs_in_batches"]

    def check(self) -> list[str]:
        flags = sorted(name for name, found in self._quirks.items() if found)
        if not fast_path_allowed():
            flags.append("plain")
        return [self.revision, str(self.dtype), *flags]

    @contextmanager
    def running(self) -> Iterator["PreTrainedModel"]:
        with self._lock, inference(self.device):
            yield self._network

    @cached_property
    def _quirks(self) -> dict[str, bool]:
        with self._lock:
            use = f"language model in {self.dtype}"
            return check_once(self.checkpoint, use, self._find_quirks)

    def _find_quirks(self) -> dict[str, bool]:
        """Check the network, and return the flags that set its cache key apart."""
        is_quantized = "quantized" in self.notes
        batches_agree = check_network(self.name, self._network, self.device, is_quantized)
        # RWKV halves its weights every few layers, in place, when it first runs.
        is_rwkv = self.config.model_type == "rwkv"
        changes_weights = is_rwkv and 0 < self.config.rescale_every < self.config.num_hidden_layers
        return {"changes_its_weights": changes_weights, "differs_in_batches": not batches_agree}

    @cached_property
    def _network(self) -> "PreTrainedModel":
        kind = self.config.model_type
        if kind in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
            auto_class = "AutoModelForCausalLM"
        elif kind in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES:
            auto_class = "AutoModelForImageTextToText"
        else:
            raise not_causal_error(self.name, f"a {kind} model, which predicts no next token")
        network = load_network(self.checkpoint, auto_class, self.dtype)
        with explain_errors(f"{self.name}: cannot be moved to {self.device}"):
            return network.to(self.device)


class ModelObject(LanguageModel):
    """The caller's own object, which is left as it was. A quantized one is run as it is.

    Its scores are never cached: a hook, a patch or an attribute can change what it computes, and no
    key could be sure to cover them all.
    """

    def __init__(
        self, model: "PreTrainedModel", dtype: torch.dtype, device: str | torch.device
    ) -> None:
        self.model = model
        self.name = model.name_or_path or type(model).__name__
        self.config = model.config
        require_causal_config(self.name, self.config)
        if model.get_output_embeddings() is None:
            raise not_causal_error(self.name, "a model with no output layer")
        self.is_quantized = _is_quantized(model)
        self.dtype = model.dtype if self.is_quantized else dtype
        self.device = str(model.device) if device == "auto" else pick_device(device)
        with explain_errors(f"{self.name}: its weights cannot be read, so pass its folder"):
            weights = {name: _digest_weight(value) for name, value in model.state_dict().items()}
        self.revision = digest(self.config.to_json_string(), weights)

        self.notes = ["quantized"] if self.is_quantized else []
        if getattr(model, "peft_config", None):
            self.notes.append(f"adapter:{'+'.join(_active_adapters(model)) or 'off'}")
        adapter = getattr(model, "active_peft_config", None)
        self.prompt_size = getattr(adapter, "num_virtual_tokens", None) or 0
        self._batches_agree = False  # until `check` has shown it

    @property
    def tokenizer(self) -> "PreTrainedTokenizerBase":
        return as_tokenizer(self.model)

    @property
    def can_batch(self) -> bool:
        return fast_path_allowed() and self._batches_agree

    def check(self) -> None:
        with self.running() as network:
            self._batches_agree = check_network(self.name, network, self.device, self.is_quantized)

    @contextmanager
    def running(self) -> Iterator["PreTrainedModel"]:
        network = self._network
        modes = {module: module.training for module in network.modules()}
        try:
            with inference(self.device):
                yield network.eval()
        finally:
            for module, was_training in modes.items():
                module.training = was_training

    @cached_property
    def _network(self) -> "PreTrainedModel":
        """The object itself, or a copy if it needs another device or dtype."""
        same_device = torch.empty(0, device=self.device).device == self.model.device
        if same_device and self.model.dtype == self.dtype:
            return self.model
        if self.is_quantized:
            raise InputError(f"{self.name} is quantized and cannot be moved; use device='auto'")
        with explain_errors(f"{self.name}: cannot be copied to {self.device} as {self.dtype}"):
            return copy.deepcopy(self.model).to(self.device, self.dtype)


def _is_quantized(model: "PreTrainedModel") -> bool:
    """Detect quantization by transformers, by torch's own layers, or by a subclass of tensor."""
    if getattr(model, "is_quantized", False):
        return True
    if any("quantized" in type(module).__module__ for module in model.modules()):
        return True
    return any(
        type(weight.data) is not torch.Tensor or not weight.is_floating_point()
        for weight in model.parameters()
    )


def _active_adapters(model: "PreTrainedModel") -> list[str]:
    """List the PEFT adapters that are switched on."""
    from peft.tuners.tuners_utils import BaseTunerLayer

    layers = [layer for layer in model.modules() if isinstance(layer, BaseTunerLayer)]
    if not layers:  # a learnt prompt
        return list(model.active_adapters) if model.has_active_enabled_adapter else []
    enabled = [layer for layer in layers if not layer.disable_adapters]
    return sorted({name for layer in enabled for name in layer.active_adapters})


def _digest_weight(value: object) -> str:
    """Hash an entry of a state dict. A quantized layer's may be a tuple of tensors, or a dtype."""
    if isinstance(value, tuple | list):
        return digest([_digest_weight(item) for item in value])
    if not isinstance(value, torch.Tensor):
        return repr(value)
    tensor = value.detach()
    if tensor.is_quantized or type(tensor) is not torch.Tensor:
        tensor = tensor.dequantize()
    return digest(tensor.cpu().reshape(-1).view(torch.uint8).numpy())


# At most one model, under all that decides how it was loaded. `lru_cache` would hold the old model
# in memory while the next one is made.
_last_model: dict[tuple[object, ...], SavedModel] = {}
_last_model_lock = RLock()


def open_model(
    model: "str | Path | PreTrainedModel", dtype: str, device: str | torch.device
) -> LanguageModel:
    """Wrap a name, a folder or an object. The last saved model is reused until its files change."""
    if dtype not in DTYPES:
        raise InputError(f"dtype must be one of {', '.join(DTYPES)}, not {dtype!r}")
    if isinstance(model, torch.nn.Module) and hasattr(model, "get_output_embeddings"):
        return ModelObject(model, DTYPES[dtype], device)
    if not isinstance(model, str | os.PathLike):
        kind = type(model).__name__
        raise InputError(f"model must be a name, a folder or a transformers model, not {kind}")

    checkpoint = find_checkpoint(os.fspath(model))
    device = pick_device(device)
    key = (checkpoint, checkpoint.offline, dtype, device)
    with _last_model_lock:
        if key not in _last_model:
            _last_model.clear()
            _last_model[key] = SavedModel(checkpoint, DTYPES[dtype], device)
        return _last_model[key]


def drop_last_model() -> None:
    """Let go of the model that `open_model` keeps."""
    with _last_model_lock:
        _last_model.clear()
