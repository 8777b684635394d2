"""The style and the building blocks that all figures share."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from isolingua.arguments import type_checked
from isolingua.atomic import replacing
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
WIDTH = 7.2  # inches, the width of a page's text

Caption = str | float | None


def use_style() -> None:
    """Apply the book's style to all later figures."""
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
    """Refuse a table that lacks one of these columns."""
    for name in names:
        if name not in table.columns:
            columns = ", ".join(map(str, table.columns))
            raise InputError(f"the table has no column {name!r}; it has {columns}")


def series_style(number: int) -> tuple[str, str]:
    """Return the colour and marker of a series. When the colours repeat, the markers shift."""
    turn, place = divmod(number, len(COLOURS))
    return COLOURS[place], MARKERS[(place + turn) % len(MARKERS)]


@type_checked
def panels(
    title: Caption, columns: int = 1, rows: int = 1, height: float = 3.2, **options: Any
) -> Any:
    """Create a titled figure of the page's width, and return its axes.

    Text in a script that the default font lacks is drawn in an installed font that has it.

    Args:
        title: The figure's title.
        columns, rows: The number of panels across and down.
        height: The figure's height in inches.
        options: Further keywords of `matplotlib.pyplot.subplots`.

    Returns:
        The axes of a single panel, or a flat array of several.
    """
    if columns < 1 or rows < 1 or height <= 0:
        raise InputError("a figure needs at least one column and one row, and a height above 0")
    options.setdefault("FigureClass", FallbackFigure)
    figure, axes = plt.subplots(rows, columns, figsize=(WIDTH, height), squeeze=False, **options)
    figure.suptitle("" if title is None else str(title))
    return axes.flat[0] if axes.size == 1 else axes.ravel()


@type_checked
def label(axes: Axes, x: Caption, y: Caption, title: Hashable = "") -> None:
    """Label the x and y axes, and give the panel a title."""
    axes.set(xlabel=x, ylabel=y, title=title)
    ensure_fonts(axes)


def ensure_fonts(axes: Axes) -> None:
    """Add fallback fonts to a figure, unless it is from `panels` and so adds its own."""
    if not isinstance(axes.figure, FallbackFigure):
        use_fallback_fonts(axes.figure)


@type_checked
def log_axis(axes: Axes, which: str = "x") -> None:
    """Make the `"x"` or the `"y"` axis logarithmic, with ticks such as 200, 500 and 1k."""
    if not hasattr(axes, f"{which}axis"):
        raise InputError(f'which must be "x" or "y", not {which!r}')
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_data_interval()
    multiples = (1, 2, 5) if high < 50 * low else (1,)
    axis.set_major_locator(LogLocator(subs=multiples))
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())


@type_checked
def grid(axes: Axes, table: pd.DataFrame, scale: str | None = None, **options: Any) -> None:
    """Draw a table as a heat map. `scale` labels a colour bar; `options` go to seaborn."""
    options.setdefault("cmap", "Blues")
    options.setdefault("xticklabels", True)
    options.setdefault("yticklabels", False)
    sns.heatmap(table, ax=axes, cbar=bool(scale), cbar_kws={"label": scale}, **options)
    axes.tick_params(length=0)
    axes.set_yticks([row + 0.5 for row in range(len(table))], table.index, rotation=0)
    ensure_fonts(axes)


@type_checked
def legend_below(axes: Axes, columns: int) -> None:
    """Move the legend of these axes under the whole figure."""
    handles, names = axes.get_legend_handles_labels()
    legend = axes.get_legend()
    if legend:
        legend.remove()
    axes.figure.legend(handles, names, loc="outside lower center", ncols=columns)


@contextmanager
def saved_figure(path: Path) -> Iterator[None]:
    """Save the figure that the block draws, in the book's style, and leave the caller's style."""
    # Jupyter's first figure turns on the showing of figures, which `rc_context` would undo.
    plt.close(plt.figure())
    with plt.rc_context():
        use_style()
        yield
        with replacing(path) as scratch:
            plt.savefig(scratch, format="png")
        plt.close()
