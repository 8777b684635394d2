"""Check that a model is causal, and whether it scores a batch as it scores one text."""

from typing import TYPE_CHECKING

import numpy as np
import torch
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from isolingua.compute.loading import inference
from isolingua.compute.models import explain_errors
from isolingua.errors import InputError
from isolingua.lm.forward import Window, score_windows

if TYPE_CHECKING:
    from transformers import PreTrainedConfig, PreTrainedModel

# How far rounding may move a token's loss, in nats: in float32, and in 16 bits or fewer.
FLOAT32_TOLERANCE = 1e-3
LOW_PRECISION_TOLERANCE = 0.5
# A model that states no limit, such as a recurrent one, gets a context of a usual size.
DEFAULT_CONTEXT = 2048
# Enough tokens for several to come before the one that a trial changes.
TRIAL_TOKENS = 6


def context_size(config: "PreTrainedConfig") -> int:
    """Return the most tokens that the model takes at once."""
    text_config = config.get_text_config()
    for name in ("max_position_embeddings", "max_seq_len"):
        size = getattr(text_config, name, None)
        if size is not None and size > 0:
            return size
    return DEFAULT_CONTEXT


def vocabulary_size(config: "PreTrainedConfig") -> int | None:
    """Return the number of tokens that the model has embeddings for, if its config says."""
    return getattr(config.get_text_config(), "vocab_size", None)


def not_causal_error(name: str, kind: str) -> InputError:
    """Build the error for a model that does not predict the next token."""
    return InputError(f"{name} is {kind}; scoring needs a causal one, such as GPT-2")


def require_causal_config(name: str, config: "PreTrainedConfig") -> None:
    """Refuse an encoder-decoder model or a masked one, before any weights are loaded."""
    if config.is_encoder_decoder:
        raise not_causal_error(name, "an encoder-decoder model")
    can_be_masked = config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES
    if can_be_masked and not getattr(config, "is_decoder", False):
        raise not_causal_error(name, "a masked language model")


def require_no_nan(name: str, nats: np.ndarray) -> None:
    """Refuse a model whose losses are NaN."""
    if np.isnan(nats).any():
        raise InputError(f"{name} gives NaN: its weights are damaged, or overflow in this dtype")


def check_network(name: str, network: "PreTrainedModel", device: str, quantized: bool) -> bool:
    """Score a few tokens, and return whether a padded batch gives the same losses as single texts.

    A network that fails, gives NaN or sees later tokens is refused.
    """
    windows = _trial_windows(network.config)
    with explain_errors(f"{name}: cannot score text"), inference(device):
        unbatched, _ = score_windows(network, windows, device, batched=False)
    require_no_nan(name, unbatched)

    # In a causal model, changing a token leaves the losses before it as they were.
    tolerance = FLOAT32_TOLERANCE if network.dtype == torch.float32 else LOW_PRECISION_TOLERANCE
    causal_tolerance = LOW_PRECISION_TOLERANCE if quantized else tolerance
    size = windows[0].scored
    earlier = max(size - 2, 0)
    original = unbatched[:earlier]
    changed = unbatched[size : size + earlier]
    if not np.allclose(original, changed, rtol=0, atol=causal_tolerance):
        raise not_causal_error(name, "a model that sees later tokens")

    try:
        with inference(device):
            batched, _ = score_windows(network, windows, device)
    except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
        return False  # its output layer has an unusual place or shape
    return bool(np.allclose(batched, unbatched, rtol=0, atol=tolerance))


def _trial_windows(config: "PreTrainedConfig") -> list[Window]:
    """Make two windows that differ only in the last token fed, and a shorter one to be padded."""
    size = min(context_size(config), TRIAL_TOKENS)
    vocabulary = vocabulary_size(config) or 4
    ids = [(5 + 7 * position) % vocabulary for position in range(size + 1)]  # any will do
    changed = list(ids)
    changed[-2] = (ids[-2] + 1) % vocabulary
    shorter = ids[1:] if size > 1 else ids
    return [Window(row, len(row) - 1) for row in (ids, changed, shorter)]
