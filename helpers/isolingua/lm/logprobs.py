"""Scores from log-probabilities that were computed elsewhere."""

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
from isolingua.lm.logprob_forms import Answer, field, plain, read_answer
from isolingua.lm.metrics import with_metrics
from isolingua.lm.texts import checked_texts
from isolingua.lm.token_counts import as_tokenizer, count_tokens

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

ROUNDING = 1e-5  # how far above 0 rounding may put a log-probability
PLACEHOLDER = -9999  # what servers write for a log-probability that they do not have
STARTS = {True: "given", False: "none", None: "unknown"}  # as a signature writes them


class Loss(NamedTuple):
    """One text's sums, in the source's base of logarithm. What is unknown is NaN or None."""

    loss: float
    tokens: float
    reciprocal_ranks: float = np.nan
    start_token: bool | None = None


UNSCORED = Loss(loss=0.0, tokens=0)


@type_checked
def scores_from_logprobs(
    texts: str | Iterable[str],
    logprobs: Iterable[Any],
    *,
    ranks: Iterable[Iterable[int | None]] | None = None,
    tokenizer: "str | Path | PreTrainedTokenizerBase | None" = None,
    model: str = "unknown",
    start_token: bool | None = None,
    base: float = math.e,
) -> pd.DataFrame:
    """The frame of `score`, from the log-probabilities that another program gave these texts.

    Args:
        texts: The texts, without any start token.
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

    What cannot be known is NaN, here and in all totals: `mrr` without ranks, `unknown` without
    a tokenizer, and `tokens`, `nll` and `ppl` from totals without a tokenizer.
    """
    if not 1 < base < math.inf:
        raise InputError(f"base must be above 1, as e, 2 and 10 are, not {base}")
    index = texts.index if isinstance(texts, pd.Series) else None
    texts = checked_texts(texts)
    losses = _losses(texts, logprobs, ranks)
    start_token = None if start_token is None else bool(start_token)
    start_token = _agreed_start([loss.start_token for loss in losses], start_token)

    tokens = np.array([loss.tokens for loss in losses], dtype=float)
    unknown = np.full(len(texts), np.nan)
    if tokenizer is not None:
        loaded = as_tokenizer(tokenizer)
        counted = count_tokens(loaded, texts, token_ids(loaded, texts))
        start_token = _start_by_counts(tokens, counted.tokens, start_token)
        tokens = np.where(np.isnan(tokens), counted.tokens - (start_token is False), tokens)
        unknown = counted.unknown
        if unknown.any():
            warn(
                f"{unknown.sum():,} unknown tokens in {np.count_nonzero(unknown):,} of "
                f"{len(texts):,} texts, which look too easy; a comparison with them is void"
            )

    counts = pd.DataFrame(
        {
            "tokens": tokens if np.isnan(tokens).any() else tokens.astype(int),
            "characters": [len(text) for text in texts],
            "bytes": [len(text.encode()) for text in texts],
            "nats": [loss.loss * math.log(base) for loss in losses],
        },
        index=index,
    )
    scores = with_metrics(counts, np.array([loss.reciprocal_ranks for loss in losses]))
    scores["unknown"] = unknown
    start = STARTS[start_token]
    scores.attrs = {
        "start_token": None if start_token is False else start,
        "signature": f"model:{model.replace('|', '/')}|start:{start}|from_logprobs",
    }
    return scores


def _one_a_text(source: Any, name: str, count: int) -> list[Any]:
    choices = field(source, "choices")
    if choices is not None:  # one response to a batch of prompts
        in_order = sorted(choices, key=lambda choice: field(choice, "index") or 0)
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


def _losses(texts: list[str], logprobs: Any, ranks: Any) -> list[Loss]:
    sources = _one_a_text(logprobs, "logprobs", len(texts))
    all_ranks = [None] * len(texts) if ranks is None else _one_a_text(ranks, "ranks", len(texts))
    answers = []
    losses = []
    for number, text in enumerate(texts):
        try:
            answer = _with_ranks(read_answer(sources[number], text), plain(all_ranks[number]))
            losses.append(_loss(answer, text))
        except InputError as error:
            raise InputError(f"logprobs[{number}] {error}") from None
        answers.append(answer)

    _refuse_filler([answer.values for answer in answers if answer.values])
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


