"""Is a model causal, and does it score a batch as it scores one text?"""

from typing import TYPE_CHECKING

import numpy as np
import torch

from isolingua.compute.loading import inference
from isolingua.compute.models import explained
from isolingua.errors import InputError
from isolingua.lm.forward import Window, score_windows

if TYPE_CHECKING:
    from transformers import PreTrainedConfig, PreTrainedModel

TOLERANCE = 1e-3  # nats a token, in float32
HALF_TOLERANCE = 0.5  # in 16 bits, or with quantized weights


def not_causal(name: str, kind: str) -> InputError:
    return InputError(f"{name} is {kind}; scoring needs a causal one, such as GPT-2")


def not_a_number(name: str) -> InputError:
    return InputError(f"{name} gives NaN: its weights are damaged, or overflow in this dtype")


def require_causal_config(name: str, config: "PreTrainedConfig") -> None:
    from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

    if config.is_encoder_decoder:
        raise not_causal(name, "an encoder-decoder model")
    can_be_masked = config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES
    if can_be_masked and not getattr(config, "is_decoder", False):
        raise not_causal(name, "a masked language model")


def context_size(config: "PreTrainedConfig") -> int:
    """The most tokens that the model takes at once; 2,048 if it states no limit."""
    text_config = config.get_text_config()
    for name in ("max_position_embeddings", "max_seq_len"):
        size = getattr(text_config, name, None)
        if size is not None and size > 0:
            return size
    return 2048


def vocabulary_size(config: "PreTrainedConfig") -> int | None:
    return getattr(config.get_text_config(), "vocab_size", None)


def trial_windows(config: "PreTrainedConfig") -> list[Window]:
    """Two windows that differ only in the last token fed, and a shorter one."""
    size = min(context_size(config), 6)
    vocabulary = vocabulary_size(config) or 4
    ids = [(5 + 7 * position) % vocabulary for position in range(size + 1)]
    changed = list(ids)
    changed[-2] = (ids[-2] + 1) % vocabulary
    shorter = ids[1:] if size > 1 else ids
    return [Window(row, len(row) - 1) for row in (ids, changed, shorter)]


def try_network(
    name: str, network: "PreTrainedModel", device: str, quantized: bool = False
) -> tuple[np.ndarray, bool]:
    """The losses in a trial, and whether a batch gave the same. Refuses what cannot score."""
    windows = trial_windows(network.config)
    with explained(f"{name}: cannot score text"), inference(device):
        plain, _ = score_windows(network, windows, device, batched=False)
    if np.isnan(plain).any():
        raise not_a_number(name)

    tolerance = TOLERANCE if network.dtype == torch.float32 else HALF_TOLERANCE
    size = windows[0].scored
    earlier = max(size - 2, 0)  # the losses that the changed token has no part in
    first = plain[:earlier]
    second = plain[size : size + earlier]
    if not np.allclose(first, second, rtol=0, atol=HALF_TOLERANCE if quantized else tolerance):
        raise not_causal(name, "a model that sees later tokens")

    try:
        with inference(device):
            batched, _ = score_windows(network, windows, device)
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
        return plain, False  # its output layer is not where, or not of the shape, that is usual
    return plain, bool(np.allclose(batched, plain, rtol=0, atol=tolerance))
