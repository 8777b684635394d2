"""What a sweep says about its results."""

from itertools import product

import pandas as pd
import pytest

import isolingua as il
from isolingua.runner import effects
from isolingua.runner.grids import _spell


@pytest.fixture
def results():
    """The headline gains 10 from `a`. `b` helps in one corner as much as it hurts in another."""
    rows = [{"point": "lost", "status": "failed", "a": 2, "b": None}]
    for a, b in product([0, 1], [[1], [1, 2]]):
        labels = {"point": f"{a}{b}", "status": "ok", "a": a, "b": b}
        value = 10 * a + (a - 0.5) * 4 * (len(b) - 1.5)
        rows.append(labels | {"metric": "cost", "value": 7})
        rows.append(labels | {"metric": "p1", "value": value, "headline": "The score"})
    return pd.DataFrame(rows)


def test_the_effects_are_those_on_the_headline(results):
    scores = effects.point_scores(results)
    assert effects.result_name(scores) == "The score"
    table = effects.parameter_effects(scores)
    assert table[["main effect", "largest effect"]].T.to_dict("list") == {
        "a": [10, 12],
        "b": [0, 2],
    }


def test_without_a_headline_the_first_metric_counts(results):
    assert effects.point_scores(results.drop(columns="headline"))["value"].tolist() == [7] * 4


def test_a_table_of_another_kind_is_refused():
    with pytest.raises(il.InputError, match="not a sweep's results"):
        effects.point_scores(pd.DataFrame({"metric": ["p1"], "value": [1]}))


def test_a_points_name_spells_its_values_and_shows_no_folder():
    labels = {"layers": [9, 10], "model": "/home/me/my model/", "level": "word"}
    assert _spell(labels) == "layers=9-10,model=my-model,level=word"
