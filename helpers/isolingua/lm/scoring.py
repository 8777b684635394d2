"""Score texts with a causal language model."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.compute.cache import cached, digest
from isolingua.compute.progress import progress
from isolingua.errors import InputError, warn
from isolingua.io.store import Arrays
from isolingua.lm.checks import not_a_number, vocabulary_size
from isolingua.lm.forward import Window, score_windows, sliding_windows
from isolingua.lm.metrics import with_metrics
from isolingua.lm.models import LanguageModel
from isolingua.lm.texts import checked_texts

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

STAGE_VERSION = 1
SHARD_WINDOWS = 1024


@type_checked
def score(
    texts: str | Iterable[str],
    model: "str | Path | PreTrainedModel",
    *,
    tokenizer: "str | Path | PreTrainedTokenizerBase | None" = None,
    start_token: bool = True,
    start_every_window: bool = False,
    window: int | None = None,
    dtype: str = "float32",
    device: "str | torch.device" = "auto",
) -> pd.DataFrame:
    """One row a text: tokens, characters, bytes, nats, nll, ppl, bpc, bpb, mrr and unknown.

    Args:
        texts: The texts, which are scored and counted exactly as given.
        model: A Hugging Face causal model or a PEFT adapter: a hub name, `name@revision`, a folder
            or an object. The last named model stays loaded until its files change.
        tokenizer: A name, folder or object; by default the model's own.
        start_token: Put one start token first, so that every token is scored. If False, the
            first token is context only, though its characters still count.
        start_every_window: Put the start token first in the later windows of a long text too.
        window: The most tokens fed at once; by default the model's context.
        dtype: `float32`, `bfloat16` or `float16`, whatever the checkpoint is stored in.
        device: `auto`, or a torch device.

    A text with no scored token keeps its row, with NaN for the metrics. `unknown` counts what the
    tokenizer cannot read, which also gets a warning. The frame's `attrs` hold the `start_token`
    used and a `signature` of the settings.
    """
    index = texts.index if isinstance(texts, pd.Series) else None
    texts = checked_texts(texts)
    lm = LanguageModel(model, tokenizer, dtype, device, keep=True)
    tokens, unknown = _score(texts, lm, start_token, start_every_window, window)
    add_up = partial(np.bincount, tokens["text"], minlength=len(texts))
    counts = pd.DataFrame(
        {
            "tokens": add_up(),
            "characters": [len(text) for text in texts],
            "bytes": [len(text.encode()) for text in texts],
            "nats": add_up(weights=tokens["nats"]),
        },
        index=index,
    )
    scores = with_metrics(counts, add_up(weights=1 / tokens["rank"]))
    scores["unknown"] = unknown
    scores.attrs = tokens.attrs
    return scores


@type_checked
def score_tokens(
    texts: str | Iterable[str],
    model: "str | Path | PreTrainedModel",
    *,
    tokenizer: "str | Path | PreTrainedTokenizerBase | None" = None,
    start_token: bool = True,
    start_every_window: bool = False,
    window: int | None = None,
    dtype: str = "float32",
    device: "str | torch.device" = "auto",
) -> pd.DataFrame:
    """One row a scored token: text (its number), id, token, nats and rank. Options as `score`."""
    texts = checked_texts(texts)
    lm = LanguageModel(model, tokenizer, dtype, device, keep=True)
    tokens, _ = _score(texts, lm, start_token, start_every_window, window)
    spellings = {
        token: lm.tokenizer.decode([token], clean_up_tokenization_spaces=False)
        for token in set(tokens["id"].tolist())
    }
    tokens.insert(2, "token", tokens["id"].map(spellings))
    return tokens


def _score(
    texts: list[str],
    lm: LanguageModel,
    start_token: bool,
    start_every_window: bool,
    window: int | None,
) -> tuple[pd.DataFrame, np.ndarray]:
    """The table of scored tokens, and each text's number of unknown ones."""
    if start_every_window and not start_token:
        raise InputError("start_every_window needs a start token, but start_token is False")
    start = _start_ids(lm) if start_token else []
    given = max(len(start), 1)
    size = lm.context if window is None else int(window)
    if not given <= size <= lm.context:
        raise InputError(f"window must be from {given} to {lm.name}'s context of {lm.context}")

    encoded = lm.encode(texts)
    sequences = [start + ids for ids in encoded]
    windows = []
    for ids in sequences:
        windows += sliding_windows(ids, size, given, start_every_window)
    nats, ranks = _losses(lm, windows)
    scored = [ids[given:] for ids in sequences]
    sizes = np.array([len(ids) for ids in scored], dtype=int)
    tokens = pd.DataFrame(
        {
            "text": np.repeat(np.arange(len(texts)), sizes),
            "id": np.array([token for ids in scored for token in ids], dtype=int),
            "nats": nats,
            "rank": ranks,
        }
    )
    start_text = "".join(lm.tokenizer.convert_ids_to_tokens(start)) or None
    signature = _signature(lm, start_text, size, start_every_window)
    tokens.attrs = {"start_token": start_text, "signature": signature}

    unknown = np.array(lm.count_unknown(texts, encoded), dtype=int)
    if unknown.any():
        first = np.flatnonzero(unknown)[0]
        warn(
            f"{lm.name}: {unknown.sum():,} unknown tokens in {np.count_nonzero(unknown):,} of "
            f"{len(texts):,} texts, first in texts[{first}], {texts[first][:40]!r}. What the "
            "tokenizer cannot read is not scored, so these texts look too easy, and a comparison "
            "with them is void"
        )
    return tokens, unknown


