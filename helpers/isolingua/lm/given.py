"""A language model that is given as an object, which may hold more than its weights."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import torch

from isolingua.compute.cache import digest
from isolingua.compute.loading import inference
from isolingua.compute.models import explained, fast_path_allowed, pick_device
from isolingua.errors import InputError
from isolingua.lm.checks import not_causal, require_causal_config, try_network

if TYPE_CHECKING:
    from transformers import PreTrainedModel

LIBRARIES = ("torch", "transformers")  # their layers keep all their state in attributes
TORCH_ATTRIBUTES = frozenset(vars(torch.nn.Module()))


class GivenModel:
    """The caller's object is left as it was. A quantized one is run as it is."""

    def __init__(
        self, model: "PreTrainedModel", dtype: torch.dtype, device: "str | torch.device"
    ) -> None:
        self.model = model
        self.config = model.config
        self.name = model.name_or_path or type(model).__name__
        require_causal_config(self.name, self.config)
        if model.get_output_embeddings() is None:
            raise not_causal(self.name, "a model with no output layer")
        self.quantized = _is_quantized(model)
        self.dtype = model.dtype if self.quantized else dtype
        self.device = str(model.device) if device == "auto" else pick_device(device)
        with explained(f"{self.name}: its weights cannot be read, so pass its folder"):
            weights = {name: _content(value) for name, value in model.state_dict().items()}
        self.revision = digest(self.config.to_json_string(), weights)

        self.notes = ["quantized"] if self.quantized else []
        if getattr(model, "peft_config", None):
            self.notes.append(f"adapter:{'+'.join(_active_adapters(model)) or 'off'}")
        adapter = getattr(model, "active_peft_config", None)
        self.prompt_size = getattr(adapter, "num_virtual_tokens", None) or 0

    @property
    def batched(self) -> bool:
        _, agrees = self._trial
        return agrees and fast_path_allowed()

    @property
    def cache_key(self) -> list[str] | None:
        """None if the object holds code or state that no key could be sure to cover."""
        losses, _ = self._trial
        if self.quantized or not all(map(_is_standard, self.model.modules())):
            return None
        state = {name: _state(module) for name, module in self.model.named_modules()}
        return [self.revision, str(self.dtype), digest(state, losses, self.batched)]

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
    def _trial(self) -> tuple[np.ndarray, bool]:
        with self.running() as network:
            return try_network(self.name, network, self.device, self.quantized)

    @cached_property
    def _network(self) -> "PreTrainedModel":
        same_device = torch.empty(0, device=self.device).device == self.model.device
        if same_device and self.model.dtype == self.dtype:
            return self.model
        if self.quantized:
            raise InputError(f"{self.name} is quantized and cannot be moved; use device='auto'")
        with explained(f"{self.name}: cannot be copied to {self.device} as {self.dtype}"):
            return copy.deepcopy(self.model).to(self.device, self.dtype)


def _is_quantized(model: "PreTrainedModel") -> bool:
    if getattr(model, "is_quantized", False):
        return True
    if any("quantized" in type(module).__module__ for module in model.modules()):
        return True
    return any(
        type(weight.data) is not torch.Tensor or not weight.is_floating_point()
        for weight in model.parameters()
    )


def _active_adapters(model: "PreTrainedModel") -> list[str]:
    from peft.tuners.tuners_utils import BaseTunerLayer

    layers = [layer for layer in model.modules() if isinstance(layer, BaseTunerLayer)]
    if not layers:  # a learnt prompt
        return list(model.active_adapters) if model.has_active_enabled_adapter else []
    enabled = [layer for layer in layers if not layer.disable_adapters]
    return sorted({name for layer in enabled for name in layer.active_adapters})


def _from_libraries(code: object) -> bool:
    module = getattr(code, "__module__", None) or ""
    return module.partition(".")[0] in LIBRARIES


def _is_standard(module: torch.nn.Module) -> bool:
    """Whether a layer runs only code of torch and transformers: no adapter, hook or patch."""
    hooks = [
        *module._forward_pre_hooks.values(),
        *module._forward_hooks.values(),
        *torch.nn.modules.module._global_forward_pre_hooks.values(),
        *torch.nn.modules.module._global_forward_hooks.values(),
    ]
    functions = [value for value in vars(module).values() if callable(value)]
    return all(map(_from_libraries, [type(module), type(module).forward, *hooks, *functions]))


def _state(module: torch.nn.Module) -> dict[str, str]:
    """All that a layer holds beside its parameters and the layers inside it."""
    state = {"class": type(module).__qualname__}
    for name, value in vars(module).items():
        if name not in TORCH_ATTRIBUTES:
            state[name] = _content(value)
    for name, buffer in module.named_buffers(recurse=False):
        state[name] = _content(buffer)
    return state


def _content(value: object) -> str:
    if isinstance(value, tuple | list):
        return digest([_content(item) for item in value])
    if isinstance(value, set | frozenset):
        return digest(sorted(map(_content, value)))
    if not isinstance(value, torch.Tensor):
        return repr(value)
    tensor = value.detach()
    if tensor.is_quantized or type(tensor) is not torch.Tensor:
        tensor = tensor.dequantize()
    return digest(tensor.cpu().reshape(-1).view(torch.uint8).numpy())
