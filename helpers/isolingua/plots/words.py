"""Figures of words: their links, and their vectors."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.decomposition import PCA

from isolingua.arguments import type_checked
from isolingua.errors import InputError
from isolingua.plots.style import (
    COLOURS,
    MARKERS,
    ensure_fonts,
    label,
    legend_below,
    panels,
)

SPHERE_POINTS = 500  # more would hide the sphere and each other

LinkList = Sequence[tuple[int, int]]


def _link_set(cells: LinkList, name: str) -> set[tuple[int, int]]:
    try:
        return {(int(i), int(j)) for i, j in cells}
    except (TypeError, ValueError):
        raise InputError(f"{name} must be one pair's links, such as [(0, 0), (1, 2)]") from None


@type_checked
def link_grid(
    source: Sequence[str], target: Sequence[str], forward: LinkList, reverse: LinkList
) -> None:
    """Draw one sentence pair's alignment matrix, marking the links of each direction."""
    forward_cells = _link_set(forward, "forward")
    reverse_cells = _link_set(reverse, "reverse")
    kinds = {
        "both directions": forward_cells & reverse_cells,
        "forward only": forward_cells - reverse_cells,
        "reverse only": reverse_cells - forward_cells,
    }
    axes = panels("The links of one sentence pair", height=0.3 * len(target) + 2.2)
    for (name, cells), marker, colour in zip(kinds.items(), "s>^", COLOURS, strict=False):
        x, y = np.array(sorted(cells)).reshape(-1, 2).T
        axes.scatter(x, y, s=150, c=colour, marker=marker, label=name, zorder=2)
    axes.set_xticks(range(len(source)), source, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(target)), target)
    axes.set(xlim=(-0.6, len(source) - 0.4), ylim=(len(target) - 0.4, -0.6))
    axes.grid(color="0.92")
    label(axes, "source word", "target word")
    legend_below(axes, 3)


@type_checked
def cloud(
    axes: Axes,
    x: np.ndarray | Sequence[Sequence[float]],
    translations: Iterable[str],
    senses: np.ndarray | Sequence[int],
) -> None:
    """Draw a word's occurrences on two principal components, with a star at each sense's centre.

    Args:
        axes: Where to draw.
        x: A vector for each occurrence.
        translations: The word that each is linked to. The two most frequent get colours.
        senses: The sense of each.
    """
    names = pd.Series(list(translations))
    senses = np.asarray(senses)
    if np.ndim(x) != 2 or not len(x) == len(names) == len(senses):
        raise InputError("give a vector, a translation and a sense for each occurrence")
    points = PCA(2, svd_solver="full").fit_transform(x)
    commonest = sorted(names.value_counts().index[:2])
    kinds = names.where(names.isin(commonest), "(other)").to_numpy()
    colours = [*COLOURS[:2], "0.6"]
    for kind, colour, marker in zip([*commonest, "(other)"], colours, "os^", strict=False):
        if (kinds == kind).any():
            across, up = points[kinds == kind].T
            axes.scatter(across, up, s=22, c=colour, marker=marker, label=kind, alpha=0.8)
    centres = np.array([points[senses == sense].mean(axis=0) for sense in np.unique(senses)])
    across, up = centres.T
    axes.scatter(across, up, s=200, c="black", marker="*", edgecolors="white", label="sense centre")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2, columnspacing=0.5)
    ensure_fonts(axes)


def _project_to_sphere(vectors: np.ndarray) -> np.ndarray:
    """Project a sample of the vectors on their top three singular vectors, at unit norm."""
    if np.ndim(vectors) != 2 or min(np.shape(vectors)) < 3:
        raise InputError("each space of a stage must be an array of at least 3 rows and 3 columns")
    shown = vectors[:: len(vectors) // SPHERE_POINTS + 1]
    directions = np.linalg.svd(shown, full_matrices=False)[2][:3]
    points = shown @ directions.T
    points *= np.sign(points.mean(axis=0)) / np.linalg.norm(points, axis=1, keepdims=True)
    return points


@type_checked
def spheres(stages: Mapping[str, Sequence[np.ndarray]], names: Sequence[str]) -> None:
    """Draw the directions of two spaces' vectors on a sphere, with a panel for each stage."""
    title = "Directions of the anchors in three dimensions"
    all_axes = np.atleast_1d(panels(title, len(stages), height=4, subplot_kw={"projection": "3d"}))
    around, down = np.meshgrid(
        np.linspace(0, 2 * np.pi, 25), np.linspace(0, np.pi, 13), indexing="ij"
    )
    globe_x = np.cos(around) * np.sin(down)
    globe_y = np.sin(around) * np.sin(down)
    globe_z = np.cos(down)
    for axes, (stage, sides) in zip(all_axes, stages.items(), strict=True):
        axes.plot_wireframe(globe_x, globe_y, globe_z, color="0.85", linewidth=0.4)
        axes.computed_zorder = False
        for side, name, marker in zip(sides, names, MARKERS, strict=False):
            x, y, z = _project_to_sphere(side).T
            axes.scatter(x, y, z, s=7, marker=marker, label=name, linewidths=0, zorder=3)
        axes.set(xticks=[], yticks=[], zticks=[], box_aspect=(1, 1, 1), title=stage)
        for number, axis in enumerate((axes.xaxis, axes.yaxis, axes.zaxis), 1):
            axis.set_label_text(f"direction {number}")
            axis.labelpad = -12
        axes.view_init(15, 20)
    handles, labels = all_axes[-1].get_legend_handles_labels()
    all_axes[-1].figure.legend(handles, labels, loc="outside lower center", ncols=2, markerscale=3)
