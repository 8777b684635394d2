"""Build a table of scores from log-probabilities that another program computed."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.compute.tokenization import token_ids
from isolingua.errors import InputError, warn
from isolingua.lm.inputs import as_texts, compose
from isolingua.lm.logprob_formats import TextLogprobs, get_field, read_logprobs, to_python
from isolingua.lm.metrics import add_metrics, count_texts, void_unreadable, warn_of_void
from isolingua.lm.spellings import UNKNOWN_TOKENS, first_token_is_scored
from isolingua.lm.token_counts import as_tokenizer, count_tokens

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

# Rounding may put a log-probability this far above 0.
ROUNDING = 1e-5
# Servers write this for a log-probability that they do not have.
PLACEHOLDER = -9999
# How a signature says whether there was a start token.
START_LABELS = {True: "given", False: "none", None: "unknown"}


class TextLoss(NamedTuple):
    """One text's sums, in the source's base of logarithm. What is unknown is NaN or None."""

    loss: float
    tokens: float
    reciprocal_ranks: float = np.nan
    start_token: bool | None = None
    unknown: float = np.nan


UNSCORED = TextLoss(loss=0.0, tokens=0)


@type_checked
def scores_from_logprobs(
    texts: "str | Iterable[str]",
    logprobs: Iterable[Any],
    *,
    ranks: Iterable[Iterable[int | None]] | None = None,
    tokenizer: "str | Path | PreTrainedTokenizerBase | None" = None,
    model: str = "unknown",
    start_token: bool | None = None,
    base: float = math.e,
) -> pd.DataFrame:
    """Build the table of `score` from the log-probabilities that another program gave the texts.

    Args:
        texts: The texts as the program saw them, without any start token. Decomposed Unicode is
            refused, since its loss is not that of the usual, composed text.
        logprobs: For each text, one of: its tokens' log-probabilities, of which the first may be
            None; their total; vLLM's output, or its `prompt_logprobs`; a completion that echoes
            the prompt, or its one choice; a sample that lm-evaluation-harness has logged. Objects
            and their JSON both serve. None stands for a text that was not scored.
        ranks: For each text, each token's rank from 1. vLLM's output has its own.
        tokenizer: The model's tokenizer: a name, a folder or an object. It checks the number of
            log-probabilities, gives totals their count of tokens, and counts unknown tokens.
        model: The model's name, for the signature.
        start_token: Whether the text's first token was scored, after a start token. By default
            this is read from the tokens, where they show it.
        base: The base of the logarithms.

    Returns:
        The table of `score`, in its units. What cannot be known is NaN, here and in all totals:
        `mrr` without ranks, `unknown` unless a tokenizer or the tokens show it, and `tokens`,
        `nll` and `ppl` from totals without a tokenizer.

    Example:
        >>> scores = il.scores_from_logprobs(["Good day"], [[-9, -7]], ranks=[[4, 1]], base=2)
        >>> scores[["tokens", "ppl", "bpc", "mrr"]].round(3)
           tokens    ppl  bpc    mrr
        0       2  256.0  2.0  0.625
    """
    if not 1 < base < math.inf:
        raise InputError(f"base must be above 1, as e, 2 and 10 are, not {base}")
    index = texts.index if isinstance(texts, pd.Series) else None
    texts = as_texts("texts", texts, allow_one=True)
    _refuse_decomposed(texts)
    losses = _read_losses(texts, logprobs, ranks)
    start_token = None if start_token is None else bool(start_token)
    start_token = _vote_on_start_token([loss.start_token for loss in losses], start_token)

    tokens = np.array([loss.tokens for loss in losses], dtype=float)
    unknown = np.array([loss.unknown for loss in losses], dtype=float)
    if tokenizer is not None:
        loaded = as_tokenizer(tokenizer)
        counted = count_tokens(loaded, texts, token_ids(loaded, texts))
        start_token = _check_token_counts(tokens, counted.tokens, start_token)
        tokens = np.where(np.isnan(tokens), counted.tokens - (start_token is False), tokens)
        unknown = counted.unknown
    warn_of_void({f"in {np.sum(unknown > 0):,} of {len(texts):,} texts": np.nansum(unknown)})

    if not np.isnan(tokens).any():
        tokens = tokens.astype(int)
    nats = np.array([loss.loss for loss in losses]) * math.log(base)
    reciprocal_ranks = np.array([loss.reciprocal_ranks for loss in losses])
    scores = add_metrics(count_texts(texts, tokens, nats, index), reciprocal_ranks)
    scores = void_unreadable(scores, unknown)
    start = START_LABELS[start_token]
    scores.attrs = {
        "start_token": None if start_token is False else start,
        "signature": f"model:{model.replace('|', '/')}|start:{start}|from_logprobs",
    }
    return scores


def _refuse_decomposed(texts: list[str]) -> None:
    """Refuse a text that composing would shorten. Only scoring it again can mend its loss."""
    for number, composed in enumerate(compose(texts)):
        if len(composed) < len(texts[number]):
            raise InputError(
                f"texts[{number}], {composed[:40]!r}, is in decomposed Unicode, which costs a "
                "model far more than the usual form. Send it unicodedata.normalize('NFC', text), "
                "or the texts of read_texts(), and pass those here"
            )


def _split_by_text(source: Any, name: str, count: int) -> list[Any]:
    """Return one entry a text, from a list or from one response to a batch of prompts."""
    choices = get_field(source, "choices")
    if choices is not None:
        in_order = sorted(choices, key=lambda choice: get_field(choice, "index") or 0)
        source = in_order if len(in_order) > 1 else [source]
    if isinstance(source, str | bytes | Mapping | pd.DataFrame):
        raise InputError(f"{name} must be a list, an entry a text, not a {type(source).__name__}")
    entries = list(source)
    if len(entries) != count:
        raise InputError(
            f"there are {count:,} texts, but {name} has {len(entries):,} entries; it needs one a "
            "text, so a single text's tokens go in a list of their own"
        )
    return entries


def _read_losses(texts: list[str], logprobs: Any, ranks: Any) -> list[TextLoss]:
    """Read and sum each text's log-probabilities. An error names the entry at fault."""
    sources = _split_by_text(logprobs, "logprobs", len(texts))
    all_ranks = [None] * len(texts) if ranks is None else _split_by_text(ranks, "ranks", len(texts))
    all_found = []
    losses = []
    for number, text in enumerate(texts):
        try:
            found = read_logprobs(sources[number], text)
            found = _attach_ranks(found, to_python(all_ranks[number]))
            losses.append(_sum_loss(found, text))
        except InputError as error:
            raise InputError(f"logprobs[{number}] {error}") from None
        all_found.append(found)

    _refuse_padding([found.values for found in all_found if found.values])
    scored = [loss.loss for loss in losses if loss is not UNSCORED]
    if scored and not any(scored):
        raise InputError("every log-probability is 0, so the source did not score these texts")
    missing = [number for number, text in enumerate(texts) if text and losses[number] is UNSCORED]
    if missing:
        warn(
            f"{len(missing):,} of {len(texts):,} texts have no log-probability, first "
            f"texts[{missing[0]}]; they keep their rows, and are left out of totals"
        )
    return losses


