"""Train a Llama on tokenized sentences: seeded, checkpointed and resumable."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from isolingua.compute.precision import has_bfloat16
from isolingua.compute.progress import progress
from isolingua.compute.tokenization import token_ids
from isolingua.errors import InputError
from isolingua.lm.checkpoints import TrainedModel, TrainingFolder
from isolingua.lm.recipe import Recipe

# A batch of more tokens is split into passes whose gradients add up, to bound the memory.
TOKENS_PER_PASS = 4096
# Lists of Python integers are large, so only this many texts are held in that form.
TEXTS_PER_CHUNK = 8192
# Up to this length plain attention trains faster on a processor than the fused kind does.
SHORT_BLOCK = 128
# The usual settings for training a Llama.
ADAM_BETAS = (0.9, 0.95)
MAX_GRADIENT_NORM = 1.0


def _build_network(
    recipe: Recipe, tokenizer: PreTrainedTokenizerFast, seed: int
) -> LlamaForCausalLM:
    """Initialize a Llama, leaving the caller's random state as it was."""
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=recipe.width,
        intermediate_size=recipe.feed_forward,
        num_hidden_layers=recipe.layers,
        num_attention_heads=recipe.heads,
        num_key_value_heads=recipe.key_value_heads,
        max_position_embeddings=recipe.block,
        tie_word_embeddings=True,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        attn_implementation="eager" if recipe.block <= SHORT_BLOCK else "sdpa",
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return LlamaForCausalLM(config)


def _encode_sentences(tokenizer: PreTrainedTokenizerFast, texts: Sequence[str]) -> list[np.ndarray]:
    """Tokenize each text, and put the start token before it."""
    sentences = []
    for first in range(0, len(texts), TEXTS_PER_CHUNK):
        for ids in token_ids(tokenizer, texts[first : first + TEXTS_PER_CHUNK]):
            sentences.append(np.array([tokenizer.bos_token_id, *ids], np.int32))
    return sentences


def _shuffle_into_blocks(
    sentences: list[np.ndarray], size: int, seed: int, epoch: int
) -> np.ndarray:
    """Join the sentences in this epoch's order, and cut rows of `size` inputs and a last target."""
    order = np.random.default_rng([seed, epoch]).permutation(len(sentences))
    stream = np.concatenate([sentences[index] for index in order])
    return np.lib.stride_tricks.sliding_window_view(stream, size + 1)[::size]


def _learning_rate(step: int, steps: int, peak: float) -> float:
    """Warm up linearly over the first 5% of the steps, then decay to zero along a cosine."""
    warmup = max(steps // 20, 1)
    rising = (step + 1) / warmup
    falling = 0.5 + 0.5 * math.cos(math.pi * step / steps)
    return peak * min(rising, falling)


def _mixed_precision(device: str) -> AbstractContextManager[object]:
    """Autocast to bfloat16 where the hardware has it."""
    if has_bfloat16(device):
        return torch.autocast(device, torch.bfloat16)
    return nullcontext()


def _take_step(
    network: LlamaForCausalLM, optimizer: torch.optim.Optimizer, batch: np.ndarray
) -> None:
    """Take one optimizer step on a batch of blocks."""
    ids = torch.tensor(batch, dtype=torch.long, device=network.device)
    rows_per_pass = max(TOKENS_PER_PASS // ids.shape[1], 1)
    for part in ids.split(rows_per_pass):
        with _mixed_precision(ids.device.type):
            logits = network(input_ids=part[:, :-1], use_cache=False).logits.float()
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), part[:, 1:].flatten())
        (loss * len(part) / len(ids)).backward()
    gradient_norm = torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
    if not gradient_norm.isfinite():
        raise InputError("training diverged; lower the learning_rate")
    optimizer.step()
    optimizer.zero_grad()


def train_network(
    texts: list[str],
    tokenizer: PreTrainedTokenizerFast,
    recipe: Recipe,
    seed: int,
    device: str,
    folder: TrainingFolder,
) -> TrainedModel:
    """Train from the folder's last saved state to the end, saving checkpoints on the way."""
    sentences = _encode_sentences(tokenizer, texts)
    tokens = sum(len(sentence) for sentence in sentences)
    step_tokens = recipe.block * recipe.batch
    epoch_steps = max(tokens - 1, 0) // step_tokens
    if epoch_steps == 0:
        raise InputError(f"{tokens} tokens do not fill one batch of {step_tokens}; add text")
    steps = epoch_steps * recipe.epochs
    save_steps = {math.ceil(steps * save / recipe.saves) for save in range(1, recipe.saves + 1)}
    tokens_at_step = {step: step * step_tokens for step in sorted(save_steps)}

    network = _build_network(recipe, tokenizer, seed).to(device).train()
    optimizer = torch.optim.AdamW(network.parameters(), betas=ADAM_BETAS, fused=True)
    done = folder.resume(network, optimizer, tokens_at_step)
    for step in progress("training", range(done, steps), initial=done, total=steps, unit=" steps"):
        epoch, batch_number = divmod(step, epoch_steps)
        if batch_number == 0 or step == done:
            blocks = _shuffle_into_blocks(sentences, recipe.block, seed, epoch)
        optimizer.param_groups[0]["lr"] = _learning_rate(step, steps, recipe.learning_rate)
        first = batch_number * recipe.batch
        _take_step(network, optimizer, blocks[first : first + recipe.batch])
        if step + 1 in tokens_at_step:
            folder.save_checkpoint(network, tokenizer, tokens_at_step[step + 1])
            folder.save_state(network, optimizer, step + 1)

    counts = np.bincount(np.concatenate(sentences), minlength=len(tokenizer))
    counts[tokenizer.bos_token_id] = 0  # the start token is given, never scored
    return folder.finish(list(tokens_at_step.values()), network.num_parameters(), counts)
