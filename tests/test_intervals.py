import pandas as pd
import pytest

from isolingua.errors import InputError
from isolingua.intervals import paired, wilson


def test_wilson_interval_of_a_textbook_case():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)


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
        lambda: wilson("8", 10),
        lambda: wilson(11, 10),
        lambda: paired(None, [True]),
        lambda: paired("hits", "more"),
        lambda: paired([True], [True, False]),
        lambda: paired([[True]], [[True]]),
    ],
)
def test_wrong_arguments_are_input_errors(call):
    with pytest.raises(InputError):
        call()
