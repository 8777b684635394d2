"""Run a network's linear layers through oneDNN on x86 processors.

torch sends float32 matrix products to MKL, which takes a slow path on AMD processors. oneDNN does
not, and it can arrange the weights for the processor once, not at every call. The results are the
same to rounding error. These are the operators that `torch.compile` uses, without its compiler.
"""

from functools import partial
from typing import TYPE_CHECKING

import torch

from isolingua.compute.loading import inference
from isolingua.compute.models import fast_path_allowed

if TYPE_CHECKING:
    from transformers import PreTrainedModel

MOST_PARAMETERS = 500_000_000  # arranged weights are a second copy, too dear for a larger network
TYPICAL_ROWS = 1024
TILE = 2**20  # weights that are arranged at once during a call
FEWEST_OUTPUTS = 1024  # of such a tile
TOLERANCE = 1e-4  # as a share of the largest output


def available() -> bool:
    """Whether this processor and this build of torch have the operators."""
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return is_x86 and hasattr(torch.ops.mkldnn, "_linear_pointwise")


def accelerated(network: "PreTrainedModel", may_copy: bool = True) -> "PreTrainedModel":
    """Change a network that we loaded ourselves, for inference; never pass a caller's object.

    With `may_copy`, a small network's weights are arranged in advance, as a second copy.
    The change is undone unless a trial gives the same output after it as before.
    """
    if not (fast_path_allowed() and available() and network.device.type == "cpu"):
        return network
    network.requires_grad_(False)
    layers = [layer for layer in _linear_layers(network) if layer.weight.dtype == torch.float32]
    if not layers:
        return network
    expected = _trial(network)  # before any copy is made, as a first pass may change the weights
    try:
        _replace_products(layers, arrange=may_copy and network.num_parameters() <= MOST_PARAMETERS)
        gap = (_trial(network) - expected).abs().max()
        agrees = bool(gap <= TOLERANCE * expected.abs().max())
    except RuntimeError:  # a shape or a processor that oneDNN does not take
        agrees = False
    if not agrees:
        for layer in layers:
            vars(layer).pop("forward", None)
    return network


def changes_its_weights(network: "PreTrainedModel") -> bool:
    """Whether a network that has not yet run rescales its linear layers when it does, as RWKV."""
    layers = _linear_layers(network)
    before = [layer.weight[:1].nan_to_num() for layer in layers]
    _trial(network)
    after = [layer.weight[:1].nan_to_num() for layer in layers]
    return not all(map(torch.equal, before, after))


def _linear_layers(network: torch.nn.Module) -> list[torch.nn.Linear]:
    return [layer for layer in network.modules() if type(layer) is torch.nn.Linear]


def _trial(network: "PreTrainedModel") -> torch.Tensor:
    ids = torch.arange(4, device=network.device)[None]
    with inference(network.device.type):
        return network(input_ids=ids, attention_mask=torch.ones_like(ids))[0]


def _replace_products(layers: list[torch.nn.Linear], arrange: bool) -> None:
    for layer in layers:
        if arrange:
            weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight, TYPICAL_ROWS)
            layer.forward = partial(_product, weight, layer.bias)
        elif layer.weight.numel() > TILE:
            layer.forward = partial(_tiled_product, layer.weight, layer.bias)
        else:
            layer.forward = partial(_product, layer.weight, layer.bias)


def _product(weight: torch.Tensor, bias: torch.Tensor | None, x: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


def _tiled_product(
    weight: torch.Tensor, bias: torch.Tensor | None, x: torch.Tensor
) -> torch.Tensor:
    """A few outputs at a time, since oneDNN copies the weights that it is given unarranged."""
    outputs, inputs = weight.shape
    y = x.new_empty((*x.shape[:-1], outputs))
    step = max(TILE // inputs, FEWEST_OUTPUTS)
    for first in range(0, outputs, step):
        tile = slice(first, first + step)
        y[..., tile] = _product(weight[tile], None if bias is None else bias[tile], x)
    return y
