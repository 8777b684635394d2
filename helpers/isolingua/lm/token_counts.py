"""Find a tokenizer, and count each text's tokens and unknown tokens."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from isolingua.compute.models import find_tokenizer
from isolingua.compute.tokenization import (
    dropped_characters,
    load_tokenizer,
    require_vocabulary,
    unknown_ids,
)
from isolingua.errors import InputError
from isolingua.extras import require_extra

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

# Scoring many languages in turn loads their one tokenizer once.
_load_tokenizer_once = lru_cache(maxsize=1)(load_tokenizer)


class TokenCounts(NamedTuple):
    """For each text: its tokens, the unknown ones among them, and the letters that got none."""

    tokens: np.ndarray
    unknown_tokens: np.ndarray
    dropped_letters: np.ndarray

    @property
    def unknown(self) -> np.ndarray:
        """All that the tokenizer could not read of each text."""
        return self.unknown_tokens + self.dropped_letters


def as_tokenizer(source: Any) -> "PreTrainedTokenizerBase":
    """Return the checked tokenizer of a name, a folder or an object, without reading weights."""
    require_extra("models")
    if isinstance(source, str | os.PathLike):
        return _load_tokenizer_once(find_tokenizer(os.fspath(source)))
    if hasattr(source, "convert_ids_to_tokens"):
        require_vocabulary(source)
        return source
    if type(source).__module__ == "tokenizers":
        from transformers import PreTrainedTokenizerFast

        return as_tokenizer(PreTrainedTokenizerFast(tokenizer_object=source))
    if hasattr(source, "tokenizer"):  # an encoder, a pipeline or a processor
        return as_tokenizer(source.tokenizer)
    if hasattr(source, "name_or_path"):
        if not source.name_or_path:
            raise InputError("this model object names no tokenizer; pass one as `tokenizer`")
        return as_tokenizer(source.name_or_path)
    raise InputError(
        "tokenizer must be a name, a folder, or a tokenizer or model of transformers, "
        f"not {type(source).__name__}"
    )


def count_tokens(
    tokenizer: "PreTrainedTokenizerBase", texts: Sequence[str], ids: Sequence[list[int]]
) -> TokenCounts:
    """Count each text's tokens and what was not read. `ids` must have no special tokens added."""
    unknown = unknown_ids(tokenizer)
    dropped = dropped_characters(tokenizer, texts)
    unknown_tokens = [sum(token in unknown for token in row) for row in ids]
    dropped_letters = [sum(map(text.count, dropped)) for text in texts]
    return TokenCounts(
        tokens=np.array([len(row) for row in ids], dtype=int),
        unknown_tokens=np.array(unknown_tokens, dtype=int),
        dropped_letters=np.array(dropped_letters, dtype=int),
    )
