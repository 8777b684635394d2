"""Pictures of many languages at once: their curves over training, and two scores of each."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.ticker import EngFormatter, MaxNLocator
from matplotlib.transforms import Bbox

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.plots.style import (
    COLOURS,
    Caption,
    find_fonts,
    label,
    legend_below,
    look,
    panels,
    require_columns,
)

ARROWS = " ↑↓"
# Where a label may stand, in points across and up from its dot; the best place comes first.
SIDES = [(3, 0), (-3, 0), (0, 3), (0, -3), (2, 2), (-2, -2), (-2, 2), (2, -2), (0, 7), (0, -7)]
DOT_PIXELS = 3  # from a dot's centre to its edge


@type_checked
def metric_curves(
    title: Caption,
    table: pd.DataFrame,
    metrics: Mapping[str, str],
    highlight: Sequence[str] | None = None,
) -> None:
    """A panel for each of six metrics and a line a language, over the tokens `seen` in training.

    `metrics` gives each column's heading. If there is a `highlight`, all other languages are grey.
    """
    require_columns(table, "language", "seen", *metrics)
    if len(metrics) != 6:
        raise InputError(f"the figure has panels for 6 metrics, not {len(metrics)}")
    coloured = list(table["language"].unique() if highlight is None else highlight)
    others = table[~table["language"].isin(coloured)]
    all_axes = panels(title, 3, 2, height=5.8)
    for axes, (metric, heading) in zip(all_axes, metrics.items(), strict=True):
        for number, language in enumerate(coloured):
            colour, marker = look(number)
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


def _move(text: Annotation, side: tuple[int, int]) -> None:
    across, up = side
    text.set_position(side)
    text.set(ha="left" if across > 0 else "right" if across < 0 else "center")
    text.set(va="bottom" if up > 0 else "top" if up < 0 else "center")


def _move_to_free_side(text: Annotation, taken: list[Bbox]) -> None:
    """Put a label on the side of its point where it covers the least of these boxes."""

    def covered(side: tuple[int, int]) -> float:
        _move(text, side)
        extent = text.get_window_extent()
        overlaps = [Bbox.intersection(extent, box) for box in taken]
        return sum(overlap.width * overlap.height for overlap in overlaps if overlap is not None)

    _move(text, min(SIDES, key=covered))


@type_checked
def labelled_points(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    """Write each label of the index where its two values meet, if it has both."""
    points = pd.DataFrame({"x": x, "y": y}).dropna()
    axes.scatter(points["x"], points["y"], s=12, color=COLOURS[0])
    axes.margins(0.1)
    axes.autoscale_view()
    centres = axes.transData.transform(points.to_numpy(float))
    taken = [Bbox([centre, centre]).padded(DOT_PIXELS) for centre in centres]
    for name, point in points.iterrows():
        text = axes.annotate(
            str(name), (point["x"], point["y"]), (0, 0), textcoords="offset points", size=9
        )
        _move_to_free_side(text, taken)
        taken.append(text.get_window_extent())
    find_fonts(axes)
