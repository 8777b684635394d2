"""The look that all figures share."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

# Okabe and Ito's colours, which colour-blind readers can tell apart, then two of Paul Tol's.
COLOURS = [
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
    "#999999",
    "#882255",
]
MARKERS = "os^DvP*X<"
WIDTH = 7.2  # inches


def use_style() -> None:
    settings = {
        "figure.dpi": 120,
        "figure.constrained_layout.use": True,
        "figure.titlesize": 12,
        "figure.titleweight": "bold",
        "axes.titlesize": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "text.parse_math": False,  # a word between dollar signs is a word
    }
    sns.set_theme("notebook", "ticks", COLOURS, "DejaVu Sans", font_scale=0.9, rc=settings)


def panels(title: str, columns: int = 1, rows: int = 1, height: float = 3.2, **options: Any) -> Any:
    """The axes of a new figure: one, or a flat array of several."""
    figure, axes = plt.subplots(rows, columns, figsize=(WIDTH, height), squeeze=False, **options)
    figure.suptitle(title)
    return axes.flat[0] if axes.size == 1 else axes.ravel()


def label(axes: Any, x: str, y: str, title: str = "") -> None:
    axes.set(xlabel=x, ylabel=y, title=title)


def log_axis(axes: Any, which: str = "x") -> None:
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_data_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 50 * low else (1,)))
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())


def grid(axes: Any, table: pd.DataFrame, scale: str | None = None, **options: Any) -> None:
    """A table as a heat map; `scale` names its colour bar."""
    defaults = {"cmap": "Blues", "xticklabels": True, "yticklabels": False}
    sns.heatmap(table, ax=axes, cbar=bool(scale), cbar_kws={"label": scale}, **defaults | options)
    axes.tick_params(length=0)
    axes.set_yticks([row + 0.5 for row in range(len(table))], table.index, rotation=0)


def legend_below(axes: Any, columns: int) -> None:
    """Move the legend of these axes under the whole figure."""
    handles, names = axes.get_legend_handles_labels()
    if axes.get_legend():
        axes.get_legend().remove()
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns)
