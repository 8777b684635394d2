"""Score texts with a causal language model."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from isolingua.compute.cache import cached, digest
from isolingua.compute.progress import progress
from isolingua.errors import InputError
from isolingua.io.store import Arrays
from isolingua.lm.forward import Window, score_windows, sliding_windows
from isolingua.lm.metrics import with_metrics
from isolingua.lm.models import LanguageModel

STAGE_VERSION = 1
SHARD_WINDOWS = 1024


def score(
    texts: str | Iterable[str],
    model: Any,
    *,
    tokenizer: Any = None,
    start_token: bool = True,
    window: int | None = None,
    dtype: str = "float32",
    device: str = "auto",
) -> pd.DataFrame:
    """One row a text: tokens, characters, bytes, nats, nll, ppl, bpc, bpb and mrr.

    Args:
        texts: The texts, which are scored and counted exactly as given.
        model: A Hugging Face causal model: a hub name, `name@revision`, a folder or an object.
        tokenizer: A name, folder or object; by default the model's own.
        start_token: Put one start token first, so that every token is scored. If False, the
            first token is context only, though its characters still count.
        window: The most tokens fed at once; by default the model's context.
        dtype: `float32`, `bfloat16` or `float16`, whatever the checkpoint is stored in.
        device: `auto`, or a torch device.

    A text with no scored token keeps its row, with NaN for the metrics. The frame's `attrs`
    hold the `start_token` used and a `signature` of the settings.
    """
    index = texts.index if isinstance(texts, pd.Series) else None
    texts = _checked(texts)
    tokens = _score(texts, LanguageModel(model, tokenizer, dtype, device), start_token, window)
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
    scores.attrs = tokens.attrs
    return scores


def score_tokens(
    texts: str | Iterable[str],
    model: Any,
    *,
    tokenizer: Any = None,
    start_token: bool = True,
    window: int | None = None,
    dtype: str = "float32",
    device: str = "auto",
) -> pd.DataFrame:
    """One row a scored token: text (its number), id, token, nats and rank. Options as `score`."""
    texts = _checked(texts)
    lm = LanguageModel(model, tokenizer, dtype, device)
    tokens = _score(texts, lm, start_token, window)
    spelt = {
        token: lm.tokenizer.decode([token], clean_up_tokenization_spaces=False)
        for token in set(tokens["id"].tolist())
    }
    tokens.insert(2, "token", tokens["id"].map(spelt))
    return tokens


def _checked(texts: str | Iterable[str]) -> list[str]:
    if isinstance(texts, pd.DataFrame | Path):
        raise InputError(f"texts must be strings, not a {type(texts).__name__}")
    texts = [texts] if isinstance(texts, str) else list(texts)
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"texts[{number}] is {text!r}, not a string")
    return texts


def _score(
    texts: list[str], lm: LanguageModel, start_token: bool, window: int | None
) -> pd.DataFrame:
    size = lm.context if window is None else window
    if not 1 <= size <= lm.context:
        raise InputError(f"window must be from 1 to {lm.name}'s context of {lm.context}")
    start = [lm.start_id] if start_token else []
    sequences = [start + ids for ids in lm.encode(texts)]
    windows = [piece for ids in sequences for piece in sliding_windows(ids, size)]
    sizes = [max(len(ids) - 1, 0) for ids in sequences]

    def compute(shard: list[Window]) -> Arrays:
        with lm.running() as network:
            nats, ranks = score_windows(network, shard, lm.device, bar)
        return {"nats": nats, "rank": ranks}

    shards = [{"nats": np.empty(0, np.float32), "rank": np.empty(0, np.int32)}]
    with progress("scoring", total=sum(sizes), unit=" tokens") as bar:
        for first in range(0, len(windows), SHARD_WINDOWS):
            shard = windows[first : first + SHARD_WINDOWS]
            key = digest(STAGE_VERSION, lm.revision, str(lm.dtype), shard)
            before = bar.n
            shards.append(cached("scores", key, partial(compute, shard)))
            bar.update(before + len(shards[-1]["nats"]) - bar.n)

    tokens = pd.DataFrame(
        {
            "text": np.repeat(np.arange(len(texts)), np.array(sizes, dtype=int)),
            "id": np.array([token for ids in sequences for token in ids[1:]], dtype=int),
            "nats": np.concatenate([shard["nats"] for shard in shards], dtype=float),
            "rank": np.concatenate([shard["rank"] for shard in shards]),
        }
    )
    used = lm.tokenizer.convert_ids_to_tokens(start[0]) if start else None
    tokens.attrs = {
        "start_token": used,
        "signature": f"model:{Path(lm.name).name}@{lm.revision[:7]}|start:{used or 'none'}"
        f"|window:{size}|{str(lm.dtype).removeprefix('torch.')}",
    }
    return tokens
