"""Choose the precision in which an encoder multiplies: bfloat16 where the hardware has it."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from isolingua.errors import InputError

PRECISION_VARIABLE = "ISOLINGUA_PRECISION"
AMPERE = 8  # the compute capability from which NVIDIA's GPUs multiply in bfloat16


def has_bfloat16(device: str | torch.device) -> bool:
    """Test whether this machine has the device, and the device multiplies in bfloat16 natively."""
    kind, _, index = str(device).partition(":")
    if kind == "auto":
        kind = "cuda" if torch.cuda.is_available() else "cpu"
        if torch.backends.mps.is_available():
            return False
    if kind == "cuda":
        # `torch.cuda.is_bf16_supported` says yes to every GPU of AMD's, so it cannot tell.
        number = int(index) if index.isdecimal() else 0
        if torch.version.cuda is None or number >= torch.cuda.device_count():
            return False
        return torch.cuda.get_device_capability(number)[0] >= AMPERE
    # Processors with AMX have this instruction set too. Older versions of torch do not say.
    capabilities: Mapping[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    is_native = capabilities.get("avx512_bf16", False)
    return kind == "cpu" and is_native and torch.backends.mkldnn.is_available()


def pick_precision(device: str | torch.device) -> str:
    """Return `ISOLINGUA_PRECISION`, or by default `bfloat16` if it is native, else `float32`."""
    chosen = os.environ.get(PRECISION_VARIABLE, "").strip().lower()
    if chosen in ("", "auto"):
        return "bfloat16" if has_bfloat16(device) else "float32"
    if chosen not in ("float32", "bfloat16"):
        raise InputError(f"{PRECISION_VARIABLE} must be auto, float32 or bfloat16, not {chosen!r}")
    return chosen


class _Float32Products(TorchFunctionMode):
    """Rounds a linear layer's inputs and output as autocast does, but multiplies in float32.

    It lets a worker that has no bfloat16 serve a client that has. Torch's own emulation is eight
    times as slow.
    """

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, arguments: Any = (), keywords: Any = None
    ) -> Any:
        if function is not torch.nn.functional.linear or keywords:
            return function(*arguments, **(keywords or {}))
        rounded = [None if tensor is None else tensor.bfloat16().float() for tensor in arguments]
        with torch.autocast(arguments[0].device.type, enabled=False):
            return function(*rounded).bfloat16()


@contextmanager
def bfloat16_autocast(device: torch.device, cache_weights: bool) -> Iterator[None]:
    """Run matrix products in bfloat16, whether or not the device has it.

    With `cache_weights`, a weight is cast once in the block, not at every use. Autocast does that
    only for weights that require gradients, and not in inference mode.
    """
    products = nullcontext() if has_bfloat16(device) else _Float32Products()
    with torch.autocast(device.type, torch.bfloat16, cache_enabled=cache_weights), products:
        yield
