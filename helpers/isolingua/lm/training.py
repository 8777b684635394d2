"""Train a byte-level BPE tokenizer and a Llama on it: seeded, checkpointed and resumable."""

import math
import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from isolingua.atomic import replacing
from isolingua.compute.cache import cache_dir, digest, locked
from isolingua.compute.models import pick_device, quiet_transformers
from isolingua.compute.progress import progress
from isolingua.errors import InputError
from isolingua.lm.recipe import Recipe

STAGE_VERSION = 1
START = "<s>"
PASS_TOKENS = 4096  # a larger batch is taken in several passes


@dataclass(frozen=True)
class TrainedModel:
    """`checkpoints` maps the tokens seen so far to a model folder that `score` can read."""

    checkpoints: dict[int, Path]
    parameters: int
    token_counts: np.ndarray  # in the training text, by id

    @property
    def final(self) -> Path:
        return self.checkpoints[max(self.checkpoints)]

    def unigram_nll(self, ids: Sequence[int]) -> float:
        """The loss on these tokens of a model that knows only their add-one frequencies."""
        counts = self.token_counts + 1
        return float(-np.log(counts / counts.sum())[np.asarray(ids)].mean())


def train_tokenizer(texts: Sequence[str], vocabulary: int) -> Any:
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


def _network(recipe: Recipe, vocabulary: int, seed: int) -> Any:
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
        bos_token_id=0,
        eos_token_id=0,
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return LlamaForCausalLM(config)


def _sentences(tokenizer: Any, texts: Sequence[str]) -> list[np.ndarray]:
    sentences = []
    for first in range(0, len(texts), 8192):
        part = texts[first : first + 8192]
        encoded = tokenizer(part, add_special_tokens=False, split_special_tokens=True)
        sentences += [np.array([0, *ids], np.int32) for ids in encoded["input_ids"]]
    return sentences


def _blocks(sentences: list[np.ndarray], size: int, seed: int, epoch: int) -> np.ndarray:
    """The sentences in this epoch's order, cut into rows of `size` inputs and one more target."""
    order = np.random.default_rng([seed, epoch]).permutation(len(sentences))
    stream = np.concatenate([sentences[index] for index in order])
    return np.lib.stride_tricks.sliding_window_view(stream, size + 1)[::size]


def learning_rate(step: int, steps: int, peak: float) -> float:
    """A linear rise over the first 5% of the steps, then a cosine fall to zero."""
    warmup = max(steps // 20, 1)
    return peak * min((step + 1) / warmup, 0.5 + 0.5 * math.cos(math.pi * step / steps))


def _has_bfloat16(device: str) -> bool:
    """Whether the hardware itself multiplies in bfloat16, which then halves the training time."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def _update(network: Any, optimizer: torch.optim.Optimizer, batch: np.ndarray) -> None:
    ids = torch.tensor(batch, dtype=torch.long, device=network.device)
    kind = ids.device.type
    for part in ids.split(max(PASS_TOKENS // ids.shape[1], 1)):
        with torch.autocast(kind, torch.bfloat16) if _has_bfloat16(kind) else nullcontext():
            logits = network(input_ids=part[:, :-1], use_cache=False).logits.float()
        loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), part[:, 1:].flatten())
        (loss * len(part) / len(ids)).backward()
    if not torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
        raise InputError("training diverged; lower the learning_rate")
    optimizer.step()
    optimizer.zero_grad()


def _save(network: Any, tokenizer: Any, folder: Path) -> None:
    scratch = folder.with_suffix(".part")
    with quiet_transformers():
        network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
    shutil.rmtree(folder, ignore_errors=True)
    scratch.rename(folder)


def train(
    texts: Sequence[str], recipe: Recipe, seed: int = 0, device: str = "auto"
) -> TrainedModel:
    """Train in the cache, or go on from the last checkpoint there."""
    texts = [text for text in texts if text]
    folder = cache_dir() / "models" / digest(STAGE_VERSION, texts, recipe.model_dump(), seed)
    summary = folder / "summary.npz"
    with locked(folder):
        if not summary.exists():
            facts = _train(texts, recipe, seed, pick_device(device), folder)
            with replacing(summary) as scratch, scratch.open("wb") as file:
                np.savez(file, **facts)
            (folder / "state.pt").unlink()
    with np.load(summary) as facts:
        checkpoints = {int(seen): folder / f"tokens-{seen}" for seen in facts["seen"]}
        return TrainedModel(checkpoints, int(facts["parameters"]), facts["counts"])


def _train(texts: list[str], recipe: Recipe, seed: int, device: str, folder: Path) -> Any:
    tokenizer = train_tokenizer(texts, recipe.vocabulary)
    sentences = _sentences(tokenizer, texts)
    total, step_tokens = sum(map(len, sentences)), recipe.block * recipe.batch
    if not (per_epoch := max(total - 1, 0) // step_tokens):
        raise InputError(f"{total} tokens do not fill one batch of {step_tokens}; add text")
    steps = per_epoch * recipe.epochs
    stops = sorted({math.ceil(steps * (n + 1) / recipe.saves) for n in range(recipe.saves)})

    network = _network(recipe, len(tokenizer), seed).to(device).train()
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.95), fused=True)
    done, state = 0, folder / "state.pt"
    if state.exists():
        saved = torch.load(state, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    for step in progress("training", range(done, steps), initial=done, total=steps, unit=" steps"):
        epoch, place = divmod(step, per_epoch)
        if place == 0 or step == done:
            blocks = _blocks(sentences, recipe.block, seed, epoch)
        optimizer.param_groups[0]["lr"] = learning_rate(step, steps, recipe.learning_rate)
        _update(network, optimizer, blocks[place * recipe.batch : (place + 1) * recipe.batch])
        if step + 1 in stops:
            _save(network, tokenizer, folder / f"tokens-{(step + 1) * step_tokens}")
            saved = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            with replacing(state) as scratch:
                torch.save(saved | {"done": step + 1}, scratch)
    counts = np.bincount(np.concatenate(sentences), minlength=len(tokenizer))
    counts[0] = 0  # the start token is given, never scored
    seen = np.array(stops) * step_tokens
    return {"seen": seen, "parameters": network.num_parameters(), "counts": counts}
