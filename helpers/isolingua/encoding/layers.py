"""Read the hidden states of chosen layers, without running the layers above them."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import torch

from isolingua.compute.models import fast_path_allowed

if TYPE_CHECKING:
    from transformers import PreTrainedModel


class _EarlyExit(Exception):
    """Raised by a hook to end the forward pass at the highest layer that is wanted."""


class LayerReader:
    """Reads hidden states through temporary hooks, so the network itself is not changed.

    Layer n is the input of block n, so the forward pass can exit there, before any final norm.
    Where a trial shows that this does not hold, as in ALBERT and XLNet, the whole network is run.
    """

    def __init__(self, network: "PreTrainedModel", layers: Sequence[int], depth: int) -> None:
        self.network = network
        self.layers = list(layers)
        self.blocks = None
        if max(layers) < depth and fast_path_allowed():
            self.blocks = self._find_blocks(depth)

    @torch.no_grad()
    def __call__(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Return the hidden states, of shape (layers, sentences, pieces, width)."""
        if self.blocks is None:
            return torch.stack(self._run_all_blocks(ids, mask))
        return torch.stack(self._run_until_exit(ids, mask, self.blocks))

    def _run_all_blocks(self, ids: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
        """Run every block, and take the states that transformers reports."""
        output = self.network(ids, attention_mask=mask, output_hidden_states=True)
        return [output.hidden_states[layer] for layer in self.layers]

    def _run_until_exit(
        self, ids: torch.Tensor, mask: torch.Tensor, blocks: torch.nn.ModuleList
    ) -> list[torch.Tensor]:
        """Record the input of each wanted block, and stop at the last of them."""
        states: dict[int, torch.Tensor] = {}
        thread = threading.get_ident()

        def record(layer: int, _: object, arguments: tuple, keywords: dict[str, Any]) -> None:
            if threading.get_ident() != thread:  # another thread is running the same network
                return
            state = arguments[0] if arguments else keywords.get("hidden_states")
            if isinstance(state, torch.Tensor):
                states[layer] = state
            if layer == max(self.layers):
                raise _EarlyExit

        with ExitStack() as hooks, suppress(_EarlyExit):
            for layer in self.layers:
                hook = partial(record, layer)
                hooks.enter_context(blocks[layer].register_forward_pre_hook(hook, with_kwargs=True))
            self.network(ids, attention_mask=mask)
        return [states[layer] for layer in self.layers if layer in states]

    @torch.no_grad()
    def _find_blocks(self, depth: int) -> torch.nn.ModuleList | None:
        """Find the list of blocks whose inputs are the network's hidden states, if there is one."""
        ids = torch.tensor([[0, 1, 2, 3], [3, 2, 1, 0]], device=self.network.device)
        mask = torch.ones_like(ids)
        mask[1, -1] = 0
        expected = self._run_all_blocks(ids, mask)
        for module in self.network.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == depth:
                found = self._run_until_exit(ids, mask, module)
                if len(found) == len(expected) and all(map(_agree, found, expected)):
                    return module
        return None


def _agree(first: torch.Tensor, second: torch.Tensor) -> bool:
    """Test whether two states are equal up to rounding error."""
    return first.shape == second.shape and torch.allclose(first, second, rtol=1e-5, atol=1e-6)
