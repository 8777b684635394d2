"""The metrics, from counts and losses: per text, per corpus, and against a reference language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from isolingua.arguments import require_type, type_checked
from isolingua.errors import InputError, warn
from isolingua.methods.intervals import bootstrap_sums

COUNTS = ["tokens", "characters", "bytes", "nats"]
NEEDED = [*COUNTS, "mrr"]  # the columns of `score` from which totals are made
Sums: TypeAlias = pd.DataFrame | pd.Series


@dataclass(frozen=True)
class Metric:
    """A row of `METRICS`.

    Attributes:
        label: Its name in a table or on an axis.
        higher_is_easier: Its direction.
        formula: Its value from a text's sums; if `relative`, from the reference language's too.
        relative: Whether it needs a reference language.
        per_token: Whether it is a mean over tokens, whose size the tokenizer decides.
        parity: Whether it divides by the same model's loss in the reference language.
    """

    label: str
    higher_is_easier: bool
    formula: Callable[..., pd.Series]
    relative: bool = False
    per_token: bool = False
    parity: bool = False

    @property
    def heading(self) -> str:
        """The label, with an arrow that points to easier on a vertical axis."""
        return f"{self.label} {'↑' if self.higher_is_easier else '↓'}"


def _bits(text: Sums) -> pd.Series:
    return text["nats"] / np.log(2)


def _nll(text: Sums) -> pd.Series:
    return text["nats"] / text["tokens"]


def _perplexity(text: Sums) -> pd.Series:
    return np.exp(_nll(text))


def _bpc(text: Sums) -> pd.Series:
    return _bits(text) / text["characters"]


def _bpb(text: Sums) -> pd.Series:
    return _bits(text) / text["bytes"]


def _mrr(text: Sums) -> pd.Series:
    return text["reciprocal_ranks"] / text["tokens"]


def _bpec_ratio(text: Sums, reference: Sums) -> pd.Series:
    return _bpc(text) / _bpc(reference)


def _ip_ratio(text: Sums, reference: Sums) -> pd.Series:
    return _bpc(reference) / _bpc(text)


def _bpec(text: Sums, reference: Sums) -> pd.Series:
    return _bits(text) / reference["characters"]


def _ip(text: Sums, reference: Sums) -> pd.Series:
    return reference["nats"] / text["nats"]


METRICS = {
    "nll": Metric("NLL", higher_is_easier=False, formula=_nll, per_token=True),
    "ppl": Metric("PPL", higher_is_easier=False, formula=_perplexity, per_token=True),
    "bpc": Metric("BPC", higher_is_easier=False, formula=_bpc),
    "bpb": Metric("BPB", higher_is_easier=False, formula=_bpb),
    "mrr": Metric("MRR", higher_is_easier=True, formula=_mrr, per_token=True),
    "bpec_ratio": Metric(
        "BPEC ratio", higher_is_easier=False, formula=_bpec_ratio, relative=True, parity=True
    ),
    "ip_ratio": Metric(
        "IP ratio", higher_is_easier=True, formula=_ip_ratio, relative=True, parity=True
    ),
    "bpec": Metric("BPEC", higher_is_easier=False, formula=_bpec, relative=True),
    "ip": Metric("IP", higher_is_easier=True, formula=_ip, relative=True, parity=True),
}


def is_scored(scores: pd.DataFrame) -> np.ndarray:
    """Which rows have a loss. A loss that was handed in as a total has no count of tokens."""
    tokens = scores["tokens"].astype(float)
    only_a_total = tokens.isna() & scores["nats"].notna()
    return ((tokens > 0) | only_a_total).to_numpy()


def summable(scores: pd.DataFrame) -> pd.DataFrame:
    """The columns that add up over texts, and that the formulas take. What is unknown is NaN."""
    sums = scores[COUNTS].astype(float)
    sums["reciprocal_ranks"] = scores["mrr"].astype(float) * sums["tokens"]
    return sums


def with_metrics(counts: pd.DataFrame, reciprocal_ranks: np.ndarray) -> pd.DataFrame:
    """Add nll, ppl, bpc, bpb and mrr to rows of counts; NaN where no token was scored."""
    sums = counts[COUNTS].astype(float).assign(reciprocal_ranks=reciprocal_ranks)
    sums.loc[~is_scored(sums)] = np.nan
    table = counts.copy()
    for name, metric in METRICS.items():
        if not metric.relative:
            table[name] = metric.formula(sums)
    return table


def _with_relative(table: pd.DataFrame, reference: Sums) -> pd.DataFrame:
    table = table.copy()
    for name, metric in METRICS.items():
        if metric.relative:
            table[name] = metric.formula(table, reference)
    return table


@type_checked
def totals(scores: pd.DataFrame) -> pd.Series:
    """The metrics of a whole corpus: sum the rows of `score`, then divide.

    Texts with no scored token are left out; `texts` counts the others. `unknown` counts the tokens
    that the tokenizer could not read. A count or a rank that any text lacks is NaN in the total,
    and so are the metrics that need it.
    """
    require_scores("scores", scores)
    rows = scores[is_scored(scores)]
    sums = summable(rows).sum(skipna=False).to_frame().T
    total = with_metrics(sums[COUNTS], sums["reciprocal_ranks"].to_numpy())
    total.insert(0, "texts", len(rows))
    if "unknown" in scores:
        total["unknown"] = scores["unknown"].astype(float).sum(skipna=False)
    return total.iloc[0].rename(None)


@type_checked
def compare_languages(scores: Mapping[str, pd.DataFrame], reference: str = "en") -> pd.DataFrame:
    """The `totals` of parallel texts, one row a language, with BPEC and IP in both definitions.

    ============  ==============================================
    `bpec_ratio`  target BPC over reference BPC (the poster's)
    `ip_ratio`    reference BPC over target BPC (the poster's)
    `bpec`        target bits over reference characters
    `ip`          reference bits over target bits
    ============  ==============================================

    A row that is unscored in one language is left out in all, so that the content still matches.
    If any language has unknown tokens, a last column `unknown` counts them, with a warning.
    """
    usable = _parallel(scores, reference)
    by_language = {language: totals(rows[NEEDED]) for language, rows in usable.items()}
    table = pd.DataFrame(by_language).T.rename_axis("language")
    for column in ("texts", "tokens", "characters", "bytes"):
        if table[column].notna().all():
            table[column] = table[column].astype(int)
    table = _with_relative(table, table.loc[reference])

    unknown = {language: unknown_count(rows) for language, rows in scores.items()}
    if any(unknown.values()):
        table["unknown"] = list(unknown.values())
        evidence = [f"{count:,} in {language}" for language, count in unknown.items() if count]
        warn(
            f"the comparison is void, as there are unknown tokens: {', '.join(evidence)}. "
            "A language that the tokenizer cannot read looks too easy; use a model that reads it"
        )
    return table


@type_checked
def metric_intervals(scores: Mapping[str, pd.DataFrame], reference: str = "en") -> pd.DataFrame:
    """`compare_languages` as rows of language, metric, value, n and a 95% interval, low to high.

    The bootstrap draws the same sentences in every language, as BPEC and IP require.
    """
    values = compare_languages(scores, reference)
    draws = {}
    for language, rows in _parallel(scores, reference).items():
        sums = bootstrap_sums(summable(rows).to_numpy())
        draws[language] = with_metrics(pd.DataFrame(sums[:, :-1], columns=COUNTS), sums[:, -1])
    found = []
    for language, table in draws.items():
        table = _with_relative(table, draws[reference])
        texts = values["texts"][language]
        for metric in METRICS:
            low, high = table[metric].quantile([0.025, 0.975])
            found.append((language, metric, values[metric][language], low, high, texts))
    return pd.DataFrame(found, columns=["language", "metric", "value", "low", "high", "n"])


def unknown_count(scores: pd.DataFrame) -> int:
    return int(scores["unknown"].sum()) if "unknown" in scores else 0


def require_scores(name: str, scores: pd.DataFrame) -> None:
    require_type(name, scores, pd.DataFrame)
    for column in NEEDED:
        if column not in scores:
            raise InputError(f"{name} has no column {column!r}; pass the table from score()")
        if any(isinstance(value, str) for value in scores[column].unique()):
            raise InputError(f"the column {column!r} of {name} holds text, not numbers")


def _parallel(scores: Mapping[str, pd.DataFrame], reference: str) -> dict[str, pd.DataFrame]:
    for language, rows in scores.items():
        require_scores(f"scores[{language!r}]", rows)
    if reference not in scores:
        raise InputError(f"the reference {reference!r} is not among {', '.join(map(str, scores))}")
    sizes = {language: len(rows) for language, rows in scores.items()}
    if len(set(sizes.values())) > 1:
        raise InputError(f"the texts must be parallel, but their numbers differ: {sizes}")
    usable = np.all([is_scored(rows) for rows in scores.values()], axis=0)
    if not usable.any():
        raise InputError("no row has a scored token in every language")
    return {language: rows[usable] for language, rows in scores.items()}
