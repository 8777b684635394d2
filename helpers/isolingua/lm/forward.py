"""The loss and rank of every token, in batches by length and with logits taken in chunks."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from isolingua.compute.models import length_batches

if TYPE_CHECKING:
    from tqdm import tqdm
    from transformers import PreTrainedModel

LOGIT_BUDGET = 2**23  # logits held at once: 32 MB in float32, whatever the vocabulary
ACCELERATOR_FACTOR = 4  # times as many on any device but the CPU
PROBE_RANGE = 1e4  # beyond any cap on logits, and within float16


class Window(NamedTuple):
    """Feed `ids[:-1]`; predict the last `scored` of `ids`."""

    ids: list[int]
    scored: int


def sliding_windows(
    ids: list[int], size: int, given: int = 1, repeat_start: bool = False
) -> list[Window]:
    """Windows that predict each token after the first `given` exactly once.

    After the first window each one moves on by half its size, so that every token has at least
    half a window of context. With `repeat_start`, the given tokens begin every window.
    """
    windows: list[Window] = []
    start = ids[:given] if repeat_start else []
    text_size = size + 1 - len(start)
    step = min(max(size // 2, 1), text_size)
    done = given
    while done < len(ids):
        if windows:
            end = min(len(ids), done + step)
            window = start + ids[end - text_size : end]
        else:
            end = min(len(ids), size + 1)
            window = ids[:end]
        windows.append(Window(window, end - done))
        done = end
    return windows


def score_windows(
    network: "PreTrainedModel",
    windows: list[Window],
    device: str,
    bar: "tqdm | None" = None,
    batched: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """Nats and ranks of the scored tokens of all the windows, in order.

    Unless `batched`, each window gets one plain pass of its own.
    """
    ends = np.cumsum([window.scored for window in windows])
    nats = np.empty(ends[-1], np.float32)
    ranks = np.empty(ends[-1], np.int32)
    lengths = [len(window.ids) - 1 for window in windows]
    batches = length_batches(lengths, device) if batched else np.arange(len(windows))[:, None]
    for batch in batches:
        rows = [windows[index] for index in batch]
        scored_ids = [token for row in rows for token in row.ids[-row.scored :]]
        targets = torch.tensor(scored_ids, device=device)
        spans = [np.arange(ends[index] - windows[index].scored, ends[index]) for index in batch]
        places = np.concatenate(spans)
        chunks = _batch_logits(network, rows, device) if batched else _logits(network, rows, device)
        done = 0
        for chunk in chunks:
            logits = chunk.float()
            part = slice(done, done + len(logits))
            target_logits = logits.gather(1, targets[part, None])
            nats[places[part]] = (logits.logsumexp(1) - target_logits[:, 0]).cpu().numpy()
            ranks[places[part]] = 1 + logits.gt_(target_logits).sum(1).cpu().numpy()
            done = part.stop
        if bar is not None:
            bar.update(done)
    return nats, ranks


def _logits(
    network: "PreTrainedModel", windows: Sequence[Window], device: str
) -> Iterator[torch.Tensor]:
    """The logits of each window's scored tokens, counted from the end, past any learnt prompt."""
    for window in windows:
        inputs = torch.tensor([window.ids[:-1]], device=device)
        output = network(input_ids=inputs, attention_mask=torch.ones_like(inputs), use_cache=False)
        yield output.logits[0, -window.scored :]


def _batch_logits(
    network: "PreTrainedModel", windows: Sequence[Window], device: str
) -> Iterator[torch.Tensor]:
    """The logits of the windows' scored tokens, a few rows at a time.

    The first pass stops the hidden states at the door of the output layer, and sends a probe on
    from there. If the probe comes out unchanged, the layer is called on each chunk of the states.
    Models such as Gemma scale or cap its output. There each chunk is swapped in during a pass over
    one token.
    """
    # Padding goes on the right, where no earlier token of a causal model can see it.
    ids = pad_sequence([torch.tensor(window.ids) for window in windows], batch_first=True)
    inputs = ids[:, :-1].to(device)
    lengths = torch.tensor([[len(window.ids) - 1] for window in windows], device=device)
    scored = torch.tensor([[window.scored] for window in windows], device=device)
    positions = torch.arange(inputs.shape[1], device=device)
    mask = positions < lengths
    wanted = mask & (positions >= lengths - scored)
    states: list[torch.Tensor] = []
    probes: list[torch.Tensor] = []

    def hold_back(_: torch.nn.Module, arguments: tuple[torch.Tensor, ...]) -> torch.Tensor:
        states.append(arguments[0][wanted])
        return arguments[0][:1, :1]

    def send_probe(_: torch.nn.Module, __: object, head_output: torch.Tensor) -> torch.Tensor:
        probe = torch.linspace(-PROBE_RANGE, PROBE_RANGE, head_output.numel()).to(head_output)
        probes.append(probe.view_as(head_output))
        return probes[-1].clone()  # the model may change it in place

    head = network.get_output_embeddings()
    with head.register_forward_pre_hook(hold_back), head.register_forward_hook(send_probe):
        output = network(input_ids=inputs, attention_mask=mask.long(), use_cache=False).logits
    if not states:  # the model multiplies by the layer's weights without calling it
        yield output[wanted]
        return
    head_is_last = torch.equal(output, probes[0])
    budget = LOGIT_BUDGET if device == "cpu" else ACCELERATOR_FACTOR * LOGIT_BUDGET
    for chunk in states[0].split(max(budget // output.shape[-1], 1)):
        if head_is_last:
            yield head(chunk[None])[0]
            continue
        with head.register_forward_pre_hook(lambda *_, chunk=chunk: chunk[None]):
            logits = network(input_ids=inputs[:1, :1], use_cache=False).logits[0]
        yield logits
