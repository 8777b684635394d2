"""Figures of many languages at once: training curves, and labelled scatter plots."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.plots.style import (
    COLOURS,
    Caption,
    ensure_fonts,
    label,
    legend_below,
    panels,
    require_columns,
    series_style,
)

ARROWS = " ↑↓"


@type_checked
def metric_curves(
    title: Caption,
    table: pd.DataFrame,
    metrics: Mapping[str, str],
    highlight: Sequence[str] | None = None,
) -> None:
    """Draw training curves, with a panel for each of six metrics and a line for each language.

    Args:
        title: The figure's title.
        table: The columns `language`, `seen` (training tokens), and one for each metric.
        metrics: The heading of each metric's column.
        highlight: The languages to colour, with all others in grey. By default all are coloured.
    """
    require_columns(table, "language", "seen", *metrics)
    if len(metrics) != 6:
        raise InputError(f"the figure has panels for 6 metrics, not {len(metrics)}")
    coloured = list(table["language"].unique() if highlight is None else highlight)
    others = table[~table["language"].isin(coloured)]
    all_axes = panels(title, 3, 2, height=5.8)
    for axes, (metric, heading) in zip(all_axes, metrics.items(), strict=True):
        for number, language in enumerate(coloured):
            colour, marker = series_style(number)
            curve = table[table["language"] == language].groupby("seen")[metric].mean()
            axes.plot(curve, color=colour, marker=marker, markersize=5, label=language)
        for number, (_, rows) in enumerate(others.groupby("language")):
            curve = rows.groupby("seen")[metric].mean()
            name = "the others" if number == 0 else None
            axes.plot(curve, color="0.8", linewidth=1, zorder=1, label=name)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        # An axis's label is turned on its side, where an arrow would point along the other axis.
        label(axes, "tokens seen", heading.rstrip(ARROWS), heading)
    legend_below(all_axes[0], min(len(coloured) + 1, 7))


@type_checked
def labelled_points(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    """Draw a scatter plot of `y` against `x`, matched by their index. Each label is its point."""
    points = pd.DataFrame({"x": x, "y": y}).dropna()
    axes.scatter(points["x"], points["y"], alpha=0)  # sets the limits
    axes.margins(0.06)
    for name, (across, up) in points.iterrows():
        axes.text(across, up, str(name), size=10, color=COLOURS[0], ha="center", va="center")
    ensure_fonts(axes)
