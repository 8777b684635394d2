import numpy as np
import pandas as pd
import pytest

from isolingua.errors import InputError
from isolingua.intervals import paired, rank_correlation
from isolingua.methods.intervals import wilson_interval


def test_wilson_interval_of_a_textbook_case():
    assert wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_mcnemar_counts_only_disagreements_matched_by_name():
    first = pd.Series([True] * 9 + [False] + [True] * 10)
    second = pd.Series([False] * 9 + [True] * 11)
    result = paired(first, second[::-1])
    assert (result["gain"], result["wins"], result["losses"]) == (40, 9, 1)
    assert result["p"] == pytest.approx(2 * 11 / 1024)
    assert 0 < result["low"] < 40 < result["high"]


def test_lists_are_paired_by_position():
    assert paired([True, True, False], [False, True, False])["wins"] == 1


@pytest.mark.filterwarnings("error")
def test_no_items_in_common_give_no_gain():
    result = paired(pd.Series({"a": True}), pd.Series({"b": True}))
    assert result["n"] == 0
    assert pd.isna(result["gain"])


@pytest.mark.parametrize(
    "call",
    [
        lambda: paired(None, [True]),
        lambda: paired("hits", "more"),
        lambda: paired([True], [True, False]),
        lambda: paired([[True]], [[True]]),
    ],
)
def test_wrong_arguments_are_input_errors(call):
    with pytest.raises(InputError):
        call()


def test_a_rank_correlation_worked_by_hand():
    first = pd.Series([1, 2, 3, 4, 5, 6, 7, 99], list("abcdefgz"))
    second = pd.Series([20, 10, 40, 30, 70, 50, 60], list("abcdefg"))
    result = rank_correlation(first, second[::-1])
    assert result["n"] == 7
    assert result["value"] == pytest.approx(1 - 6 * 10 / (7 * 48))
    # atanh(0.8214) = 1.1612, and 1.96 * sqrt((1 + 0.8214**2 / 2) / 4) = 1.1333
    assert result["low"] == pytest.approx(0.0279, abs=1e-3)
    assert result["high"] == pytest.approx(0.9799, abs=1e-3)


@pytest.mark.parametrize(("count", "pearson"), [(9, 0.0), (21, 0.8)])
def test_the_interval_of_a_rank_correlation_covers_the_truth(count, pearson):
    truth = 6 / np.pi * np.arcsin(pearson / 2)  # of a normal distribution
    covariance = [[1, pearson], [pearson, 1]]
    samples = np.random.default_rng(0).multivariate_normal([0, 0], covariance, (400, count))
    results = pd.DataFrame([rank_correlation(*sample.T) for sample in samples])
    covered = (results["low"] <= truth) & (truth <= results["high"])
    assert 0.92 <= covered.mean() <= 0.985


@pytest.mark.filterwarnings("error")
def test_few_items_never_look_certain():
    assert rank_correlation([1, 2, 3, 4], [1, 2, 3, 4])["low"] < 0
    assert rank_correlation([1, 2, 3], [3, 2, 1])["high"] == 1
    assert pd.isna(rank_correlation([1, 2], [1, 2])["value"])
    assert pd.isna(rank_correlation([1, 2, 3, 4], [5, 5, 5, 5])["value"])
