"""Figures of language models' scores, with a row for each language."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from isolingua.arguments import type_checked
from isolingua.checked import require
from isolingua.errors import InputError
from isolingua.lm.metrics import METRICS
from isolingua.lm.model_comparison import UNRESOLVED, VOID, ModelComparison
from isolingua.plots.scores import intervals
from isolingua.plots.style import Caption, label, panels, require_columns, series_style

LONGEST_NAME = 24  # characters; a longer one would squeeze the panel


@type_checked
def metric_panels(title: Caption, table: pd.DataFrame, metrics: Sequence[str]) -> None:
    """Draw the table of `metric_intervals`, with a panel for each of these metrics."""
    require_columns(table, "language", "metric")
    if isinstance(metrics, str) or not len(metrics):
        raise InputError("metrics must be a list of names, such as ['bpc', 'ip']")
    for name in metrics:
        require("metric", name, METRICS)
    columns = min(len(metrics), 3)
    rows = -(-len(metrics) // columns)
    height = 0.4 + rows * (0.8 + 0.17 * table["language"].nunique())
    all_axes = np.atleast_1d(panels(title, columns, rows, height, sharey=True))
    for axes, name in zip(all_axes, metrics, strict=False):
        metric = METRICS[name]
        intervals(axes, table[table["metric"] == name], "value", "language")
        axes.xaxis.set_major_locator(MaxNLocator(4))
        arrow = "easier →" if metric.higher_is_easier else "← easier"
        first_in_row = axes.get_subplotspec().is_first_col()
        label(axes, f"{metric.label} ({arrow})", "language" if first_in_row else "")
    for axes in all_axes[len(metrics) :]:
        axes.remove()


def standings(title: Caption, best: pd.DataFrame, reference: str) -> None:
    """Draw each model's bits per reference character in each language, with their intervals."""
    names = _short_names(list(best["model"].unique()))
    row_height = max(0.25, 0.13 * len(names))
    axes = panels(title, height=1.8 + row_height * best["language"].nunique())
    intervals(axes, best.assign(model=best["model"].map(names)), "value", "language", "model")
    label(axes, f"bits per {reference} character, with a 95% interval (← better)", "language")


@type_checked
def model_gaps(title: Caption, comparison: ModelComparison, baseline: str | None = None) -> None:
    """Draw each model's gap to a baseline (by default the first), and each language's best."""
    models = list(comparison.values.columns)
    baseline = models[0] if baseline is None else baseline
    if baseline not in models:
        raise InputError(f"the baseline {baseline!r} is not among {', '.join(map(str, models))}")
    names = _short_names(models)
    others = [model for model in models if model != baseline]
    languages = comparison.values.index
    row_height = max(0.22, 0.095 * len(others))
    axes = panels(title, height=1.9 + 0.2 * (len(others) // 2) + row_height * len(languages))

    handles = []
    for number, model in enumerate(others):
        colour, marker = series_style(number)
        gaps = _gaps_to_baseline(comparison.gaps, model, baseline).loc[languages]
        y = np.arange(len(languages)) + (number - (len(others) - 1) / 2) * 0.8 / len(others)
        faces = np.where(gaps["better"].isin([UNRESOLVED, VOID]), "white", colour)
        axes.hlines(y, gaps["low"], gaps["high"], colour, linewidth=1.5)
        axes.scatter(gaps["gap"], y, s=22, c=faces, edgecolors=colour, marker=marker, zorder=3)
        handles.append(Line2D([], [], color=colour, marker=marker, label=names[model]))
    if comparison.gaps["better"].isin([UNRESOLVED, VOID]).any():
        hollow = Line2D([], [], color="0.3", marker="o", markerfacecolor="white")
        hollow.set_label("open mark: no verdict")
        handles.append(hollow)
    axes.figure.legend(handles=handles, loc="outside lower center", ncols=2)
    axes.axvline(0, color="black", linewidth=1)
    _label_rows(axes, comparison.best, names)

    metric = METRICS[comparison.metric]
    direction = "← worse | better →" if metric.higher_is_easier else "← better | worse →"
    caption = (
        f"{metric.label} minus that of {names[baseline]} ({direction})\n"
        f"with paired intervals that hold together at {100 * comparison.confidence:g}%"
    )
    label(axes, caption, "language")


def _gaps_to_baseline(gaps: pd.DataFrame, model: str, baseline: str) -> pd.DataFrame:
    """Return one model's gaps to the baseline by language, negated if stored the other way."""
    rows = gaps[(gaps["model"] == model) & (gaps["baseline"] == baseline)]
    if len(rows):
        return rows.set_index("language")
    rows = gaps[(gaps["model"] == baseline) & (gaps["baseline"] == model)].set_index("language")
    return rows.assign(gap=-rows["gap"], low=-rows["high"], high=-rows["low"])


def _short_names(models: list[str]) -> dict[str, str]:
    """Shorten long labels in the middle, or wrap them if two would then be alike."""
    half = LONGEST_NAME // 2
    names = {}
    for model in models:
        name = str(model)
        names[model] = f"{name[: half - 1]}…{name[-half:]}" if len(name) > LONGEST_NAME else name
    if len(set(names.values())) == len(models):
        return names
    return {model: textwrap.fill(str(model), LONGEST_NAME) for model in models}


def _label_rows(axes: Axes, best: pd.Series, names: dict[str, str]) -> None:
    """Label the rows with their languages on the left, and their best models on the right."""
    places = range(len(best))
    axes.set_yticks(places, list(best.index))
    axes.set_ylim(len(best) - 0.5, -0.5)
    axes.grid(axis="x", color="0.92")
    for place in places[1::2]:
        axes.axhspan(place - 0.5, place + 0.5, color="0.96", zorder=0)
    right = axes.secondary_yaxis("right")
    right.set_yticks(places, [names.get(verdict, verdict) for verdict in best])
    right.set_ylabel("best model")
    right.tick_params(length=0)
    right.spines["right"].set_visible(False)
