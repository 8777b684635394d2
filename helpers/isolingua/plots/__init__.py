"""The book's figures: one style, and a function for each kind."""

from isolingua.plots.languages import labelled_points, metric_curves
from isolingua.plots.models import metric_panels, model_gaps
from isolingua.plots.scores import intervals, paraphrase_ranges, surprisal
from isolingua.plots.style import COLOURS, grid, label, log_axis, panels
from isolingua.plots.words import cloud, link_grid, spheres, word_map

__all__ = [
    "COLOURS",
    "cloud",
    "grid",
    "intervals",
    "label",
    "labelled_points",
    "link_grid",
    "log_axis",
    "metric_curves",
    "metric_panels",
    "model_gaps",
    "panels",
    "paraphrase_ranges",
    "spheres",
    "surprisal",
    "word_map",
]
