"""Run a network's linear layers through oneDNN on x86 processors.

torch sends float32 matrix products to MKL, which takes a slow path on AMD processors, but sends
convolutions to oneDNN, which does not. A linear layer is a 1x1 convolution, to rounding error.
"""

from functools import partial
from typing import Any

import torch

FEWEST_ROWS = 64  # below this, rearranging the weights costs more than it saves


def _forward(layer: torch.nn.Linear, x: torch.Tensor) -> torch.Tensor:
    width = layer.in_features
    if x.numel() < FEWEST_ROWS * width:
        return torch.nn.functional.linear(x, layer.weight, layer.bias)
    image = x.reshape(1, -1, 1, width).permute(0, 3, 1, 2)
    kernel = layer.weight.view(-1, 1, 1, width).permute(0, 3, 1, 2)
    y = torch.mkldnn_convolution(image, kernel, layer.bias, (0, 0), (1, 1), (1, 1), 1)
    return y.permute(0, 2, 3, 1).reshape(*x.shape[:-1], -1)


def accelerated(network: Any) -> Any:
    """Change a network that we loaded ourselves; never pass a caller's object."""
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if x86 and torch.backends.mkldnn.is_available() and network.device.type == "cpu":
        for layer in network.modules():
            if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32:
                layer.forward = partial(_forward, layer)
    return network
