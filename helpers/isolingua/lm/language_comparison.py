"""Compare languages on parallel texts, by every metric."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.lm.metrics import (
    COUNTS,
    METRICS,
    add_metrics,
    additive_columns,
    count_unknown,
    is_scored,
    require_parallel,
    require_reference,
    require_scores,
    totals,
    warn_of_void,
)
from isolingua.methods.intervals import bootstrap_sums


@type_checked
def compare_languages(scores: Mapping[str, pd.DataFrame], reference: str = "en") -> pd.DataFrame:
    """Compute every metric for each language of a parallel corpus, BPEC and IP included.

    Args:
        scores: For each language, the table from `score`. Rows are matched by position, and
            indexes that contradict this are refused. A row that is unscored in any language is
            left out in all, so that the content still matches.
        reference: The language that BPEC and IP compare with.

    Returns:
        A row a language, with its `totals` and both definitions of BPEC and IP. `bpec` is its bits
        over the reference's characters, and `ip` is the reference's bits over its own. The
        poster's `bpec_ratio` is its BPC over the reference's, and `ip_ratio` is the reciprocal.
        If any language has unknown tokens, a last column `unknown` counts them. Its loss and
        metrics are then void, and so NaN, as is whatever is measured against its loss.

    Example:
        >>> scores = {
        ...     "en": il.scores_from_logprobs("Thanks", [[-12]], base=2),
        ...     "de": il.scores_from_logprobs("Danke sehr", [[-10, -5]], base=2),
        ... }
        >>> il.compare_languages(scores).loc["de", ["bpc", "bpec", "ip"]].round(2).to_dict()
        {'bpc': 1.5, 'bpec': 2.5, 'ip': 0.8}
    """
    shared = _shared_rows(scores, reference)
    by_language = {
        language: totals(rows).drop("unknown", errors="ignore") for language, rows in shared.items()
    }
    table = pd.DataFrame(by_language).T.rename_axis("language")
    for column in ("texts", "tokens", "characters", "bytes"):
        if table[column].notna().all():
            table[column] = table[column].astype(int)
    table = _add_relative_metrics(table, table.loc[reference])
    parities = [name for name, metric in METRICS.items() if metric.is_parity]
    table.loc[reference, parities] = 1.0  # by definition, even if its loss is void

    unknown = {language: count_unknown(rows) for language, rows in shared.items()}
    if any(unknown.values()):
        table["unknown"] = list(unknown.values())
        warn_of_void({f"in {language}": count for language, count in unknown.items()})
    return table


@type_checked
def metric_intervals(scores: Mapping[str, pd.DataFrame], reference: str = "en") -> pd.DataFrame:
    """Give each value of `compare_languages` a 95% interval, by a paired bootstrap over texts.

    Args:
        scores: For each language, the table from `score`, as `compare_languages` takes them.
        reference: The language that BPEC and IP compare with.

    Returns:
        A row for each `language` and `metric`: its `value`, the interval `low` to `high` in the
        metric's own unit, and the number of texts, `n`. What is void is NaN, and a last column
        `unknown` then counts each language's unknown tokens.

    Example:
        >>> scores = {
        ...     "en": il.scores_from_logprobs(["Yes", "No"], [-4, -4]),
        ...     "de": il.scores_from_logprobs(["Ja", "Nein"], [-4, -8]),
        ... }
        >>> table = il.metric_intervals(scores).set_index(["language", "metric"])
        >>> table.loc[("de", "ip")].round(2).to_dict()
        {'value': 0.67, 'low': 0.5, 'high': 1.0, 'n': 2.0}
    """
    values = compare_languages(scores, reference)
    # One seed draws the same texts in every language, as BPEC and IP require.
    resamples = {}
    for language, rows in _shared_rows(scores, reference).items():
        columns = additive_columns(rows)
        sums = pd.DataFrame(bootstrap_sums(columns.to_numpy()), columns=columns.columns)
        resamples[language] = add_metrics(sums[COUNTS], sums["reciprocal_ranks"].to_numpy())

    intervals = []
    for language, table in resamples.items():
        table = _add_relative_metrics(table, resamples[reference])
        texts = values["texts"][language]
        for metric in METRICS:
            low, high = table[metric].quantile([0.025, 0.975])
            intervals.append((language, metric, values[metric][language], low, high, texts))
    table = pd.DataFrame(intervals, columns=["language", "metric", "value", "low", "high", "n"])
    if "unknown" in values:
        table["unknown"] = table["language"].map(values["unknown"])
    return table


def _add_relative_metrics(table: pd.DataFrame, reference: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Return the table with a column for each form of BPEC and IP."""
    table = table.copy()
    for name, metric in METRICS.items():
        if metric.is_relative:
            table[name] = metric.compute(table, reference)
    return table


def _shared_rows(scores: Mapping[str, pd.DataFrame], reference: str) -> dict[str, pd.DataFrame]:
    """Check the tables, and keep the rows that are scored in every language."""
    for language, rows in scores.items():
        require_scores(f"scores[{language!r}]", rows)
    require_reference(reference, scores)
    require_parallel(scores)
    is_shared = np.all([is_scored(rows) for rows in scores.values()], axis=0)
    if not is_shared.any():
        raise InputError("no row has a scored token in every language")
    return {language: rows[is_shared] for language, rows in scores.items()}
