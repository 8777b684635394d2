import pandas as pd
import pytest

from isolingua.intervals import paired, wilson


def test_wilson_interval_of_a_textbook_case():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_mcnemar_counts_only_disagreements_matched_by_name():
    first = pd.Series([True] * 9 + [False] + [True] * 10)
    second = pd.Series([False] * 9 + [True] * 11)
    result = paired(first, second[::-1])
    assert (result["gain"], result["wins"], result["losses"]) == (40, 9, 1)
    assert result["p"] == pytest.approx(2 * 11 / 1024) and 0 < result["low"] < 40 < result["high"]
