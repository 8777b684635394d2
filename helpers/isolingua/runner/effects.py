"""Read a sweep's results: one score for each point, and each parameter's effect on it."""

from pathlib import Path

import numpy as np
import pandas as pd

from isolingua.errors import InputError
from isolingua.plots.style import COLOURS, label, panels, saved_figure

FIGURE = "effects.png"


def varied_parameters(results: pd.DataFrame) -> list[str]:
    """Return the grid's parameters, which stand between the columns `status` and `metric`."""
    columns = list(results.columns)
    if not {"point", "status", "metric", "value"} <= set(columns):
        raise InputError("these are not a sweep's results, which begin with `point` and `status`")
    return columns[columns.index("status") + 1 : columns.index("metric")]


def point_scores(results: pd.DataFrame, metric: str | None = None) -> pd.DataFrame:
    """Select each point's first row of a metric: by default the first headline's, or the first.

    The parameters become text, so that a list or a missing value can be a label too.
    """
    varied = varied_parameters(results)
    rows = results[pd.to_numeric(results["value"], errors="coerce").notna()]
    if metric is None and len(rows):
        headlines = rows.dropna(subset="headline") if "headline" in rows else rows[:0]
        rows = headlines if len(headlines) else rows
        metric = rows["metric"].iloc[0]
    scores = rows[rows["metric"] == metric].drop_duplicates("point").astype({"value": float})
    scores[varied] = scores[varied].map(str)
    return scores


def parameter_effects(scores: pd.DataFrame) -> pd.DataFrame:
    """Tabulate each parameter's effect on the `point_scores`, the largest first.

    The `main effect` is the range of its values' means. The `largest effect` is the most that the
    score moves when only this parameter changes.
    """
    varied = varied_parameters(scores)
    rows = {}
    for parameter in varied:
        means = scores.groupby(parameter, sort=False)["value"].mean()
        others = [other for other in varied if other != parameter]
        largest = scores.groupby(others)["value"].agg(np.ptp).max() if others else np.ptp(means)
        rows[parameter] = {
            "main effect": np.ptp(means),
            "largest effect": largest,
            "mean at each value": ", ".join(f"{name}: {mean:.3g}" for name, mean in means.items()),
        }
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.sort_values("main effect", ascending=False, kind="stable")


def result_name(scores: pd.DataFrame) -> str:
    """Return the headline that all the `point_scores` share, or else their metric."""
    headlines = scores["headline"].dropna().unique() if "headline" in scores else []
    return str(headlines[0] if len(headlines) == 1 else scores["metric"].iloc[0])


def draw_effects(scores: pd.DataFrame, path: Path) -> None:
    """Save a figure with a panel for each parameter: every point's score, and each value's mean."""
    varied = varied_parameters(scores)
    sizes = [min(scores[parameter].nunique(), 30) + 1 for parameter in varied]
    height = 1.2 + 0.3 * sum(sizes)
    layout = {"height_ratios": sizes, "sharex": True}
    with saved_figure(path):
        all_axes = np.atleast_1d(panels(result_name(scores), 1, len(varied), height, **layout))
        for axes, parameter in zip(all_axes, varied, strict=True):
            places, names = pd.factorize(scores[parameter])
            means = scores["value"].groupby(places).mean()
            axes.scatter(scores["value"], places, s=14, c="0.6")
            axes.scatter(means, means.index, s=60, c=COLOURS[0], marker="D")
            axes.set_yticks(means.index, [name[-30:] for name in names])
            axes.set_ylim(len(names) - 0.5, -0.5)
            label(axes, "each point (grey), and the mean (blue)", "", parameter)
            axes.label_outer()
