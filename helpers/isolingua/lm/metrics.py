"""The table of metrics, and the table of scores that they are computed from."""

from collections.abc import Callable, Collection, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from isolingua.arguments import require_type, type_checked
from isolingua.errors import InputError, warn
from isolingua.lm.inputs import require_same_ids
from isolingua.methods import lm_metrics

COUNTS = ["tokens", "characters", "bytes", "nats"]
# The columns of `score` that totals and comparisons read.
REQUIRED_COLUMNS = [*COUNTS, "mrr"]


@dataclass(frozen=True)
class Metric:
    """A row of `METRICS`.

    Attributes:
        label: Its name in a table or on an axis.
        formula: Its function in `methods/lm_metrics.py`.
        columns: The formula's arguments, as columns of `additive_columns`.
        reference_columns: Its further arguments, which come from the reference language.
        higher_is_easier: Its direction.
    """

    label: str
    formula: Callable[..., Any]
    columns: Sequence[str]
    reference_columns: Sequence[str] = ()
    higher_is_easier: bool = False

    @property
    def heading(self) -> str:
        """The label, with an arrow that points to easier on a vertical axis."""
        return f"{self.label} {'↑' if self.higher_is_easier else '↓'}"

    @property
    def is_relative(self) -> bool:
        """Whether it needs a reference language."""
        return bool(self.reference_columns)

    @property
    def is_per_token(self) -> bool:
        """Whether it is a mean over tokens, and so depends on the tokenizer."""
        return "tokens" in self.columns

    @property
    def is_parity(self) -> bool:
        """Whether it sets a model's loss against its own loss in the reference language."""
        return "nats" in self.reference_columns

    def compute(self, sums: pd.DataFrame | pd.Series, reference_sums: Any = None) -> Any:
        """Apply the formula to one row of sums, or to each row of a table of them."""
        arguments = [sums[column] for column in self.columns]
        arguments += [reference_sums[column] for column in self.reference_columns]
        return self.formula(*arguments)


METRICS = {
    "nll": Metric("NLL", lm_metrics.negative_log_likelihood, ["nats", "tokens"]),
    "ppl": Metric("PPL", lm_metrics.perplexity, ["nats", "tokens"]),
    "bpc": Metric("BPC", lm_metrics.bits_per_character, ["nats", "characters"]),
    "bpb": Metric("BPB", lm_metrics.bits_per_byte, ["nats", "bytes"]),
    "mrr": Metric(
        "MRR",
        lm_metrics.mean_reciprocal_rank,
        ["reciprocal_ranks", "tokens"],
        higher_is_easier=True,
    ),
    "bpec_ratio": Metric(
        "BPEC ratio",
        lm_metrics.bpec_ratio,
        ["nats", "characters"],
        reference_columns=["nats", "characters"],
    ),
    "ip_ratio": Metric(
        "IP ratio",
        lm_metrics.ip_ratio,
        ["nats", "characters"],
        reference_columns=["nats", "characters"],
        higher_is_easier=True,
    ),
    "bpec": Metric(
        "BPEC",
        lm_metrics.bits_per_english_character,
        ["nats"],
        reference_columns=["characters"],
    ),
    "ip": Metric(
        "IP",
        lm_metrics.information_parity,
        ["nats"],
        reference_columns=["nats"],
        higher_is_easier=True,
    ),
}


def is_void(scores: pd.DataFrame) -> np.ndarray:
    """Mark the rows with unknown tokens. A model pays next to nothing for what it cannot read."""
    if "unknown" not in scores:
        return np.full(len(scores), False)
    return (scores["unknown"].astype(float) > 0).to_numpy()


def is_scored(scores: pd.DataFrame) -> np.ndarray:
    """Mark the rows that count in a total. One that was handed in as a total has no tokens."""
    tokens = scores["tokens"].astype(float)
    is_bare_total = tokens.isna() & scores["nats"].notna()
    return ((tokens > 0) | is_bare_total).to_numpy() | is_void(scores)