def _start_ids(lm: LanguageModel) -> list[int]:
    """The start token, which a config's default may place outside the vocabulary."""
    vocabulary = vocabulary_size(lm.config) or np.inf
    for token in lm.start_ids:
        if not 0 <= token < vocabulary or lm.tokenizer.convert_ids_to_tokens(token) is None:
            raise InputError(
                f"{lm.name}: the start token, {token}, is not one that both the model and the "
                "tokenizer know; set the tokenizer's bos_token, or use start_token=False"
            )
    return lm.start_ids


def _losses(lm: LanguageModel, windows: list[Window]) -> tuple[np.ndarray, np.ndarray]:
    """The nats and ranks of the scored tokens, a shard at a time, from the cache if it may be."""
    model_key = lm.source.cache_key  # which a model has only once it has passed its checks

    def compute(shard: list[Window]) -> Arrays:
        with lm.running() as network:
            nats, ranks = score_windows(network, shard, lm.device, bar, lm.source.batched)
        return {"nats": nats, "rank": ranks}

    nats = [np.empty(0, np.float32)]
    ranks = [np.empty(0, np.int32)]
    total = sum(window.scored for window in windows)
    with progress("scoring", total=total, unit=" tokens") as bar:
        for first in range(0, len(windows), SHARD_WINDOWS):
            shard = windows[first : first + SHARD_WINDOWS]
            before = bar.n
            if model_key is None:
                arrays = compute(shard)
            else:
                key = digest(STAGE_VERSION, *model_key, shard)
                arrays = cached("scores", key, partial(compute, shard))
            if np.isnan(arrays["nats"]).any():
                raise not_a_number(lm.name)
            nats.append(arrays["nats"])
            ranks.append(arrays["rank"])
            bar.update(before + len(arrays["nats"]) - bar.n)
    return np.concatenate(nats, dtype=float), np.concatenate(ranks)


def _signature(lm: LanguageModel, start: str | None, window: int, start_every_window: bool) -> str:
    parts = [
        f"model:{Path(lm.name).name}@{lm.revision[:7]}",
        f"start:{start or 'none'}",
        f"window:{window}",
        str(lm.dtype).removeprefix("torch."),
        *lm.source.notes,
    ]
    if start_every_window:
        parts.append("start_every_window")
    return "|".join(parts)
