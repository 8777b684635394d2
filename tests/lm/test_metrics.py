import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap

import isolingua as il
from isolingua.lm.metrics import metric_intervals, with_metrics
from isolingua.lm.paraphrases import flip_rate, within_share


def rows(bits, characters, tokens=2):
    counts = {"tokens": tokens, "characters": characters, "bytes": characters}
    return with_metrics(
        pd.DataFrame(counts | {"nats": np.multiply(bits, np.log(2))}), np.ones(len(bits))
    )


def test_the_two_definitions_can_disagree_and_empty_rows_drop_everywhere():
    scores = {"en": rows([10, 30, 99], 10), "de": rows([20, 40, 0], 20, [2, 2, 0])}
    german = il.compare_languages(scores).loc["de"]
    assert german[["bpc", "bpec_ratio", "ip_ratio", "bpec", "ip"]].tolist() == pytest.approx(
        [1.5, 0.75, 4 / 3, 3, 2 / 3]
    )
    assert il.compare_languages(scores, "de").loc["en", "ip"] == pytest.approx(1.5)


def test_intervals_are_scipys_paired_bootstrap():
    random = np.random.default_rng(0)
    english = random.gamma(3, 10, 200)
    german = english * random.uniform(1, 1.4, 200)
    table = metric_intervals({"en": rows(english, 9), "de": rows(german, 9)})
    ours = table.set_index(["language", "metric"]).loc[("de", "ip"), ["low", "high"]]
    theirs = bootstrap(
        (english, german), lambda a, b: a.sum() / b.sum(), paired=True, method="percentile", rng=0
    )
    assert ours.tolist() == pytest.approx(list(theirs.confidence_interval), abs=0.002)


def test_consistency_of_a_worked_example():
    result = il.consistency([2, 1, 5, np.nan], [[1, 3, 4], [1, 2, 3], [4, 2, 0], [1, 2, 3]])
    assert (result.inconsistent, result.chance, result.rows) == (1 / 3, 0.5, 3)
    assert result.file_range == pytest.approx((2, 7 / 3)) and result.file_consistent
    assert result.sorted_range == pytest.approx((2 / 3, 11 / 3)) and not result.sorted_consistent
    assert result.flipped == pytest.approx(2 / 9)
    with pytest.raises(il.InputError, match=r"shapes \(n,\) and \(n, k\)"):
        il.consistency([1, 2], [[1, 2]])


def test_flips_of_one_row_are_two_coin_tosses():
    assert flip_rate([0], [[-1, 1, 1, 1]], 1) == pytest.approx(2 * 0.25 * 0.75, abs=0.03)
    assert flip_rate(np.zeros(300), [[-1, 1, 1, 1]] * 300, 300, draws=50) == 0


@pytest.mark.parametrize("k", [2, 6])
def test_the_share_within_rows_is_the_planted_one(k):
    random = np.random.default_rng(0)
    values = 2 * random.normal(size=(20_000, 1)) + random.normal(size=(20_000, k))
    assert within_share(values) == pytest.approx(1 / 5, abs=0.01)
