"""The forward pass: each token's loss and rank, over sliding windows and in bounded memory."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from isolingua.compute.models import length_batches

if TYPE_CHECKING:
    from tqdm import tqdm
    from transformers import PreTrainedModel

# The logits held at once: 32 MB in float32, whatever the vocabulary.
LOGIT_BUDGET = 2**23
# A GPU has the memory for this many times more, and needs larger chunks to be kept busy.
ACCELERATOR_FACTOR = 4
# The probe's values run to this size, which is beyond any cap on logits and within float16.
PROBE_RANGE = 1e4


class Window(NamedTuple):
    """One forward pass, which is fed `ids[:-1]` and predicts the last `scored` of `ids`."""

    ids: list[int]
    scored: int


def sliding_windows(
    ids: list[int], size: int, unscored: int = 1, repeat_start: bool = False
) -> list[Window]:
    """Cut a text into windows that score each token after the first `unscored` exactly once.

    After the first window each one moves on by half its size, so that every token has at least
    half a window of context. With `repeat_start`, the unscored tokens begin every window.
    """
    windows: list[Window] = []
    start = ids[:unscored] if repeat_start else []
    text_size = size + 1 - len(start)
    step = min(max(size // 2, 1), text_size)
    done = unscored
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
    """Return the loss in nats and the rank of each scored token of the windows, in order.

    Unless `batched`, each window gets a forward pass of its own, with no padding and no hooks.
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
        positions = np.concatenate(spans)
        find_logits = _batch_logits if batched else _unbatched_logits
        done = 0
        for chunk in find_logits(network, rows, device):
            logits = chunk.float()
            part = slice(done, done + len(logits))
            target_logits = logits.gather(1, targets[part, None])
            nats[positions[part]] = (logits.logsumexp(1) - target_logits[:, 0]).cpu().numpy()
            ranks[positions[part]] = 1 + logits.gt_(target_logits).sum(1).cpu().numpy()
            done = part.stop
        if bar is not None:
            bar.update(done)
    return nats, ranks


def _unbatched_logits(
    network: "PreTrainedModel", windows: Sequence[Window], device: str
) -> Iterator[torch.Tensor]:
    """Yield each window's scored logits, counted from the end so as to skip any learnt prompt."""
    for window in windows:
        inputs = torch.tensor([window.ids[:-1]], device=device)
        output = network(input_ids=inputs, attention_mask=torch.ones_like(inputs), use_cache=False)
        yield output.logits[0, -window.scored :]


def _batch_logits(
    network: "PreTrainedModel", windows: Sequence[Window], device: str
) -> Iterator[torch.Tensor]:
    """Yield the logits of a batch's scored tokens, a chunk of rows at a time.

    All the logits at once could take gigabytes. So a hook captures the hidden states that enter the
    output layer, and that layer is then applied to each chunk of them.

    Models such as Gemma scale or cap the layer's output. To detect that, a second hook replaces the
    output by a probe of known values. If the model changes the probe, each chunk goes through the
    model itself, in place of the hidden states of a pass over one token.
    """
    # Padding goes on the right, where no earlier token of a causal model can see it.
    ids = pad_sequence([torch.tensor(window.ids) for window in windows], batch_first=True)
    inputs = ids[:, :-1].to(device)
    lengths = torch.tensor([[len(window.ids) - 1] for window in windows], device=device)
    scored = torch.tensor([[window.scored] for window in windows], device=device)
    positions = torch.arange(inputs.shape[1], device=device)
    mask = positions < lengths
    is_scored = mask & (positions >= lengths - scored)
    states: list[torch.Tensor] = []
    probes: list[torch.Tensor] = []

    def capture_states(_: torch.nn.Module, arguments: tuple[torch.Tensor, ...]) -> torch.Tensor:
        states.append(arguments[0][is_scored])
        return arguments[0][:1, :1]

    def send_probe(_: torch.nn.Module, __: object, head_output: torch.Tensor) -> torch.Tensor:
        probe = torch.linspace(-PROBE_RANGE, PROBE_RANGE, head_output.numel()).to(head_output)
        probes.append(probe.view_as(head_output))
        return probes[-1].clone()  # the model may change it in place

    head = network.get_output_embeddings()
    with head.register_forward_pre_hook(capture_states), head.register_forward_hook(send_probe):
        output = network(input_ids=inputs, attention_mask=mask.long(), use_cache=False).logits
    if not states:  # the model multiplies by the layer's weights without calling it
        yield output[is_scored]
        return
    output_is_raw = torch.equal(output, probes[0])
    budget = LOGIT_BUDGET if device == "cpu" else ACCELERATOR_FACTOR * LOGIT_BUDGET
    for chunk in states[0].split(max(budget // output.shape[-1], 1)):
        if output_is_raw:
            yield head(chunk[None])[0]
            continue
        with head.register_forward_pre_hook(lambda *_, chunk=chunk: chunk[None]):
            logits = network(input_ids=inputs[:1, :1], use_cache=False).logits[0]
        yield logits
