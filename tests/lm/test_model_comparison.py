import io
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import isolingua as il
from isolingua.lm.metrics import METRICS, add_metrics

pytestmark = pytest.mark.filterwarnings("error")


def frame(bits, characters, tokens=None, mrr=0.5, start="<s>", window=512):
    tokens = characters // 4 if tokens is None else tokens
    counts = pd.DataFrame({"tokens": tokens, "characters": characters, "bytes": characters + 1})
    counts["nats"] = bits * np.log(2)
    scores = add_metrics(counts, mrr * counts["tokens"].to_numpy())
    scores.attrs["signature"] = f"model:m@1|start:{start}|window:{window}|float32"
    return scores


def planted(rates, rows=200, seed=0):
    """Scores whose true BPC is `rates[model][language]`. All share each text's difficulty."""
    random = np.random.default_rng(seed)
    characters = random.integers(20, 200, rows)
    difficulty = random.normal(0, 0.3, rows).clip(-0.6, 0.6)
    scores = {}
    for model, languages in rates.items():
        scores[model] = {}
        for language, rate in languages.items():
            bits = characters * (rate + difficulty + random.normal(0, 0.05, rows))
            mrr = 1 / rate + random.normal(0, 0.02, rows)
            scores[model][language] = frame(bits, characters, mrr=mrr)
    return scores


@pytest.fixture
def scores():
    return planted({"base": {"en": 2, "de": 3}, "tuned": {"en": 2, "de": 2.9}})


def test_planted_gaps_are_found_and_equal_models_stay_unresolved():
    rates = {
        "a": {"en": 2.0, "de": 3.0, "fi": 3.0},
        "b": {"en": 2.1, "de": 2.9, "fi": 2.8},
        "c": {"en": 2.2, "de": 2.9, "fi": 2.7},
    }
    result = il.compare_models(planted(rates))
    assert result.best.to_dict() == {"en": "a", "de": "unresolved", "fi": "c"}
    assert sorted(result.contenders["de"]) == ["b", "c"]
    assert result.contenders["fi"] == ["c"]
    assert len(result.gaps) == 9
    for row in result.gaps.itertuples():
        truth = rates[row.model][row.language] - rates[row.baseline][row.language]
        assert row.low < truth < row.high
    assert [line.count("*") for line in repr(result).splitlines()[2:5]] == [1, 2, 1]


def test_pairing_resolves_a_gap_that_separate_intervals_hide():
    scores = planted({"base": {"en": 2}, "tuned": {"en": 1.97}})
    base = il.metric_intervals(scores["base"]).set_index("metric").loc["bpc"]
    tuned = il.metric_intervals(scores["tuned"]).set_index("metric").loc["bpc"]
    assert tuned["high"] > base["low"]
    assert il.compare_models(scores).best["en"] == "tuned"


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_has_its_corpus_value_and_its_direction(metric, scores):
    warnings.filterwarnings("ignore", ".*against its own loss")
    result = il.compare_models(scores, metric)
    for model in scores:
        expected = il.compare_languages(scores[model])[metric]
        assert result.values[model].tolist() == pytest.approx(expected.tolist())
    assert result.best.to_dict() == {"en": "unresolved", "de": "tuned"}


def test_one_gap_has_scipys_paired_bootstrap_interval(scores):
    base = scores["base"]["de"]
    tuned = scores["tuned"]["de"]

    def gap(base_nats, tuned_nats, tokens, axis):
        count = tokens.sum(axis)
        return np.exp(tuned_nats.sum(axis) / count) - np.exp(base_nats.sum(axis) / count)

    columns = (base["nats"], tuned["nats"], base["tokens"])
    theirs = stats.bootstrap(columns, gap, paired=True, n_resamples=4000, rng=1)
    ours = il.compare_models(scores, "ppl").gaps.set_index("language").loc["de"]
    assert ours[["low_alone", "high_alone"]].tolist() == pytest.approx(
        list(theirs.confidence_interval), abs=0.25 * theirs.standard_error
    )


@pytest.mark.parametrize("rows", [6, 80])
def test_texts_of_one_length_give_the_paired_t_test(rows):
    warnings.filterwarnings("ignore", "there are too few")
    random = np.random.default_rng(3)
    base = random.normal(200, 20, rows)
    tuned = base + random.normal(0.7, 5, rows)
    characters = np.full(rows, 100)
    scores = {"base": {"en": frame(base, characters)}, "tuned": {"en": frame(tuned, characters)}}
    ours = il.compare_models(scores, confidence=0.9).gaps.iloc[0]
    theirs = stats.ttest_rel(tuned / 100, base / 100)
    low, high = theirs.confidence_interval(0.9)
    assert ours["p"] == pytest.approx(theirs.pvalue, abs=0.03)
    assert [ours["low"], ours["high"]] == pytest.approx([low, high], abs=0.05 * (high - low))


