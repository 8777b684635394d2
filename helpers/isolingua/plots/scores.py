"""Pictures of scores: intervals, curves, paraphrase ranges and surprisal."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.ticker import EngFormatter, MaxNLocator

from isolingua.plots.style import COLOURS, MARKERS, label, legend_below, panels


def intervals(axes: Any, table: pd.DataFrame, value: str, row: str, hue: str | None = None) -> None:
    """A dot at each `value`, on a line from `low` to `high`."""
    places = {name: place for place, name in enumerate(table[row].unique())}
    groups = list(table.groupby(hue, sort=False)) if hue else [("", table)]
    for n, (name, rows) in enumerate(groups):
        y = rows[row].map(places).astype(float) + (n - (len(groups) - 1) / 2) * 0.7 / len(groups)
        axes.hlines(y, rows["low"], rows["high"], COLOURS[n], linewidth=1.5)
        axes.scatter(rows[value], y, 30, COLOURS[n], marker=MARKERS[n], label=name, zorder=3)
    axes.set_yticks(list(places.values()), list(places))
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.grid(axis="x", color="0.92")
    for place in range(1, len(places), 2) if hue else ():
        axes.axhspan(place - 0.5, place + 0.5, color="0.96", zorder=0)
    if hue and not axes.figure.legends:
        legend_below(axes, len(groups))


def metric_curves(title: str, table: pd.DataFrame, metrics: Mapping[str, str]) -> None:
    """A panel a metric and a line a language, over the tokens `seen` in training."""
    all_axes = panels(title, 3, 2, height=5.8)
    count = table["language"].nunique()
    looks = {"palette": (COLOURS * count)[:count], "markers": list(MARKERS * count)[:count]}
    for axes, (metric, name) in zip(all_axes, metrics.items(), strict=True):
        lines = {"hue": "language", "style": "language", "dashes": False, "errorbar": None}
        sns.lineplot(
            table, x="seen", y=metric, ax=axes, legend=axes is all_axes[0], **lines, **looks
        )
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        label(axes, "tokens seen", name)
    legend_below(all_axes[0], min(count, 5))


def paraphrase_ranges(axes: Any, reference: Any, paraphrases: Any, rows: int = 250) -> None:
    """Evenly spaced rows, sorted by the reference, each against its paraphrases' range."""
    one, many = np.asarray(reference), np.asarray(paraphrases)
    order = np.argsort(one)[: np.isfinite(one).sum()]
    shown = np.unique(np.linspace(0, len(order) - 1, rows).astype(int))
    one, low, high = one[order[shown]], many[order[shown]].min(1), many[order[shown]].max(1)
    inside = (low < one) & (one < high)
    for chosen, colour, name in ((inside, COLOURS[1], "holds"), (~inside, "0.7", "misses")):
        name = f"range that {name} the reference"
        axes.vlines(shown[chosen], low[chosen], high[chosen], colour, linewidth=1.2, label=name)
    axes.scatter(shown, one, 5, "black", label="reference", zorder=3)
    if not axes.figure.legends:
        legend_below(axes, 3)


def surprisal(title: str, tokens: pd.DataFrame, names: Sequence[str]) -> None:
    """Each text as a row of tokens, with the bits that each one costs above it."""
    bits = tokens["nats"] / np.log(2)
    all_axes = np.atleast_1d(panels(title, 1, len(names), 1.3 * len(names) + 0.5, sharey=True))
    longest = tokens.groupby("text").size().max()
    shades = mpl.colormaps["Blues"](0.25 + 0.75 * bits / bits.max())
    for number, (axes, name) in enumerate(zip(all_axes, names, strict=True)):
        own = (tokens["text"] == number).to_numpy()
        bars = axes.bar(range(own.sum()), bits[own], color=shades[own])
        axes.bar_label(bars, fmt="%.1f", size=9)
        axes.set_xticks(range(own.sum()), tokens["token"][own].str.replace(" ", "␣"))
        axes.set(xlim=(-0.6, longest - 0.4), ylim=(0, 1.3 * bits.max()), ylabel="bits")
        axes.set_title(f"{name}: {bits[own].sum():.1f} bits", loc="right", size=10)
    axes.set_xlabel("token (␣ is a space)")
