"""Gather several models' scores into the tables that `isolingua score` and chapter 13 write."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from isolingua.errors import InputError
from isolingua.lm.comparable import read_signature
from isolingua.lm.model_comparison import VOID, ModelComparison

# Total bits over the reference's characters: one divisor for every language and every model.
RECOMMENDED_METRIC = "bpec"


def label_models(names: Sequence[str] | Mapping[str, str]) -> dict[str, str]:
    """Label each model by the shortest end of its path that no other has, unless it has a label."""
    if not names:
        raise InputError("models is empty; name one model or more")
    if isinstance(names, Mapping):
        return dict(names)
    parts = [Path(name).parts for name in names]
    for size in range(1, max(map(len, parts)) + 2):
        labels = [Path(*ending[-size:]).as_posix() for ending in parts]
        if len(set(labels)) == len(names):
            return dict(zip(labels, names, strict=True))
    raise InputError(f"models names one model twice: {', '.join(names)}")


def _verdict(row: pd.Series, comparison: ModelComparison | None) -> str:
    if pd.isna(row["value"]):
        return VOID
    if comparison is None:
        return ""
    unbeaten = comparison.contenders[row["language"]]
    if row["model"] not in unbeaten:
        return "beaten"
    if comparison.best[row["language"]] == row["model"]:
        return "best"
    return "tied" if len(unbeaten) > 1 else "unbeaten"  # its rival is void


def result_tables(
    scores: Mapping[str, Mapping[str, pd.DataFrame]],
    intervals: Mapping[str, pd.DataFrame],
    comparison: ModelComparison | None,
    metric: str = RECOMMENDED_METRIC,
) -> dict[str, pd.DataFrame]:
    """Build the tables `scores`, `metrics`, `best` and, if there is a comparison, `gaps`.

    Args:
        scores: For each model's label, the table from `score` for each language.
        intervals: For each label, the table from `metric_intervals`.
        comparison: From `compare_models`, if there are several models.
        metric: The metric of `best`.

    Returns:
        The tables by name. Every row names its `model`, and has that model's `signature`. A row of
        `best` is one model in one language, with its value, its interval and its `verdict`.
    """
    lines = []
    metrics = []
    for model, by_language in scores.items():
        labels = {"model": model, "signature": read_signature(next(iter(by_language.values())))}
        rows = pd.concat(by_language, names=["language", "line"]).reset_index()
        lines.append(rows.assign(line=rows["line"] + 1, **labels))
        metrics.append(intervals[model].assign(**labels))
    tables = {
        "scores": pd.concat(lines, ignore_index=True),
        "metrics": pd.concat(metrics, ignore_index=True),
    }

    best = tables["metrics"][tables["metrics"]["metric"] == metric]
    best = best.assign(verdict=[_verdict(row, comparison) for _, row in best.iterrows()])
    by_language_first = pd.factorize(best["language"])[0].argsort(kind="stable")
    columns = ["language", "model", "verdict", "metric", "value", "low", "high", "n", "signature"]
    tables["best"] = best.iloc[by_language_first][columns].reset_index(drop=True)
    if comparison:
        tables["gaps"] = comparison.gaps
    return tables


def summarize(best: pd.DataFrame) -> pd.DataFrame:
    """Lay out the table `best` as text: a row a language, a column a model, and then the winner."""
    rows: dict[str, dict[str, str]] = {}
    for language, entries in best.groupby("language", sort=False):
        cells = {}
        for entry in entries.itertuples():
            interval = f"{entry.value:.2f} ({entry.low:.2f} to {entry.high:.2f})"
            cells[entry.model] = VOID if entry.verdict == VOID else interval
        winners = entries["model"][entries["verdict"] == "best"].tolist()
        if len(entries) > 1:
            no_winner = "tied" if (entries["verdict"] == "tied").any() else "no verdict"
            cells["best model"] = winners[0] if winners else no_winner
        rows[language] = cells
    return pd.DataFrame.from_dict(rows, orient="index")
