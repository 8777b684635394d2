"""The look that all figures share."""

from collections.abc import Hashable
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.plots.fonts import FallbackFigure, use_fallback_fonts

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

Caption = str | float | None


def use_style() -> None:
    """Give the book's look to the figures that follow."""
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


def require_columns(table: pd.DataFrame, *names: Hashable) -> None:
    for name in names:
        if name not in table.columns:
            columns = ", ".join(map(str, table.columns))
            raise InputError(f"the table has no column {name!r}; it has {columns}")


def look(number: int) -> tuple[str, str]:
    """The colour and marker of a series. When the colours come round again, the markers shift."""
    turn, place = divmod(number, len(COLOURS))
    return COLOURS[place], MARKERS[(place + turn) % len(MARKERS)]


@type_checked
def panels(
    title: Caption, columns: int = 1, rows: int = 1, height: float = 3.2, **options: Any
) -> Any:
    """The axes of a new figure: one, or a flat array of several.

    Text in a script that the default font lacks is drawn in an installed font that has it.
    """
    if columns < 1 or rows < 1 or height <= 0:
        raise InputError("a figure needs at least one column and one row, and a height above 0")
    options.setdefault("FigureClass", FallbackFigure)
    figure, axes = plt.subplots(rows, columns, figsize=(WIDTH, height), squeeze=False, **options)
    figure.suptitle("" if title is None else str(title))
    return axes.flat[0] if axes.size == 1 else axes.ravel()


@type_checked
def label(axes: Axes, x: Caption, y: Caption, title: Hashable = "") -> None:
    """Name the two axes, and give the panel a title."""
    axes.set(xlabel=x, ylabel=y, title=title)
    find_fonts(axes)


def find_fonts(axes: Axes) -> None:
    """See to the fonts of a figure that does not come from `panels`, which sees to its own."""
    if not isinstance(axes.figure, FallbackFigure):
        use_fallback_fonts(axes.figure)


@type_checked
def log_axis(axes: Axes, which: str = "x") -> None:
    """Make the `"x"` or the `"y"` axis logarithmic, with ticks such as 200, 500 and 1k."""
    if not hasattr(axes, f"{which}axis"):
        raise InputError(f'which must be "x" or "y", not {which!r}')
    getattr(axes, f"set_{which}scale")("log")
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_data_interval()
    multiples = (1, 2, 5) if high < 50 * low else (1,)
    axis.set_major_locator(LogLocator(subs=multiples))
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())


@type_checked
def grid(axes: Axes, table: pd.DataFrame, scale: str | None = None, **options: Any) -> None:
    """A table as a heat map; `scale` names its colour bar. The options are `seaborn.heatmap`'s."""
    options.setdefault("cmap", "Blues")
    options.setdefault("xticklabels", True)
    options.setdefault("yticklabels", False)
    sns.heatmap(table, ax=axes, cbar=bool(scale), cbar_kws={"label": scale}, **options)
    axes.tick_params(length=0)
    axes.set_yticks([row + 0.5 for row in range(len(table))], table.index, rotation=0)
    find_fonts(axes)


@type_checked
def legend_below(axes: Axes, columns: int) -> None:
    """Move the legend of these axes under the whole figure."""
    handles, names = axes.get_legend_handles_labels()
    legend = axes.get_legend()
    if legend:
        legend.remove()
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns)
