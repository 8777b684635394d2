"""Pictures of words: their links, and their vectors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from isolingua.plots.style import COLOURS, MARKERS, label, legend_below, panels
from isolingua.text.vectors import Vectors

Cells = Sequence[tuple[int, int]]


def link_grid(source: Sequence[str], target: Sequence[str], forward: Cells, reverse: Cells) -> None:
    """One sentence pair, with a mark for each link of either direction."""
    axes = panels("The links of one sentence pair", height=0.3 * len(target) + 2.2)
    kinds = {
        "both directions": set(forward) & set(reverse),
        "forward only": set(forward) - set(reverse),
        "reverse only": set(reverse) - set(forward),
    }
    for (name, cells), marker, colour in zip(kinds.items(), "s>^", COLOURS, strict=False):
        x, y = np.array(sorted(cells)).reshape(-1, 2).T
        axes.scatter(x, y, 150, colour, marker=marker, label=name, zorder=2)
    axes.set_xticks(range(len(source)), source, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(target)), target)
    axes.set(xlim=(-0.6, len(source) - 0.4), ylim=(len(target) - 0.4, -0.6))
    axes.grid(color="0.92")
    label(axes, "source word", "target word")
    legend_below(axes, 3)


def cloud(axes: Any, x: np.ndarray, translations: Sequence[str], senses: np.ndarray) -> None:
    """Occurrences on their two principal components, with a star at each sense's centre."""
    points, names = PCA(2, svd_solver="full").fit_transform(x), pd.Series(list(translations))
    usual = sorted(names.value_counts().index[:2])
    kinds = names.where(names.isin(usual), "(other)").to_numpy()
    for kind, colour, marker in zip(
        [*usual, "(other)"], [*COLOURS[:2], "0.6"], "os^", strict=False
    ):
        if (kinds == kind).any():
            axes.scatter(*points[kinds == kind].T, 22, colour, marker=marker, label=kind, alpha=0.8)
    centres = np.array([points[senses == sense].mean(axis=0) for sense in np.unique(senses)])
    axes.scatter(*centres.T, 200, "black", marker="*", edgecolors="white", label="sense centre")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2, columnspacing=0.5)


def spheres(stages: Mapping[str, Sequence[np.ndarray]], names: Sequence[str]) -> None:
    """Two spaces a stage, each on the three directions that hold most of its length."""
    title = "Directions of the anchors in three dimensions"
    all_axes = panels(title, len(stages), height=4, subplot_kw={"projection": "3d"})
    around, down = np.mgrid[0 : 2 * np.pi : 25j, 0 : np.pi : 13j]
    globe = np.cos(around) * np.sin(down), np.sin(around) * np.sin(down), np.cos(down)
    for axes, (stage, sides) in zip(all_axes, stages.items(), strict=True):
        axes.plot_wireframe(*globe, color="0.85", linewidth=0.4)
        axes.computed_zorder = False
        for side, name, marker in zip(sides, names, MARKERS, strict=False):
            shown = side[:: len(side) // 500 + 1]
            points = shown @ np.linalg.svd(shown, full_matrices=False)[2][:3].T
            points *= np.sign(points.mean(axis=0)) / np.linalg.norm(points, axis=1, keepdims=True)
            axes.scatter(*points.T, s=7, marker=marker, label=name, linewidths=0, zorder=3)
        axes.set(xticks=[], yticks=[], zticks=[], box_aspect=(1, 1, 1), title=stage)
        for number, axis in enumerate((axes.xaxis, axes.yaxis, axes.zaxis), 1):
            axis.set_label_text(f"direction {number}")
            axis.labelpad = -12
        axes.view_init(15, 20)
    axes.figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, markerscale=3
    )


def word_map(axes: Any, source: Vectors, target: Vectors, names: Sequence[str]) -> None:
    """Mapped words and their translations by t-SNE: source labels above, target labels below."""
    both = np.vstack([source.array, target.array])
    perplexity = min(len(both) / 3, 8)
    layout = TSNE(perplexity=perplexity, metric="cosine", method="exact", random_state=0)
    parts = np.split(layout.fit_transform(both), [len(source)])
    for n, (side, points) in enumerate(zip((source, target), parts, strict=True)):
        axes.scatter(*points.T, 20, COLOURS[n], marker=MARKERS[n], label=names[n])
        others = parts[1 - n]
        for word, point in zip(side.words, points, strict=True):
            # Put the label on the side away from the nearest word of the other language.
            gap = point - others[np.linalg.norm(others - point, axis=1).argmin()]
            above = gap[1] > 0 or (gap[1] == 0 and n == 0)
            place = {"ha": "center", "va": "bottom" if above else "top", "color": COLOURS[n]}
            offset = (0, 3 if above else -3)
            axes.annotate(word, point, offset, textcoords="offset points", size=9, **place)
    axes.set(xticks=[], yticks=[])
    axes.margins(0.1)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    sns.despine(ax=axes, top=False, right=False)
