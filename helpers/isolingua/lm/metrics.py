"""The metrics, from counts and losses: per text, per corpus, and against a reference language."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from isolingua.errors import InputError
from isolingua.intervals import resampled_sums

COUNTS = ["tokens", "characters", "bytes", "nats"]


def with_metrics(counts: pd.DataFrame, reciprocal_ranks: np.ndarray) -> pd.DataFrame:
    """Add nll, ppl, bpc, bpb and mrr to rows of counts; NaN where no token was scored."""
    scored = counts.where(counts["tokens"] > 0)
    bits = scored["nats"] / np.log(2)
    nll = scored["nats"] / scored["tokens"]
    return counts.assign(
        nll=nll,
        ppl=np.exp(nll),
        bpc=bits / scored["characters"],
        bpb=bits / scored["bytes"],
        mrr=reciprocal_ranks / scored["tokens"],
    )


def totals(scores: pd.DataFrame) -> pd.Series:
    """The metrics of a whole corpus: sum the rows of `score`, then divide.

    Texts with no scored token are left out; `texts` counts the others.
    """
    rows = scores[scores["tokens"] > 0]
    sums = rows[COUNTS].sum().to_frame().T
    total = with_metrics(sums, np.array([(rows["mrr"] * rows["tokens"]).sum()]))
    total.insert(0, "texts", len(rows))
    return total.iloc[0].rename(None)


def compare_languages(scores: Mapping[str, pd.DataFrame], reference: str = "en") -> pd.DataFrame:
    """The `totals` of parallel texts, one row a language, with BPEC and IP in both definitions.

    ============  ==============================================
    `bpec_ratio`  target BPC over reference BPC (the poster's)
    `ip_ratio`    reference BPC over target BPC (the poster's)
    `bpec`        target bits over reference characters
    `ip`          reference bits over target bits
    ============  ==============================================

    A row that is unscored in one language is left out in all, so that the content still matches.
    """
    usable = _parallel(scores, reference)
    table = pd.DataFrame({language: totals(rows) for language, rows in usable.items()}).T
    table = table.astype(dict.fromkeys(["texts", "tokens", "characters", "bytes"], int))
    return _with_relative(table.rename_axis("language"), table.loc[reference])


def metric_intervals(scores: Mapping[str, pd.DataFrame], reference: str = "en") -> pd.DataFrame:
    """`compare_languages` as rows of language, metric, value, n and a 95% interval, low to high.

    The bootstrap draws the same sentences in every language, as BPEC and IP require.
    """
    usable, draws = _parallel(scores, reference), {}
    for language, rows in usable.items():
        sums = resampled_sums(np.c_[rows[COUNTS], rows["mrr"] * rows["tokens"]])
        draws[language] = with_metrics(pd.DataFrame(sums[:, :-1], columns=COUNTS), sums[:, -1])
    values, found = compare_languages(usable, reference), []
    for language, table in draws.items():
        for metric, column in _with_relative(table, draws[reference]).drop(columns=COUNTS).items():
            low, high = column.quantile([0.025, 0.975])
            value, n = values[metric][language], values["texts"][language]
            found.append((language, metric, value, low, high, n))
    return pd.DataFrame(found, columns=["language", "metric", "value", "low", "high", "n"])


def _parallel(scores: Mapping[str, pd.DataFrame], reference: str) -> dict[str, pd.DataFrame]:
    if reference not in scores:
        raise InputError(f"the reference {reference!r} is not among {', '.join(scores)}")
    sizes = {language: len(rows) for language, rows in scores.items()}
    if len(set(sizes.values())) > 1:
        raise InputError(f"the texts must be parallel, but their numbers differ: {sizes}")
    usable = np.all([rows["tokens"].to_numpy() > 0 for rows in scores.values()], axis=0)
    if not usable.any():
        raise InputError("no row has a scored token in every language")
    return {language: rows[usable] for language, rows in scores.items()}


def _with_relative(table: pd.DataFrame, base: pd.Series | pd.DataFrame) -> pd.DataFrame:
    return table.assign(
        bpec_ratio=table["bpc"] / base["bpc"],
        ip_ratio=base["bpc"] / table["bpc"],
        bpec=table["nats"] / np.log(2) / base["characters"],
        ip=base["nats"] / table["nats"],
    )