def _attach_ranks(found: TextLogprobs, ranks: Any) -> TextLogprobs:
    """Add the caller's ranks, which may leave out the unscored first token."""
    if ranks is None:
        return found
    if found.values is None:
        raise InputError("is a total, and ranks need a log-probability for each token")
    if not isinstance(ranks, Iterable):
        raise InputError(f"needs a list of ranks, one a token, not {ranks!r}")
    ranks = [to_python(rank) for rank in ranks]
    if found.values[:1] == [None] and len(ranks) == len(found.values) - 1:
        ranks = [None, *ranks]
    if len(ranks) != len(found.values):
        raise InputError(f"has {len(found.values):,} entries, but {len(ranks):,} ranks")
    return replace(found, ranks=ranks)


def _surprisal(logprob: float) -> float:
    """Negate a log-probability; refuse a value that cannot be one."""
    if logprob > ROUNDING:
        raise InputError(
            f"holds {logprob:g}, but a log-probability is never positive; "
            "negate a loss, and take the logarithm of a probability"
        )
    if math.isinf(logprob) or logprob == PLACEHOLDER:
        raise InputError(
            f"holds {logprob:g}, which stands for a probability of 0 or for none at all; "
            "score without top-k, top-p or any other filter"
        )
    return max(0.0, -logprob)


