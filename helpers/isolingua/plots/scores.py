"""Figures of scores: confidence intervals, paraphrase ranges and surprisal."""

from collections.abc import Hashable, Sequence

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.plots.style import (
    COLOURS,
    Caption,
    ensure_fonts,
    legend_below,
    panels,
    require_columns,
    series_style,
)


@type_checked
def intervals(
    axes: Axes, table: pd.DataFrame, value: Hashable, row: Hashable, hue: Hashable = None
) -> None:
    """Draw a dot plot with confidence intervals.

    Args:
        axes: Where to draw.
        table: A row for each dot, with its interval in the columns `low` and `high`.
        value: The column of the dots' values.
        row: The column that names the rows of the plot.
        hue: The column that tells apart the dots of one row, by colour and marker.
    """
    require_columns(table, value, row, "low", "high")
    if hue and hue not in table.index.names:
        require_columns(table, hue)
    places = {name: place for place, name in enumerate(table[row].unique())}
    groups = list(table.groupby(hue, sort=False)) if hue else [("", table)]
    for number, (name, rows) in enumerate(groups):
        colour, marker = series_style(number)
        shift = (number - (len(groups) - 1) / 2) * 0.7 / len(groups)
        y = rows[row].map(places).astype(float) + shift
        axes.hlines(y, rows["low"], rows["high"], colour, linewidth=1.5)
        axes.scatter(rows[value], y, s=30, c=colour, marker=marker, label=name, zorder=3)
    axes.set_yticks(list(places.values()), list(places))
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.grid(axis="x", color="0.92")
    if hue:
        for place in range(1, len(places), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="0.96", zorder=0)
        if not axes.figure.legends:
            legend_below(axes, len(groups))
    ensure_fonts(axes)


@type_checked
def paraphrase_ranges(
    axes: Axes,
    reference: Sequence[float] | np.ndarray,
    paraphrases: Sequence[Sequence[float]] | np.ndarray,
    rows: int = 250,
) -> None:
    """Draw the range of each text's paraphrases, less its reference's score.

    Args:
        axes: Where to draw.
        reference: A score for each text. It lies at zero, so a range that holds it crosses zero.
        paraphrases: A row of scores for each text.
        rows: The most texts to draw. They stand at evenly spaced percentiles of the order of
            the ranges, so the few most extreme ones do not set the scale.
    """
    scores = np.asarray(reference)
    other_scores = np.asarray(paraphrases)
    if scores.ndim != 1 or other_scores.ndim != 2 or len(scores) != len(other_scores):
        raise InputError("give one score of the reference, and a row of its paraphrases', a text")
    gaps = other_scores - scores[:, None]
    gaps = gaps[np.isfinite(gaps).all(axis=1)]
    order = np.argsort(gaps.min(axis=1) + gaps.max(axis=1))
    count = min(rows, len(order))
    places = 100 * (np.arange(count) + 0.5) / count
    drawn = gaps[order[(places * len(order) / 100).astype(int)]]
    low = drawn.min(axis=1)
    high = drawn.max(axis=1)
    inside = (low < 0) & (high > 0)
    for chosen, colour, verb in ((inside, COLOURS[1], "crosses"), (~inside, "0.65", "misses")):
        name = f"range that {verb} it"
        axes.vlines(places[chosen], low[chosen], high[chosen], colour, linewidth=2.5, label=name)
    axes.axhline(0, color="black", linewidth=1, label="the reference")
    if not axes.figure.legends:
        legend_below(axes, 3)


@type_checked
def surprisal(title: Caption, tokens: pd.DataFrame, names: Sequence[str]) -> None:
    """Draw each token's surprisal in bits, from `score_tokens`, in a panel for each text."""
    require_columns(tokens, "text", "token", "nats")
    bits = tokens["nats"] / np.log(2)
    height = 1.3 * len(names) + 0.5
    all_axes = np.atleast_1d(panels(title, rows=len(names), height=height, sharey=True))
    longest = tokens.groupby("text").size().max()
    shades = mpl.colormaps["Blues"](0.25 + 0.75 * bits / bits.max())
    for number, (axes, name) in enumerate(zip(all_axes, names, strict=True)):
        in_text = (tokens["text"] == number).to_numpy()
        places = range(in_text.sum())
        bars = axes.bar(places, bits[in_text], color=shades[in_text])
        axes.bar_label(bars, fmt="%.1f", size=9)
        axes.set_xticks(places, tokens["token"][in_text].str.replace(" ", "␣"))
        axes.set(xlim=(-0.6, longest - 0.4), ylim=(0, 1.3 * bits.max()), ylabel="bits")
        axes.set_title(f"{name}: {bits[in_text].sum():.1f} bits", loc="right", size=10)
    all_axes[-1].set_xlabel("token (␣ is a space)")
