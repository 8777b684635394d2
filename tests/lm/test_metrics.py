import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap

import isolingua as il
from isolingua.lm.metrics import COUNTS, METRICS, add_metrics


def rows(bits, characters, tokens=2, reciprocal_ranks=1.0):
    counts = pd.DataFrame(
        {
            "tokens": tokens,
            "characters": characters,
            "bytes": characters,
            "nats": np.multiply(bits, np.log(2)),
        }
    )
    return add_metrics(counts, np.full(len(bits), reciprocal_ranks))


def test_the_two_definitions_can_disagree_and_empty_rows_drop_everywhere():
    scores = {"en": rows([10, 30, 99], 10), "de": rows([20, 40, 0], 20, [2, 2, 0])}
    german = il.compare_languages(scores).loc["de"]
    found = german[["bpc", "bpec_ratio", "ip_ratio", "bpec", "ip"]].tolist()
    assert found == pytest.approx([1.5, 0.75, 4 / 3, 3, 2 / 3])
    assert il.compare_languages(scores, "de").loc["en", "ip"] == pytest.approx(1.5)


def test_each_metric_points_to_the_easier_language():
    scores = {"en": rows([20], 10), "de": rows([10], 10, reciprocal_ranks=2.0)}
    table = il.compare_languages(scores)
    for name, metric in METRICS.items():
        assert (table[name]["de"] > table[name]["en"]) == metric.higher_is_easier
    assert [METRICS[name].heading for name in ("bpc", "ip")] == ["BPC ↓", "IP ↑"]


def test_unknown_tokens_add_a_column_to_a_comparison_only_if_there_are_any():
    english = rows([10, 30], 10)
    table = il.compare_languages({"en": english, "de": english.assign(unknown=0)})
    assert list(table) == ["texts", *COUNTS, *METRICS]
    assert "unknown" not in il.totals(english)

    scores = {"en": english, "th": english.assign(unknown=[3, 4])}
    with pytest.warns(il.InputWarning, match="void.*7 in th"):
        assert il.compare_languages(scores)["unknown"].tolist() == [0, 7]
    with pytest.warns(il.InputWarning, match="void"):
        assert il.metric_intervals(scores)["metric"].tolist() == [*METRICS, *METRICS]


def test_one_unknown_rank_or_count_makes_its_totals_unknown():
    known = rows([10, 30], 10)
    total = il.totals(known.assign(mrr=[0.5, np.nan]))
    assert total.index[total.isna()].tolist() == ["mrr"]
    total = il.totals(known.assign(tokens=[2, np.nan]))
    assert total.index[total.isna()].tolist() == ["tokens", "nll", "ppl", "mrr"]
    assert total[["texts", "bpc"]].tolist() == pytest.approx([2, 2])


def test_intervals_are_scipys_paired_bootstrap():
    random = np.random.default_rng(0)
    english = random.gamma(3, 10, 200)
    german = english * random.uniform(1, 1.4, 200)
    table = il.metric_intervals({"en": rows(english, 9), "de": rows(german, 9)})
    ours = table.set_index(["language", "metric"]).loc[("de", "ip"), ["low", "high"]]
    theirs = bootstrap(
        (english, german), lambda a, b: a.sum() / b.sum(), paired=True, method="percentile", rng=0
    )
    assert ours.tolist() == pytest.approx(list(theirs.confidence_interval), abs=0.002)


def test_consistency_of_a_worked_example():
    result = il.consistency([2, 1, 5, np.nan], [[1, 3, 4], [1, 2, 3], [4, 2, 0], [1, 2, 3]])
    assert result.inconsistent == 1 / 3
    assert result.chance == 0.5
    assert result.rows == 3
    assert result.file_range == pytest.approx((2, 7 / 3))
    assert result.file_consistent
    assert result.sorted_range == pytest.approx((2 / 3, 11 / 3))
    assert not result.sorted_consistent
    assert result.flipped == pytest.approx(2 / 9)


def test_flips_of_one_row_are_two_coin_tosses():
    assert il.flip_rate([0], [[-1, 1, 1, 1]], 1) == pytest.approx(2 * 0.25 * 0.75, abs=0.03)
    assert il.flip_rate(np.zeros(300), [[-1, 1, 1, 1]] * 300, 300, draws=50) == 0


@pytest.mark.parametrize("k", [2, 6])
def test_the_share_within_rows_is_the_planted_one(k):
    random = np.random.default_rng(0)
    values = 2 * random.normal(size=(20_000, 1)) + random.normal(size=(20_000, k))
    assert il.within_share(values) == pytest.approx(1 / 5, abs=0.01)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (il.totals, ["scores.csv"], "must be the DataFrame from score"),
        (il.totals, [rows([1], 1).drop(columns="nats")], "no column 'nats'"),
        (il.totals, [rows([1], 1).assign(nats="1,5")], "holds text"),
        (il.compare_languages, [rows([1], 1)], "must be a dict"),
        (il.compare_languages, [{"en": [1.5]}], r"scores\['en'\] must be the DataFrame"),
        (il.metric_intervals, [{"de": rows([1], 1)}], "'en' is not among de"),
        (il.consistency, [[1, 2], [[1, 2]]], r"shapes \(n,\) and \(n, k\)"),
        (il.consistency, ["en", "de"], "`reference` must hold numbers"),
        (il.flip_rate, [[0], [[1, 2]], "all"], "must be a whole number"),
        (il.flip_rate, [[0], [[1, 2]], 0], "1 or more"),
        (il.within_share, [3], "needs shapes"),
    ],
)
def test_wrong_arguments(function, arguments, cause):
    with pytest.raises(il.InputError, match=cause):
        function(*arguments)