def _sum_loss(found: TextLogprobs, text: str) -> TextLoss:
    """Sum one text's surprisals and reciprocal ranks."""
    if found.values is None:
        if found.total is None or not text:
            return UNSCORED
        return TextLoss(_surprisal(found.total), tokens=np.nan, start_token=found.start_token)

    first = 1 if found.values[:1] == [None] else 0
    surprisals = []
    for position, value in enumerate(found.values[first:], start=first):
        if value is None:
            raise InputError(f"has no value for token {position}; only the first may lack one")
        surprisals.append(_surprisal(value))
    if not surprisals:
        return UNSCORED
    # A token has at least one byte, but a tokenizer may normalize the text and put a space first.
    most_bytes = max(len(form.encode()) for form in (text, unicodedata.normalize("NFKD", text)))
    if len(surprisals) > most_bytes + bool(text):
        raise InputError(f"has {len(surprisals):,} tokens, too many for its text, {text[:60]!r}")
    reciprocal_ranks = _sum_reciprocal_ranks(found.ranks[first:]) if found.ranks else np.nan
    spellings = (found.spellings or [])[first:]
    start_token = first_token_is_scored(spellings, text) if spellings else None
    unknown = sum(token in UNKNOWN_TOKENS and token not in text for token in spellings) or np.nan
    return TextLoss(math.fsum(surprisals), len(surprisals), reciprocal_ranks, start_token, unknown)


def _sum_reciprocal_ranks(ranks: list[Any]) -> float:
    """Sum 1 / rank over the tokens; NaN if any rank is missing."""
    total = 0.0
    for rank in ranks:
        if rank is None or isinstance(rank, float) and math.isnan(rank):
            return np.nan
        if not isinstance(rank, Real) or rank < 1 or rank % 1:
            raise InputError(f"has the rank {rank!r}; ranks are whole numbers, and the best is 1")
        total += 1 / float(rank)
    return total


def _refuse_padding(rows: list[list[float | None]]) -> None:
    """Refuse zeros that stand for no token, since they would count as tokens that cost nothing."""
    if len(rows) < 2:
        return
    if all(row[0] == 0 for row in rows):
        raise InputError(
            "every text's first log-probability is 0; if that token was not scored, put None there"
        )
    if len(set(map(len, rows))) == 1 and any(row[-2:] == [0, 0] for row in rows):
        raise InputError("the log-probabilities are padded with zeros; cut each to its own length")


def _vote_on_start_token(evidence: list[bool | None], declared: bool | None) -> bool | None:
    """Return whether most texts show a start token; refuse if the caller says otherwise."""
    votes = Counter(start for start in evidence if start is not None)
    if not votes:
        return declared
    shown = votes[True] > votes[False]
    if declared is not None and declared != shown:
        fact = "was scored" if shown else "was not scored"
        raise InputError(f"start_token is {declared}, but each text's first token {fact}")
    return shown


def _check_token_counts(scored: np.ndarray, counted: np.ndarray, start: bool | None) -> bool | None:
    """Check the scored tokens against the tokenizer's counts, and infer the start token."""
    if start is None and np.isnan(scored).any():
        raise InputError("to count the tokens behind a total, say start_token=True or False")
    rows = np.flatnonzero(scored > 0)
    if not len(rows):
        return start
    start = _vote_on_start_token([bool(scored[row] >= counted[row]) for row in rows], start)
    for row in rows:
        if scored[row] != counted[row] - (not start):
            raise InputError(
                f"logprobs[{row}] scores {scored[row]:.0f} tokens, but the tokenizer finds "
                f"{counted[row]} in its text. Is it another model's tokenizer, or do the "
                "log-probabilities take in a generated token, an end token or a template?"
            )
    return start