def additive_columns(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the counts and `reciprocal_ranks`, which add up over texts; NaN if unknown or void."""
    sums = scores[COUNTS].astype(float)
    sums["reciprocal_ranks"] = scores["mrr"].astype(float) * sums["tokens"]
    sums.loc[is_void(scores), ["nats", "reciprocal_ranks"]] = np.nan
    return sums


def add_metrics(counts: pd.DataFrame, reciprocal_ranks: np.ndarray) -> pd.DataFrame:
    """Return the counts with the metrics that need no reference; NaN where nothing was scored."""
    sums = counts[COUNTS].astype(float).assign(reciprocal_ranks=reciprocal_ranks)
    sums.loc[~is_scored(sums)] = np.nan
    table = counts.copy()
    for name, metric in METRICS.items():
        if not metric.is_relative:
            table[name] = metric.compute(sums)
    return table


def count_texts(
    texts: list[str], tokens: np.ndarray, nats: np.ndarray, index: pd.Index | None
) -> pd.DataFrame:
    """Build the `COUNTS` columns of a table of scores, with a row a text."""
    columns = {
        "tokens": tokens,
        "characters": [len(text) for text in texts],
        "bytes": [len(text.encode()) for text in texts],
        "nats": nats,
    }
    return pd.DataFrame(columns, index=index)


def void_unreadable(scores: pd.DataFrame, unknown: np.ndarray) -> pd.DataFrame:
    """Add the column `unknown`, and blank the loss and the metrics of each text that has any."""
    scores = scores.assign(unknown=unknown)
    scores.loc[is_void(scores), ["nats", *scores.columns.intersection(METRICS)]] = np.nan
    return scores


def count_unknown(scores: pd.DataFrame) -> int:
    """Count the unknown tokens that a table of scores reports."""
    return int(scores["unknown"].sum()) if "unknown" in scores else 0


def warn_of_void(unknown: Mapping[str, float]) -> None:
    """Say why results are void. The keys of `unknown` are places, such as "in th"."""
    evidence = [f"{count:,.0f} {place}" for place, count in unknown.items() if count]
    if evidence:
        warn(
            f"the comparison is void (NaN) where there are unknown tokens: {', '.join(evidence)}. "
            "What a tokenizer cannot read would look too easy; use another model, or leave out "
            "the texts whose `unknown` is above 0"
        )


def require_scores(name: str, scores: pd.DataFrame) -> None:
    """Refuse anything but a table with the numeric columns of `score`."""
    require_type(name, scores, pd.DataFrame)
    for column in REQUIRED_COLUMNS:
        if column not in scores:
            raise InputError(f"{name} has no column {column!r}; pass the table from score()")
        if any(isinstance(value, str) for value in scores[column].unique()):
            raise InputError(f"the column {column!r} of {name} holds text, not numbers")


def require_reference(reference: str, languages: Collection[str]) -> None:
    """Refuse a reference language that is not among the languages."""
    if reference not in languages:
        found = ", ".join(map(str, languages)) or "no languages"
        raise InputError(f"the reference {reference!r} is not among {found}; set `reference`")


def require_parallel(by_language: Mapping[str, Sized]) -> None:
    """Refuse languages whose rows differ in number, or in their ids."""
    sizes = {language: len(rows) for language, rows in by_language.items()}
    if len(set(sizes.values())) > 1:
        raise InputError(f"this needs parallel texts, but their numbers differ: {sizes}")
    require_same_ids(by_language)


@type_checked
def totals(scores: pd.DataFrame) -> pd.Series:
    """Compute the metrics of a whole corpus: sum its texts' counts, then divide.

    Args:
        scores: The table from `score` or `scores_from_logprobs`.

    Returns:
        The columns of `score`, in the same units, and `texts`, the number of texts behind them.
        A text with no scored token is left out. A count or a rank that any text lacks is NaN in
        the total, and so are the metrics that need it. If any text has `unknown` tokens, the loss
        and all the metrics are void, and so NaN.

    Example:
        >>> scores = il.scores_from_logprobs(["Hi", "Good day"], [[-4], [-9, -7]], base=2)
        >>> il.totals(scores)[["texts", "tokens", "characters", "bpc"]].round(2).to_dict()
        {'texts': 2.0, 'tokens': 3.0, 'characters': 10.0, 'bpc': 2.0}
    """
    require_scores("scores", scores)
    rows = scores[is_scored(scores)]
    sums = additive_columns(rows).sum(skipna=False).to_frame().T
    total = add_metrics(sums[COUNTS], sums["reciprocal_ranks"].to_numpy())
    total.insert(0, "texts", len(rows))
    if "unknown" in scores:
        total["unknown"] = scores["unknown"].astype(float).sum(skipna=False)
    return total.iloc[0].rename(None)