def test_the_correction_is_sidaks_for_independent_languages_and_none_for_copies():
    scores = {"a": {}, "b": {}}
    for number in range(12):
        one = planted({"a": {"x": 2}, "b": {"x": 2}}, rows=400, seed=number)
        for model in scores:
            scores[model][f"l{number}"] = one[model]["x"]
    gaps = il.compare_models(scores).gaps
    widening = (gaps["high"] - gaps["low"]) / (gaps["high_alone"] - gaps["low_alone"])
    sidak = stats.norm.isf((1 - 0.95 ** (1 / 12)) / 2) / stats.norm.isf(0.025)
    assert widening.mean() == pytest.approx(sidak, rel=0.04)
    assert gaps["p"].tolist() == pytest.approx(1 - (1 - gaps["p_alone"]) ** 12, abs=0.06)

    copies = {model: dict.fromkeys("xyz", scores[model]["l0"]) for model in scores}
    gaps = il.compare_models(copies).gaps
    assert gaps["p"].tolist() == gaps["p_alone"].tolist()


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_intervals_p_values_and_verdicts_agree(confidence):
    shifts = dict(enumerate(np.linspace(0, 0.04, 12)))
    rates = {"a": dict.fromkeys(shifts, 2), "b": {key: 2 + gap for key, gap in shifts.items()}}
    gaps = il.compare_models(planted(rates), confidence=confidence).gaps
    excludes_zero = (gaps["low"] > 0) | (gaps["high"] < 0)
    assert 0 < excludes_zero.sum() < len(gaps)
    assert excludes_zero.equals(gaps["p"] <= 1 - confidence)
    assert excludes_zero.equals(gaps["better"] != "unresolved")
    assert (gaps["p"] >= gaps["p_alone"]).all()


def test_one_odd_text_neither_wins_its_language_nor_hides_another(scores):
    odd = scores["base"]["en"].copy()
    odd.loc[5, "nats"] += 1000
    scores["tuned"]["en"] = odd
    assert il.compare_models(scores).best.to_dict() == {"en": "unresolved", "de": "tuned"}


def test_a_model_ties_with_itself_and_loses_by_a_constant(scores):
    base = scores["base"]["en"]
    rounded = base.assign(nats=base["nats"] * (1 + 1e-13))
    worse = base.assign(nats=base["nats"] + base["characters"])
    result = il.compare_models({"a": {"en": base}, "b": {"en": rounded}, "c": {"en": worse}})
    assert result.gaps["better"].tolist() == ["unresolved", "a", "b"]
    assert result.gaps.loc[0, ["gap", "p"]].tolist() == [0, 1]


def test_languages_need_not_be_parallel_unless_the_metric_does(scores):
    for languages in scores.values():
        languages["de"] = languages["de"][50:]
    assert il.compare_models(scores).gaps["n"].tolist() == [200, 150]
    with pytest.raises(il.InputError, match="needs parallel texts"):
        il.compare_models(scores, "bpec")


def test_the_repr_has_the_gap_the_verdict_and_the_signatures(scores):
    result = il.compare_models(scores, "BPC")
    assert f"{result.gaps['low'][1]:+.3f}" in repr(result)
    assert "The gap is tuned minus base" in repr(result)
    assert f"base: {scores['base']['en'].attrs['signature']}" in repr(result)
    assert repr(result) == repr(il.compare_models(scores))


def changed(scores, change):
    scores["tuned"]["de"] = change(scores["tuned"]["de"].copy())
    return scores


def signed(signature):
    return lambda rows: rows.assign(signature=signature)


@pytest.mark.parametrize(
    ("change", "metric", "cause"),
    [
        (lambda rows: rows.assign(tokens=rows["tokens"] * 2), "nll", "different tokenizers"),
        (lambda rows: rows.assign(tokens=rows["tokens"] * 2), "ppl", "200 of 200 texts in de"),
        (lambda rows: rows.assign(tokens=rows["tokens"] * 2), "mrr", "Compare by bpc"),
        (lambda rows: rows.assign(tokens=np.nan), "nll", "tuned has no NLL"),
        (lambda rows: rows.assign(mrr=np.nan), "mrr", "tuned has no MRR"),
        (lambda rows: rows[::-1], "bpc", "de: base and tuned scored the texts in different orders"),
        (lambda rows: rows.assign(bytes=rows["bytes"] + 1), "bpc", "different texts. Row 0"),
        (lambda rows: rows[:150], "bpc", "base has 200 rows and tuned 150"),
        (signed("model:m|start:none|window:512"), "bpc", "and tuned without one"),
        (lambda rows: rows.assign(nats=-rows["nats"]), "bpc", "not negative"),
        (lambda rows: rows.assign(nats=np.nan), "bpc", "nan in the column 'nats' of row 0"),
        (lambda rows: rows.drop(columns="bytes"), "bpc", r"\['tuned'\]\['de'\] has no column"),
        (lambda rows: rows["bpc"], "bpc", "must be the DataFrame"),
        (lambda rows: rows, "bcp", "unknown metric"),
    ],
)
def test_what_cannot_be_compared_is_refused(change, metric, cause, scores):
    with pytest.raises(il.InputError, match=cause):
        il.compare_models(changed(scores, change), metric)


