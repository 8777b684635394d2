import math

import pandas as pd
import pytest

import isolingua as il


@pytest.fixture
def score(write):
    def score(found, gold, start=0):
        def links(name, lines):
            corpus = il.read_parallel(["a b c"] * len(lines), ["x y z"] * len(lines))
            return il.read_links(write(name, "\n".join(lines) + "\n"), corpus, base=0)

        return il.alignment_error(links("found", found), links("gold", gold), start=start)

    return score


def test_error_rate_of_a_worked_example(score):
    # Two of the three links are possible, and one of the two sure links is found.
    result = score(["0-0 1-1 2-0"], ["0-0 1p1 2-2"])
    assert result.precision == pytest.approx(2 / 3)
    assert result.recall == pytest.approx(1 / 2)
    assert result.aer == pytest.approx(1 - (2 + 1) / (3 + 2))


def test_the_gold_pairs_may_begin_later(score):
    assert score(["0-1", "0-0", "0-2"], ["0-0"], start=1).aer == 0
    with pytest.raises(il.InputError, match="do not fit"):
        score(["0-0"], ["0-0"], start=1)


def test_the_interval_resamples_whole_sentences(score):
    # Half of 100 sentences are all wrong: the standard error is 0.05, however many links they have.
    found = ["0-0 1-1 2-2", "0-1 1-2 2-0"] * 50
    result = score(found, ["0-0 1-1 2-2"] * 100)
    assert result.aer == 0.5
    assert result.low == pytest.approx(0.5 - 1.96 * 0.05, abs=0.015)
    assert result.high == pytest.approx(0.5 + 1.96 * 0.05, abs=0.015)


def test_no_links_at_all_have_no_rate(score):
    result = score(["", ""], ["", ""])
    assert all(math.isnan(value) for value in vars(result).values())


def test_a_table_of_the_three_rates_takes_a_result_as_a_row(score):
    table = pd.DataFrame(columns=["precision", "recall", "aer"])
    table.loc["first"] = vars(score(["0-0"], ["0-0"]))
    table.loc["second"] = vars(score(["0-1"], ["0-0"]))
    assert table.to_numpy().tolist() == [[1, 1, 0], [0, 0, 1]]