def _with_ranks(answer: Answer, ranks: Any) -> Answer:
    if ranks is None:
        return answer
    if answer.values is None:
        raise InputError("is a total, and ranks need a log-probability for each token")
    if not isinstance(ranks, Iterable):
        raise InputError(f"needs a list of ranks, one a token, not {ranks!r}")
    ranks = [plain(rank) for rank in ranks]
    if answer.values[:1] == [None] and len(ranks) == len(answer.values) - 1:
        ranks = [None, *ranks]
    if len(ranks) != len(answer.values):
        raise InputError(f"has {len(answer.values):,} entries, but {len(ranks):,} ranks")
    return replace(answer, ranks=ranks)


def _cost(logprob: float) -> float:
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


def _loss(answer: Answer, text: str) -> Loss:
    if answer.values is None:
        if answer.total is None or not text:
            return UNSCORED
        return Loss(_cost(answer.total), tokens=np.nan, start_token=answer.start_token)

    first = 1 if answer.values[:1] == [None] else 0
    costs = []
    for position, value in enumerate(answer.values[first:], start=first):
        if value is None:
            raise InputError(f"has no value for token {position}; only the first may lack one")
        costs.append(_cost(value))
    if not costs:
        return UNSCORED
    size = max(len(form.encode()) for form in (text, unicodedata.normalize("NFKD", text)))
    if len(costs) > size + bool(text):  # a tokenizer may put a space first
        raise InputError(f"has {len(costs):,} tokens, too many for its text, {text[:60]!r}")
    return Loss(
        loss=math.fsum(costs),
        tokens=len(costs),
        reciprocal_ranks=_reciprocal_ranks(answer.ranks[first:]) if answer.ranks else np.nan,
        start_token=_spells_all(answer.spellings[first:], text) if answer.spellings else None,
    )


def _reciprocal_ranks(ranks: list[Any]) -> float:
    total = 0.0
    for rank in ranks:
        if rank is None or isinstance(rank, float) and math.isnan(rank):
            return np.nan
        if not isinstance(rank, Real) or rank < 1 or rank % 1:
            raise InputError(f"has the rank {rank!r}; ranks are whole numbers, and the best is 1")
        total += 1 / float(rank)
    return total


def _squeezed(text: str) -> str:
    """Without white space, or the signs that vocabularies have for it, and in one case."""
    return "".join(text.translate(dict.fromkeys(map(ord, "▁ĠĊĉ"))).casefold().split())


def _spells_all(spellings: list[Any], text: str) -> bool | None:
    """Whether the scored tokens spell the whole text, or all but its start; None if unclear."""
    if not all(isinstance(token, str) and not token.startswith("token_id:") for token in spellings):
        return None
    spelled = _squeezed("".join(spellings))
    if spelled == _squeezed(text):
        return True
    if _squeezed(text).endswith(spelled):
        return False if _squeezed(spellings[0]) else None  # it may be a piece of the first letter
    if text.isascii() and text.isprintable():  # a piece of any other character has no spelling
        raise InputError(f"scores {''.join(spellings)[:60]!r}, but its text is {text[:60]!r}")
    return None


def _refuse_filler(rows: list[list[float | None]]) -> None:
    """Zeros that stand for no token would count as tokens that cost nothing."""
    if len(rows) < 2:
        return
    if all(row[0] == 0 for row in rows):
        raise InputError(
            "every text's first log-probability is 0; if that token was not scored, put None there"
        )
    if len(set(map(len, rows))) == 1 and any(row[-2:] == [0, 0] for row in rows):
        raise InputError("the log-probabilities are padded with zeros; cut each to its own length")


def _agreed_start(found: list[bool | None], declared: bool | None) -> bool | None:
    """What most texts show, which must be what the caller says."""
    votes = Counter(start for start in found if start is not None)
    if not votes:
        return declared
    shown = votes[True] > votes[False]
    if declared is not None and declared != shown:
        fact = "was scored" if shown else "was not scored"
        raise InputError(f"start_token is {declared}, but each text's first token {fact}")
    return shown


def _start_by_counts(scored: np.ndarray, counted: np.ndarray, start: bool | None) -> bool | None:
    """Hold the numbers of log-probabilities to the tokenizer's counts, which show the start."""
    if start is None and np.isnan(scored).any():
        raise InputError("to count the tokens behind a total, say start_token=True or False")
    rows = np.flatnonzero(scored > 0)
    if not len(rows):
        return start
    start = _agreed_start([bool(scored[row] >= counted[row]) for row in rows], start)
    for row in rows:
        if scored[row] != counted[row] - (not start):
            raise InputError(
                f"logprobs[{row}] scores {scored[row]:.0f} tokens, but the tokenizer finds "
                f"{counted[row]} in its text. Is it another model's tokenizer, or do the "
                "log-probabilities take in a generated token, an end token or a template?"
            )
    return start
