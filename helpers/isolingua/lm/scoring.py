"""Score texts with a causal language model."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.extras import require_extra
from isolingua.lm.inputs import as_texts, compose
from isolingua.lm.metrics import add_metrics, count_texts, void_unreadable

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel, PreTrainedTokenizerBase


@type_checked
def score(
    texts: "str | Iterable[str]",
    model: "str | Path | PreTrainedModel",
    *,
    tokenizer: "str | Path | PreTrainedTokenizerBase | None" = None,
    start_token: bool = True,
    start_every_window: bool = False,
    window: int | None = None,
    dtype: str = "float32",
    device: "str | torch.device" = "auto",
) -> pd.DataFrame:
    """Score each text with a causal language model: its loss, perplexity, BPC and MRR.

    Args:
        texts: One text or several, which are scored and counted in Unicode's composed form (NFC).
            The name of a file is refused: `read_texts` reads it.
        model: A Hugging Face causal model or a PEFT adapter: a hub name, `name@revision`, a folder
            or an object. The last named model stays loaded until its files change. The scores of
            an object are not cached.
        tokenizer: A name, folder or object; by default the model's own.
        start_token: Put one start token first, so that every token is scored. If False, the
            first token is context only, though its characters still count.
        start_every_window: Put the start token first in the later windows of a long text too.
        window: The most tokens fed at once; by default the model's context.
        dtype: `float32`, `bfloat16` or `float16`, whatever the checkpoint is stored in.
        device: `auto`, or a torch device.

    Returns:
        A row a text: its scored `tokens`, `characters` and `bytes`; its total loss in `nats`; `nll`
        in nats a token, and `ppl`; `bpc` and `bpb` in bits a character and a byte; `mrr`, from 0 to
        1; and `unknown`, the count of what the tokenizer cannot read. A text with any is void, and
        has NaN for its loss and its metrics. One with no scored token has NaN for the metrics. The
        table's `attrs` hold the `start_token` used and a `signature` of the settings.

    Example:
        >>> scores = il.score("The keys to the cabinet are on the table.", "distilbert/distilgpt2")
        >>> scores[["tokens", "nats", "bpc"]].round(2)
           tokens   nats   bpc
        0      10  38.19  1.34
    """
    index = texts.index if isinstance(texts, pd.Series) else None
    texts = compose(as_texts("texts", texts, allow_one=True))
    require_extra("models")
    from isolingua.lm.scorer import Scorer

    scorer = Scorer(model, tokenizer, start_token, start_every_window, window, dtype, device)
    tokens, unknown = scorer.score_tokens(texts)
    token_counts = np.bincount(tokens["text"], minlength=len(texts))
    nats = np.bincount(tokens["text"], weights=tokens["nats"], minlength=len(texts))
    reciprocal_ranks = np.bincount(tokens["text"], weights=1 / tokens["rank"], minlength=len(texts))
    scores = add_metrics(count_texts(texts, token_counts, nats, index), reciprocal_ranks)
    scores = void_unreadable(scores, unknown)
    scores.attrs = tokens.attrs
    return scores


@type_checked
def score_tokens(
    texts: "str | Iterable[str]",
    model: "str | Path | PreTrainedModel",
    *,
    tokenizer: "str | Path | PreTrainedTokenizerBase | None" = None,
    start_token: bool = True,
    start_every_window: bool = False,
    window: int | None = None,
    dtype: str = "float32",
    device: "str | torch.device" = "auto",
) -> pd.DataFrame:
    """Score each token of the texts: its surprisal, and its rank in the model's prediction.

    Args:
        texts: One text or several, as `score` takes them.
        model: A causal model, as `score` takes it.
        tokenizer: A name, folder or object; by default the model's own.
        start_token: Put one start token first. If False, a text's first token gets no row.
        start_every_window: Put the start token first in the later windows of a long text too.
        window: The most tokens fed at once; by default the model's context.
        dtype: `float32`, `bfloat16` or `float16`, whatever the checkpoint is stored in.
        device: `auto`, or a torch device.

    Returns:
        A row a scored token: the number of its `text`, its `id`, its spelling as `token`, its
        surprisal in `nats`, and its `rank`, where 1 is the likeliest. `attrs` are those of `score`.

    Example:
        >>> tokens = il.score_tokens("The United States", "distilbert/distilgpt2")
        >>> tokens["token"].tolist(), int(tokens["rank"].iloc[-1])
        (['The', ' United', ' States'], 1)
    """
    texts = compose(as_texts("texts", texts, allow_one=True))
    require_extra("models")
    from isolingua.lm.scorer import Scorer

    scorer = Scorer(model, tokenizer, start_token, start_every_window, window, dtype, device)
    tokens, _ = scorer.score_tokens(texts)
    spellings = {
        token: scorer.tokenizer.decode([token], clean_up_tokenization_spaces=False)
        for token in set(tokens["id"].tolist())
    }
    tokens.insert(2, "token", tokens["id"].map(spellings))
    return tokens


def forget_model() -> None:
    """Free the memory of the model that `score` keeps from its last call.

    Example:
        >>> before = il.score("Good day", "distilbert/distilgpt2")
        >>> il.forget_model()
        >>> il.score("Good day", "distilbert/distilgpt2").equals(before)
        True
    """
    require_extra("models")
    from isolingua.lm.models import drop_last_model

    drop_last_model()
