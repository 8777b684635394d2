import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from isolingua import InputError, plots

SCORES = pd.DataFrame({"p1": 50.0, "low": 40.0, "high": 60.0, "name": list("abcdefghijkl")})


def test_words_that_look_like_mathematics_are_drawn_as_they_are():
    words = ["$x$", r"$\nonsense$", "<script>"]
    plots.link_grid(words, ["كتاب"], [(0, 0)], [])
    plt.gcf().canvas.draw()
    labels = plt.gcf().axes[0].get_xticklabels()
    assert [text.get_text() for text in labels] == words
    assert not any(text.get_parse_math() for text in labels)


def test_links_are_marked_by_their_direction():
    plots.link_grid(["a", "b"], ["c", "d"], [(0, 0), (1, 0)], [(0, 0), (1, 1)])
    marks = {dots.get_label(): dots.get_offsets().tolist() for dots in plt.gca().collections}
    assert marks == {
        "both directions": [[0, 0]],
        "forward only": [[1, 0]],
        "reverse only": [[1, 1]],
    }


def test_intervals_take_more_groups_than_there_are_colours():
    axes = plots.panels("Twelve")
    plots.intervals(axes, SCORES, "p1", "name", "name")
    assert len(axes.figure.legends[0].get_texts()) == 12


def test_spheres_take_a_single_stage():
    vectors = np.random.default_rng(0).normal(size=(20, 5))
    plots.spheres({"raw": [vectors, vectors]}, ["en", "de"])
    assert [axes.get_title() for axes in plt.gcf().axes] == ["raw"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda axes: plots.label("axes", "x", "y"), "`axes` must be"),
        (lambda axes: plots.panels("title", "2"), "`columns` must be a whole number"),
        (lambda axes: plots.panels("title", 0), "at least one column"),
        (lambda axes: plots.log_axis(axes, "w"), '"x" or "y"'),
        (lambda axes: plots.grid(axes, [[1]]), "`table` must be"),
        (lambda axes: plots.intervals(axes, SCORES, "p5", "name"), "no column 'p5'; it has p1"),
        (lambda axes: plots.surprisal("title", SCORES, ["a"]), "no column 'text'"),
        (lambda axes: plots.metric_curves("title", SCORES, {}), "no column 'language'"),
        (lambda axes: plots.paraphrase_ranges(axes, [1, 2], [1, 2]), "a row of"),
        (lambda axes: plots.link_grid(["a"], ["b"], "0-0", []), "one pair's links"),
        (lambda axes: plots.cloud(axes, np.eye(3), ["a"], [0]), "for each occurrence"),
        (lambda axes: plots.spheres({"raw": ["a", "b"]}, ["en", "de"]), "must be an array"),
    ],
)
def test_wrong_arguments_are_input_errors(call, message):
    with pytest.raises(InputError, match=message):
        call(plt.gca())


def test_curves_grey_the_other_languages_and_keep_arrows_upright():
    metrics = {f"m{number}": f"M{number} ↓" for number in range(6)}
    table = pd.DataFrame({"language": list("aabbcc"), "seen": [1, 2] * 3})
    table[list(metrics)] = np.arange(36).reshape(6, 6)
    plots.metric_curves("title", table, metrics, highlight=["b"])
    axes = plt.gcf().axes[0]
    assert axes.lines[0].get_ydata().tolist() == [12, 18]
    assert [text.get_text() for text in plt.gcf().legends[0].get_texts()] == ["b", "the others"]
    assert (axes.get_title(), axes.get_ylabel()) == ("M0 ↓", "M0")


def test_a_label_stands_on_its_own_point():
    x = pd.Series({"cs": 1, "sk": 1.01, "fi": 9})
    axes = plots.panels("title")
    plots.labelled_points(axes, x, 2 * x)
    places = {text.get_text(): text.get_position() for text in axes.texts}
    assert places == {name: (value, 2 * value) for name, value in x.items()}


def test_the_ranges_that_hold_the_reference_cross_zero():
    axes = plots.panels("title")
    plots.paraphrase_ranges(axes, [5, 1, float("nan")], [[4, 7], [2, 3], [1, 2]])
    crossing, missing = (
        [line[:, 1].tolist() for line in c.get_segments()] for c in axes.collections
    )
    assert (crossing, missing) == ([[-1, 2]], [[1, 2]])


def test_points_are_matched_by_their_labels():
    axes = plots.panels("title")
    plots.labelled_points(axes, pd.Series({"de": 1, "en": 2}), pd.Series({"fr": 3, "en": 4}))
    assert [text.get_text() for text in axes.texts] == ["en"]
    assert axes.collections[0].get_offsets().tolist() == [[2, 4]]
