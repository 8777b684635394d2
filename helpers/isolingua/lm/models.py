"""A causal language model behind one interface, whether given by name, folder or object."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from isolingua.compute.models import find_checkpoint, find_tokenizer, pick_device
from isolingua.compute.tokenization import (
    added_ids,
    load_tokenizer,
    require_known_ids,
    require_vocabulary,
    token_ids,
)
from isolingua.errors import InputError
from isolingua.lm.checks import context_size, vocabulary_size
from isolingua.lm.given import GivenModel
from isolingua.lm.named import NamedModel, kept_model
from isolingua.lm.token_counts import count_tokens

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}

_kept_tokenizer = lru_cache(maxsize=1)(load_tokenizer)


class LanguageModel:
    """A network and its tokenizer. With `keep`, a named one is shared with the next such call."""

    def __init__(
        self,
        model: "str | Path | PreTrainedModel",
        tokenizer: "str | Path | PreTrainedTokenizerBase | None",
        dtype: str,
        device: "str | torch.device",
        keep: bool = False,
    ) -> None:
        if not isinstance(dtype, str) or dtype not in DTYPES:
            raise InputError(f"dtype must be one of {', '.join(DTYPES)}, not {dtype!r}")
        self.source: NamedModel | GivenModel
        if isinstance(model, str | os.PathLike):
            load = kept_model if keep else NamedModel
            self.source = load(
                find_checkpoint(os.fspath(model)), DTYPES[dtype], pick_device(device)
            )
        elif isinstance(model, torch.nn.Module) and hasattr(model, "get_output_embeddings"):
            self.source = GivenModel(model, DTYPES[dtype], device)
        else:
            kind = type(model).__name__
            raise InputError(f"model must be a name, a folder or a transformers model, not {kind}")
        self.name = self.source.name
        self.revision = self.source.revision
        self.config = self.source.config
        self.dtype = self.source.dtype
        self.device = self.source.device
        self.tokenizer = self._find_tokenizer(tokenizer, keep)

    def _find_tokenizer(
        self, tokenizer: "str | Path | PreTrainedTokenizerBase | None", keep: bool
    ) -> "PreTrainedTokenizerBase":
        if tokenizer is None:
            if isinstance(self.source, NamedModel):
                return self.source.tokenizer
            tokenizer = self.source.model.name_or_path
            if not tokenizer:
                raise InputError("this model object names no tokenizer; pass one as `tokenizer`")
        if isinstance(tokenizer, str | os.PathLike):
            files = find_tokenizer(os.fspath(tokenizer))
            return _kept_tokenizer(files) if keep else load_tokenizer(files)
        if not hasattr(tokenizer, "convert_ids_to_tokens"):
            raise InputError(
                "tokenizer must be a name, a folder or a transformers tokenizer, "
                f"not {type(tokenizer).__name__}"
            )
        require_vocabulary(tokenizer)
        return tokenizer

    @property
    def context(self) -> int:
        """The most tokens that the model takes at once; 2,048 if it states no limit."""
        return context_size(self.config) - self.source.prompt_size

    @cached_property
    def start_ids(self) -> list[int]:
        """What the tokenizer itself puts before a text, which is nearly always one token or none.

        Failing that BOS, or else EOS, which is what precedes a document in such a model's training.
        """
        before, _ = added_ids(self.tokenizer)
        if before:
            return list(dict.fromkeys(before))
        for holder in (self.tokenizer, self.config, self.config.get_text_config()):
            for name in ("bos_token_id", "eos_token_id"):
                token = getattr(holder, name, None)
                if isinstance(token, int):
                    return [token]
        raise InputError(f"{self.name} has neither a BOS nor an EOS token; use start_token=False")

    @property
    def start_id(self) -> int:
        """The start token; the first, if there are several."""
        return self.start_ids[0]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Token ids with nothing added. A text that spells out a special token stays text."""
        ids = token_ids(self.tokenizer, texts)
        require_known_ids(ids, vocabulary_size(self.config), self.name)
        return ids

    def count_unknown(self, texts: Sequence[str], ids: Sequence[list[int]]) -> list[int]:
        """For each text, its unknown tokens, and the letters that got no token at all."""
        return count_tokens(self.tokenizer, texts, ids).unknown.tolist()

    def running(self) -> AbstractContextManager["PreTrainedModel"]:
        """The network with dropout and gradients off. A caller's object is left as it was."""
        return self.source.running()