def test_wrong_shapes_and_options_are_refused(scores):
    base = scores["base"]
    with pytest.raises(il.InputError, match="two models or more"):
        il.compare_models({"base": base})
    with pytest.raises(il.InputError, match="dict with the scores of each language"):
        il.compare_models(base)
    with pytest.raises(il.InputError, match="a lacks de; b lacks en"):
        il.compare_models({"a": {"en": base["en"]}, "b": {"de": base["de"]}})
    with pytest.raises(il.InputError, match="two texts or more"):
        il.compare_models({"a": {"en": base["en"][:1]}, "b": {"en": base["en"][:1]}})
    with pytest.raises(il.InputError, match="cannot be a model's label"):
        il.compare_models({"base": base, "unresolved": base})
    with pytest.raises(il.InputError, match="confidence must be"):
        il.compare_models(scores, confidence=95)
    with pytest.raises(il.InputError, match="'fr' is not among en, de"):
        il.compare_models(scores, "bpec", reference="fr")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (signed("model:m|start:<s>|window:16"), r"longer than the window of tuned \(16 tokens"),
        (signed("model:m|start:unknown|from_logprobs"), "tuned do not say"),
    ],
)
def test_what_may_not_be_comparable_gets_a_warning(change, cause, scores):
    with pytest.warns(il.InputWarning, match=cause):
        il.compare_models(changed(scores, change))


def test_one_token_more_in_every_text_is_refused_only_in_scores_from_elsewhere(scores):
    changed(scores, lambda rows: rows.assign(tokens=rows["tokens"] - 1))
    assert il.compare_models(scores).best["de"] == "tuned"
    with pytest.raises(il.InputError, match="exactly one token in every text"):
        il.compare_models(changed(scores, signed("model:m|start:given|from_logprobs")))


def test_other_tokenizers_and_start_tokens_are_fine_by_bpc(scores):
    expected = il.compare_models(scores).gaps["low"]
    changed(scores, lambda rows: rows.assign(tokens=rows["tokens"] * 2))
    changed(scores, signed("model:m|start:<|endoftext|>|window:8192"))
    assert il.compare_models(scores).gaps["low"].equals(expected)


def test_without_start_tokens_only_one_tokenizer_is_fair(scores):
    for languages in scores.values():
        for rows in languages.values():
            rows.attrs["signature"] = "model:m|start:none|window:512"
    assert il.compare_models(scores).best["de"] == "tuned"
    with pytest.raises(il.InputError, match="do not cut it alike"):
        il.compare_models(changed(scores, lambda rows: rows.assign(tokens=rows["tokens"] * 2)))


def test_scores_read_back_from_csv_give_the_same_gaps(scores):
    def through_csv(rows):
        return pd.read_csv(io.StringIO(rows.to_csv()))

    expected = il.compare_models(scores)
    signature = expected.signatures["tuned"]
    scores["tuned"] = {name: through_csv(rows) for name, rows in scores["tuned"].items()}
    with pytest.warns(il.InputWarning, match="in a column `signature`"):
        result = il.compare_models(scores)
    assert result.signatures["tuned"] == "unknown"
    assert result.gaps["high"].tolist() == pytest.approx(expected.gaps["high"].tolist())

    for rows in scores["tuned"].values():
        rows["signature"] = signature
    assert il.compare_models(scores).signatures == expected.signatures


def test_unknown_tokens_void_only_their_own_verdicts():
    scores = planted({name: {"en": rate, "de": rate} for name, rate in {"a": 3, "b": 2}.items()})
    scores["tuned"] = planted({"tuned": {"en": 1, "de": 1}})["tuned"]
    with pytest.warns(il.InputWarning, match="void.*400 for tuned in de"):
        result = il.compare_models(changed(scores, lambda rows: rows.assign(unknown=2)))
    assert result.best.to_dict() == {"en": "tuned", "de": "void"}
    assert result.gaps.query("language == 'de'")["better"].tolist() == ["b", "void", "void"]


def test_a_missing_language_and_an_unscored_text_are_left_out_for_all(scores):
    scores["base"]["fi"] = scores["base"]["en"]
    scores["tuned"]["de"].loc[:9, ["tokens", "nats"]] = 0
    with pytest.warns(il.InputWarning) as caught:
        result = il.compare_models(scores)
    assert "tuned lacks fi" in str(caught[0].message)
    assert "10 in de" in str(caught[1].message)
    assert result.gaps["n"].tolist() == [200, 190]
    assert result.values["base"]["de"] == pytest.approx(il.totals(scores["base"]["de"][10:])["bpc"])


def test_few_texts_and_a_parity_get_warnings(scores):
    few = {model: {"en": languages["en"][:5]} for model, languages in scores.items()}
    with pytest.warns(il.InputWarning) as caught:
        il.compare_models(few, "nll")
    assert "too few texts to resample (5 in en)" in str(caught[0].message)
    with pytest.warns(il.InputWarning, match="win by being worse at en"):
        il.compare_models(scores, "ip")
