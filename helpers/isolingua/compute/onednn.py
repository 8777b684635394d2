"""Run a network's linear layers through oneDNN on x86 processors.

torch sends float32 matrix products to MKL, which takes a slow path on AMD processors. oneDNN does
not, and it can arrange the weights for the processor once, not at every call. The results are the
same to rounding error. These are the operators that `torch.compile` uses, without its compiler.
"""

from functools import partial
from typing import Any

import torch

MOST_PARAMETERS = 500_000_000  # arranged weights are a second copy, too dear for a larger network
TYPICAL_ROWS = 1024


def _forward(weight: torch.Tensor, bias: Any, x: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


def accelerated(network: Any) -> Any:
    """Change a network that we loaded ourselves, for inference; never pass a caller's object."""
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    available = hasattr(torch.ops.mkldnn, "_linear_pointwise")
    if not (x86 and available and network.device.type == "cpu"):
        return network
    arrange = network.num_parameters() <= MOST_PARAMETERS
    for layer in network.requires_grad_(False).modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32:
            weight = layer.weight
            if arrange:
                weight = torch.ops.mkldnn._reorder_linear_weight(weight, TYPICAL_ROWS)
            layer.forward = partial(_forward, weight, layer.bias)
    return network
