from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import isolingua as il
from isolingua import plots

MODELS = ["base", "my-organisation/a-model-with-a-very-long-name-v2", "tuned", "distilled"]


@pytest.fixture(scope="module")
def scores():
    random = np.random.default_rng(0)
    texts = ["a" * size for size in random.integers(20, 200, 40)]
    sizes = np.array([len(text) for text in texts])
    scores = {model: {} for model in MODELS}
    for language in ["en", *(f"l{number}" for number in range(20))]:
        for model in MODELS:
            totals = -sizes * random.normal(random.normal(2, 0.1), 0.1, len(texts))
            scores[model][language] = il.scores_from_logprobs(texts, totals, start_token=True)
    return scores


@pytest.fixture(scope="module")
def comparison(scores):
    return il.compare_models(scores)


def test_four_models_in_21_languages_stay_legible(comparison):
    plots.model_gaps("Gaps", comparison)
    figure = plt.gcf()
    figure.canvas.draw()
    axes = figure.axes[0]
    verdicts = axes.child_axes[0].get_yticklabels()
    boxes = [text.get_window_extent() for text in verdicts]
    assert len(boxes) == 21
    assert not any(one.overlaps(other) for one, other in pairwise(boxes))
    assert max(box.x1 for box in boxes) < figure.bbox.x1
    assert min(text.get_size() for text in verdicts) >= 9
    assert axes.get_position().width > 0.5
    for text, best in zip(verdicts, comparison.best, strict=True):
        assert text.get_text()[:9] == best[:9]


def test_any_model_can_be_the_baseline_and_open_marks_have_no_verdict(comparison):
    plots.model_gaps("Gaps", comparison, baseline="tuned")
    lines, dots = plt.gcf().axes[0].collections[:2]
    expected = comparison.values["base"] - comparison.values["tuned"]
    assert dots.get_offsets()[:, 0].tolist() == pytest.approx(expected.tolist())
    holds_zero = [ends[0, 0] <= 0 <= ends[1, 0] for ends in lines.get_segments()]
    assert 0 < sum(holds_zero) < 21
    assert (dots.get_facecolors() == 1).all(axis=1).tolist() == holds_zero
    with pytest.raises(il.InputError, match="'best' is not among"):
        plots.model_gaps("Gaps", comparison, baseline="best")


def test_arrows_point_along_the_axis_of_the_values():
    table = pd.DataFrame({"language": "en", "metric": ["bpc", "ip"], "value": 1.0})
    plots.metric_panels("Metrics", table.assign(low=0.9, high=1.1), ["bpc", "ip"])
    assert [axes.get_xlabel() for axes in plt.gcf().axes] == ["BPC (← easier)", "IP (easier →)"]
