"""Train a byte-level BPE tokenizer and a Llama on it: seeded, checkpointed and resumable."""

import math
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import numpy as np
import torch

from isolingua.arguments import type_checked
from isolingua.compute.cache import cache_dir, digest, locked
from isolingua.compute.models import pick_device
from isolingua.compute.progress import progress
from isolingua.errors import InputError
from isolingua.lm.checkpoints import TrainedModel, TrainingFolder
from isolingua.lm.recipe import Recipe

if TYPE_CHECKING:
    from transformers import LlamaForCausalLM, PreTrainedTokenizerFast

STAGE_VERSION = 1
START = "<s>"
START_ID = 0
PASS_TOKENS = 4096  # a larger batch is taken in several passes
TOKENIZED_AT_ONCE = 8192  # texts


def train_tokenizer(texts: Sequence[str], vocabulary: int) -> "PreTrainedTokenizerFast":
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=vocabulary,
        special_tokens=[START],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token=START, eos_token=START)


def _network(recipe: Recipe, vocabulary: int, seed: int) -> "LlamaForCausalLM":
    from transformers import LlamaConfig, LlamaForCausalLM

    config = LlamaConfig(
        vocab_size=vocabulary,
        hidden_size=recipe.width,
        intermediate_size=recipe.feed_forward,
        num_hidden_layers=recipe.layers,
        num_attention_heads=recipe.heads,
        num_key_value_heads=recipe.key_value_heads,
        max_position_embeddings=recipe.block,
        tie_word_embeddings=True,
        bos_token_id=START_ID,
        eos_token_id=START_ID,
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return LlamaForCausalLM(config)


def _sentences(tokenizer: "PreTrainedTokenizerFast", texts: Sequence[str]) -> list[np.ndarray]:
    sentences = []
    for first in range(0, len(texts), TOKENIZED_AT_ONCE):
        part = texts[first : first + TOKENIZED_AT_ONCE]
        encoded = tokenizer(part, add_special_tokens=False, split_special_tokens=True)
        sentences += [np.array([START_ID, *ids], np.int32) for ids in encoded["input_ids"]]
    return sentences


def _blocks(sentences: list[np.ndarray], size: int, seed: int, epoch: int) -> np.ndarray:
    """The sentences in this epoch's order, cut into rows of `size` inputs and one more target."""
    order = np.random.default_rng([seed, epoch]).permutation(len(sentences))
    stream = np.concatenate([sentences[index] for index in order])
    return np.lib.stride_tricks.sliding_window_view(stream, size + 1)[::size]


def learning_rate(step: int, steps: int, peak: float) -> float:
    """A linear rise over the first 5% of the steps, then a cosine fall to zero."""
    warmup = max(steps // 20, 1)
    rising = (step + 1) / warmup
    falling = 0.5 + 0.5 * math.cos(math.pi * step / steps)
    return peak * min(rising, falling)


def _has_bfloat16(device: str) -> bool:
    """Whether the hardware itself multiplies in bfloat16, which then halves the training time."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device == "cpu" and hasattr(torch.cpu, "_is_avx512_bf16_supported"):
        return torch.cpu._is_avx512_bf16_supported()
    return False


def _precision(device: str) -> AbstractContextManager[object]:
    if _has_bfloat16(device):
        return torch.autocast(device, torch.bfloat16)
    return nullcontext()


def _update(
    network: "LlamaForCausalLM", optimizer: torch.optim.Optimizer, batch: np.ndarray
) -> None:
    ids = torch.tensor(batch, dtype=torch.long, device=network.device)
    rows_a_pass = max(PASS_TOKENS // ids.shape[1], 1)
    for part in ids.split(rows_a_pass):
        with _precision(ids.device.type):
            logits = network(input_ids=part[:, :-1], use_cache=False).logits.float()
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), part[:, 1:].flatten())
        (loss * len(part) / len(ids)).backward()
    gradient_norm = torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    if not gradient_norm.isfinite():
        raise InputError("training diverged; lower the learning_rate")
    optimizer.step()
    optimizer.zero_grad()


def _train(
    texts: list[str], recipe: Recipe, seed: int, device: str, folder: TrainingFolder
) -> TrainedModel:
    tokenizer = train_tokenizer(texts, recipe.vocabulary)
    sentences = _sentences(tokenizer, texts)
    tokens = sum(len(sentence) for sentence in sentences)
    step_tokens = recipe.block * recipe.batch
    epoch_steps = max(tokens - 1, 0) // step_tokens
    if epoch_steps == 0:
        raise InputError(f"{tokens} tokens do not fill one batch of {step_tokens}; add text")
    steps = epoch_steps * recipe.epochs
    stops = {math.ceil(steps * save / recipe.saves) for save in range(1, recipe.saves + 1)}
    seen_at = {stop: stop * step_tokens for stop in sorted(stops)}

    network = _network(recipe, len(tokenizer), seed).to(device).train()
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.95), fused=True)
    done = folder.resume(network, optimizer, seen_at)
    for step in progress("training", range(done, steps), initial=done, total=steps, unit=" steps"):
        epoch, place = divmod(step, epoch_steps)
        if place == 0 or step == done:
            blocks = _blocks(sentences, recipe.block, seed, epoch)
        optimizer.param_groups[0]["lr"] = learning_rate(step, steps, recipe.learning_rate)
        _update(network, optimizer, blocks[place * recipe.batch : (place + 1) * recipe.batch])
        if step + 1 in seen_at:
            folder.save_checkpoint(network, tokenizer, seen_at[step + 1])
            folder.save_state(network, optimizer, step + 1)

    counts = np.bincount(np.concatenate(sentences), minlength=len(tokenizer))
    counts[START_ID] = 0  # the start token is given, never scored
    return folder.finish(list(seen_at.values()), network.num_parameters(), counts)


@type_checked
def train_language_model(
    texts: Iterable[str], recipe: Recipe, seed: int = 0, device: str = "auto"
) -> TrainedModel:
    """Train a tokenizer and a small Llama, in the cache. An interrupted call resumes.

    Args:
        texts: The training sentences.
        recipe: The model's size and its schedule.
        seed: Of the first weights and of the order of the sentences.
        device: `auto`, or a torch device.
    """
    if isinstance(texts, str):
        raise InputError("texts must be a list of sentences, not one string")
    sentences = [text for text in texts if text]
    for text in sentences:
        if not isinstance(text, str):
            raise InputError(f"texts must be strings, but one is {text!r}")
    key = digest(STAGE_VERSION, sentences, recipe.model_dump(), seed)
    folder = TrainingFolder(cache_dir() / "models" / key)
    trained = folder.finished()
    if trained is not None:
        return trained
    with locked(folder.path):
        return folder.finished() or _train(sentences, recipe, seed, pick_device(device), folder)
