"""The loss and rank of every token, in batches by length and with logits taken in chunks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from isolingua.compute.models import length_batches

LOGIT_BUDGET = 2**24  # logits held at once: 64 MB in float32, whatever the vocabulary


class Window(NamedTuple):
    """Feed `ids[:-1]`; predict the last `scored` of `ids`."""

    ids: list[int]
    scored: int


def sliding_windows(ids: list[int], size: int) -> list[Window]:
    """Windows that predict each token after the first exactly once.

    After the first window each one moves on by half its size, so that every token has at least
    half a window of context.
    """
    windows: list[Window] = []
    done = 1
    while done < len(ids):
        end = min(len(ids), done + (max(size // 2, 1) if windows else size))
        windows.append(Window(ids[max(0, end - size - 1) : end], end - done))
        done = end
    return windows


def _logit_chunks(
    network: Any, inputs: torch.Tensor, mask: torch.Tensor, wanted: torch.Tensor
) -> Iterator[torch.Tensor]:
    """The logits at the wanted positions, a few rows at a time.

    The first pass stops the hidden states at the door of the output layer. Each chunk of them is
    then swapped in during a pass over one token. Calling the output layer directly would be
    simpler, but would skip the scaling or capping that models such as Gemma apply after it.
    """
    states: list[torch.Tensor] = []

    def hold_back(_: Any, arguments: tuple[torch.Tensor, ...]) -> torch.Tensor:
        states.append(arguments[0][wanted])
        return arguments[0][:1, :1]

    head = network.get_output_embeddings()
    with head.register_forward_pre_hook(hold_back):
        output = network(input_ids=inputs, attention_mask=mask, use_cache=False).logits
    if not states:  # the model multiplies by the layer's weights without calling it
        yield output[wanted]
        return
    for chunk in states[0].split(max(LOGIT_BUDGET // output.shape[-1], 1)):
        with head.register_forward_pre_hook(lambda *_, chunk=chunk: chunk[None]):
            logits = network(input_ids=inputs[:1, :1], use_cache=False).logits[0]
        yield logits


def score_windows(
    network: Any, windows: list[Window], device: str, bar: Any
) -> tuple[np.ndarray, np.ndarray]:
    """Nats and ranks of the scored tokens of all the windows, in order."""
    ends = np.cumsum([window.scored for window in windows])
    nats, ranks = np.empty(ends[-1], np.float32), np.empty(ends[-1], np.int32)
    for batch in length_batches([len(window.ids) - 1 for window in windows], device):
        rows = [windows[index] for index in batch]
        # Padding goes on the right, where no earlier token of a causal model can see it.
        ids = pad_sequence([torch.tensor(row.ids) for row in rows], batch_first=True).to(device)
        sizes = torch.tensor([(len(row.ids) - 1, row.scored) for row in rows], device=device)
        positions = torch.arange(ids.shape[1] - 1, device=device)
        mask = positions < sizes[:, :1]
        wanted = mask & (positions >= sizes[:, :1] - sizes[:, 1:])
        targets = ids[:, 1:][wanted]
        places = np.concatenate([np.arange(ends[i] - windows[i].scored, ends[i]) for i in batch])
        done = 0
        for logits in _logit_chunks(network, ids[:, :-1], mask.long(), wanted):
            logits, part = logits.float(), slice(done, done + len(logits))
            right = logits.gather(1, targets[part, None])
            nats[places[part]] = (logits.logsumexp(1) - right[:, 0]).cpu().numpy()
            ranks[places[part]] = 1 + logits.gt_(right).sum(1).cpu().numpy()
            done = part.stop
        bar.update(done)
    return nats, ranks
