from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import isolingua as il

NAN = np.nan
FEW_VALUES = st.sampled_from([0.0, 1.0, 2.0, 3.0, NAN])


def curve_by_enumeration(reference, translations, texts):
    shares = {}
    for english, scores, wordings in zip(reference, translations, texts, strict=True):
        distinct = {}
        for score, wording in zip(scores, wordings, strict=True):
            if not np.isnan(score - english):
                distinct.setdefault(wording, score)
        for size in range(2, len(distinct) + 1):
            subsets = combinations(distinct.values(), size)
            inside = [min(subset) < english < max(subset) for subset in subsets]
            shares.setdefault(size, []).append(np.mean(inside))
    return shares


@given(
    arrays(float, 6, elements=FEW_VALUES, fill=st.nothing()),
    arrays(float, (6, 5), elements=FEW_VALUES, fill=st.nothing()),
    st.none() | arrays(object, (6, 5), elements=st.sampled_from("abcdefg"), fill=st.nothing()),
)
def test_the_curve_is_the_mean_over_all_subsets(reference, translations, texts):
    wordings = translations if texts is None else texts
    expected = curve_by_enumeration(reference, translations, wordings)
    assume(expected)
    curve = il.inconsistency_curve(reference, translations, texts=texts).set_index("references")
    assert curve["rows"].to_dict() == {size: len(shares) for size, shares in expected.items()}
    for size, shares in expected.items():
        assert curve["inconsistent"][size] == pytest.approx(np.mean(shares))
        assert 0 <= curve["low"][size] <= curve["inconsistent"][size] <= curve["high"][size] <= 1


def test_different_texts_with_one_score_count_twice_and_a_tie_is_on_no_side():
    scores = [[1, 1, 3, 2]]
    by_score = il.inconsistency_curve([2], scores)
    by_text = il.inconsistency_curve([2], scores, texts=[["a", "b", "c", "d"]])
    assert by_score["inconsistent"].tolist() == pytest.approx([1 / 3, 1])
    assert by_text["inconsistent"].tolist() == pytest.approx([2 / 6, 3 / 4, 1])


def test_at_least_holds_the_sentences_fixed():
    scores = [[1, 3, 3, 3], [3, 4, 5, 5], [1, 3, 4, 5]]
    every_row = il.inconsistency_curve([2, 2, 2], scores)
    fixed = il.inconsistency_curve([2, 2, 2], scores, at_least=3)
    assert every_row["rows"].tolist() == [3, 2, 1]
    assert every_row["inconsistent"].tolist() == pytest.approx([1 / 2, 3 / 8, 1])
    assert fixed["rows"].tolist() == [2, 2, 1]
    assert fixed["inconsistent"].tolist() == pytest.approx([1 / 4, 3 / 8, 1])


@pytest.mark.parametrize("shift", [0, 1, 50])
def test_the_last_point_is_the_posters_rate_with_wilsons_interval(shift):
    scores = np.random.default_rng(0).normal(size=(80, 5))
    last = il.inconsistency_curve(scores[:, 0] - shift, scores[:, 1:]).iloc[-1]
    expected = il.consistency(scores[:, 0] - shift, scores[:, 1:])
    for name in ("inconsistent", "low", "high", "chance", "rows"):
        assert last[name] == pytest.approx(getattr(expected, name))


@pytest.mark.slow
def test_the_interval_holds_the_chance_level_when_the_language_makes_no_difference():
    random = np.random.default_rng(0)
    covered = []
    for _ in range(200):
        scores = random.normal(size=(40, 5))
        curve = il.inconsistency_curve(scores[:, 0], scores[:, 1:])
        covered.append(curve["chance"].between(curve["low"], curve["high"]))
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.04)


@pytest.mark.parametrize("function", [il.inconsistency_curve, il.language_gap])
@pytest.mark.parametrize(
    ("reference", "translations", "message"),
    [
        ([1, 2], [[1, 2]], r"not \(2,\) and \(1, 2\)"),
        ([1, 2], [1, 2], r"not \(2,\) and \(2,\)"),
        ([1, 2], [[1, 2], [3]], "`translations` must hold numbers.*rows of one length"),
        (["Hello"], [[1, 2]], "`reference` must hold numbers"),
        ([1, 2], [[1, np.inf], [3, 4]], "`translations` holds an infinite score"),
        ([1, 2], [[1], [3]], "the most is 1|has them for 1"),
        ([NAN, NAN], [[1, 2], [3, 4]], "the most is 0|has them for 0"),
        ([], np.empty((0, 3)), "the most is 0|has them for 0"),
        (pd.Series([1, 2], [1, 0]), pd.DataFrame([[1, 2], [3, 4]]), "different orders"),
    ],
)
def test_unusable_scores_are_refused(function, reference, translations, message):
    with pytest.raises(il.InputError, match=message):
        function(reference, translations)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"texts": [["a", "b", "c"]]}, "`texts` must have the shape"),
        ({"texts": [["a", "a"]]}, "2 distinct translations; the most is 1"),
        ({"at_least": 3}, "3 distinct translations; the most is 2"),
        ({"at_least": 1}, "at_least must be 2 or more"),
    ],
)
def test_the_curves_options_are_checked(options, message):
    with pytest.raises(il.InputError, match=message):
        il.inconsistency_curve([2], [[1, 3]], **options)


def test_pandas_own_missing_value_is_missing():
    scores = pd.DataFrame([[1, 3, None], [1, 3, 4]], dtype="Float64")
    assert il.inconsistency_curve([2, 2], scores)["rows"].tolist() == [2, 1]
