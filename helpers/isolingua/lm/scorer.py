"""From texts to scored tokens: the start token, the windows, the cache and the signature."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import torch

from isolingua.compute.cache import cached, digest
from isolingua.compute.progress import progress
from isolingua.compute.tokenization import added_ids, require_known_ids, token_ids
from isolingua.errors import InputError, warn
from isolingua.lm.checks import context_size, require_no_nan, vocabulary_size
from isolingua.lm.forward import Window, score_windows, sliding_windows
from isolingua.lm.models import open_model
from isolingua.lm.token_counts import as_tokenizer, count_tokens

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

STAGE_VERSION = 1
# The windows in one entry of the cache, and so the most work that an interruption loses.
SHARD_WINDOWS = 1024


class Scorer:
    """A model and its tokenizer, under the settings of `score`."""

    def __init__(
        self,
        model: "str | Path | PreTrainedModel",
        tokenizer: "str | Path | PreTrainedTokenizerBase | None",
        start_token: bool,
        start_every_window: bool,
        window: int | None,
        dtype: str,
        device: str | torch.device,
    ) -> None:
        if start_every_window and not start_token:
            raise InputError("start_every_window needs a start token, but start_token is False")
        self.model = open_model(model, dtype, device)
        self.tokenizer = self.model.tokenizer if tokenizer is None else as_tokenizer(tokenizer)
        self.start_every_window = start_every_window
        self.start_ids = self._find_start_ids() if start_token else []
        self._require_known_start()
        # The tokens that are context only: the start, or else the text's own first token.
        self.unscored = max(len(self.start_ids), 1)

        context = context_size(self.model.config) - self.model.prompt_size
        self.window = context if window is None else int(window)
        if not self.unscored <= self.window <= context:
            raise InputError(
                f"window must be from {self.unscored} to {self.model.name}'s context of {context}"
            )

    def score_tokens(self, texts: list[str]) -> tuple[pd.DataFrame, np.ndarray]:
        """Return the table of scored tokens, and each text's count of unknown ones."""
        encoded = token_ids(self.tokenizer, texts)
        require_known_ids(encoded, vocabulary_size(self.model.config), self.model.name)
        sequences = [self.start_ids + ids for ids in encoded]
        windows = []
        for ids in sequences:
            windows += sliding_windows(ids, self.window, self.unscored, self.start_every_window)
        nats, ranks = self._score_in_shards(windows)

        scored = [ids[self.unscored :] for ids in sequences]
        sizes = np.array([len(ids) for ids in scored], dtype=int)
        tokens = pd.DataFrame(
            {
                "text": np.repeat(np.arange(len(texts)), sizes),
                "id": np.array([token for ids in scored for token in ids], dtype=int),
                "nats": nats,
                "rank": ranks,
            }
        )
        start = "".join(self.tokenizer.convert_ids_to_tokens(self.start_ids)) or None
        tokens.attrs = {"start_token": start, "signature": self._write_signature(start)}

        unknown = count_tokens(self.tokenizer, texts, encoded).unknown
        if unknown.any():
            first = np.flatnonzero(unknown)[0]
            warn(
                f"{self.model.name}: {unknown.sum():,} unknown tokens in "
                f"{np.count_nonzero(unknown):,} of {len(texts):,} texts, first in texts[{first}], "
                f"{texts[first][:40]!r}. What the tokenizer cannot read would look too easy, so "
                "score() makes these texts void (NaN), and any total of them"
            )
        return tokens, unknown

    def _find_start_ids(self) -> list[int]:
        """Return what the tokenizer itself puts before a text, or else BOS, or else EOS.

        A model with no BOS token saw EOS before each document in its training.
        """
        before, _ = added_ids(self.tokenizer)
        if before:
            return list(dict.fromkeys(before))
        config = self.model.config
        for owner in (self.tokenizer, config, config.get_text_config()):
            for name in ("bos_token_id", "eos_token_id"):
                token = getattr(owner, name, None)
                if isinstance(token, int):
                    return [token]
        raise InputError(
            f"{self.model.name} has neither a BOS nor an EOS token; use start_token=False"
        )

    def _require_known_start(self) -> None:
        """Refuse a start token outside the vocabulary, where a config's default may put it."""
        vocabulary = vocabulary_size(self.model.config) or np.inf
        for token in self.start_ids:
            if not 0 <= token < vocabulary or self.tokenizer.convert_ids_to_tokens(token) is None:
                raise InputError(
                    f"{self.model.name}: the start token, {token}, is not one that both the model "
                    "and the tokenizer know; set the tokenizer's bos_token, or use "
                    "start_token=False"
                )

    def _score_in_shards(self, windows: list[Window]) -> tuple[np.ndarray, np.ndarray]:
        """Return the scored tokens' nats and ranks, from the cache if the model has a key."""
        model = self.model
        model_key = model.check()

        def compute(shard: list[Window]) -> dict[str, np.ndarray]:
            with model.running() as network:
                nats, ranks = score_windows(network, shard, model.device, bar, model.can_batch)
            return {"nats": nats, "rank": ranks}

        nats = [np.empty(0, np.float32)]
        ranks = [np.empty(0, np.int32)]
        total = sum(window.scored for window in windows)
        done = 0
        with progress("scoring", total=total, unit=" tokens") as bar:
            for first in range(0, len(windows), SHARD_WINDOWS):
                shard = windows[first : first + SHARD_WINDOWS]
                if model_key is None:
                    arrays = compute(shard)
                else:
                    key = digest(STAGE_VERSION, *model_key, shard)
                    arrays = cached("scores", key, partial(compute, shard))
                require_no_nan(model.name, arrays["nats"])
                nats.append(arrays["nats"])
                ranks.append(arrays["rank"])
                done += len(arrays["nats"])
                bar.update(done - bar.n)  # a shard from the cache has not moved the bar
        return np.concatenate(nats, dtype=float), np.concatenate(ranks)

    def _write_signature(self, start: str | None) -> str:
        """Join the settings that decide the scores, as in `model:gpt2@607a30d|start:none|…`."""
        parts = [
            f"model:{Path(self.model.name).name}@{self.model.revision[:7]}",
            f"start:{start or 'none'}",
            f"window:{self.window}",
            str(self.model.dtype).removeprefix("torch."),
            *self.model.notes,
        ]
        if self.start_every_window:
            parts.append("start_every_window")
        return "|".join(parts)
