import numpy as np
import pandas as pd
import pytest
from scipy import stats

import isolingua as il

PLANTED = pd.Series({"en": 1.0, "de": 1.15, "fi": 1.3, "fr": 0.95})


def planted_bits(rows, seed=0, noise=1.0):
    """As in Model 2 of Mielke and others: the longer the sentence, the less noise."""
    random = np.random.default_rng(seed)
    content = random.lognormal(np.log(100), 0.5, (rows, 1))
    variance = np.log(1 + noise / content)
    errors = random.normal(-variance / 2, np.sqrt(variance), (rows, len(PLANTED)))
    return pd.DataFrame(content * PLANTED.to_numpy() * np.exp(errors), columns=PLANTED.index)


def with_holes(bits, share, seed=0):
    return bits.mask(np.random.default_rng([seed, 1]).random(bits.shape) < share)


def test_planted_difficulties_are_recovered_where_totals_mislead():
    bits = planted_bits(600)
    is_long = bits.mean(axis=1) > bits.mean(axis=1).median()
    bits.loc[is_long, "fi"] = np.nan
    assert bits["fi"].mean() < bits["en"].mean()

    table = il.language_difficulty(bits)
    assert table["difficulty"].tolist() == pytest.approx(PLANTED.tolist(), rel=0.02)
    assert table["n"].tolist() == [600, 600, 300, 600]


def test_the_fit_is_the_weighted_regression_on_sentence_and_language():
    bits = with_holes(planted_bits(40), 0.3).dropna(thresh=2)
    logs = np.log(bits).stack().dropna()
    sentences = pd.get_dummies(logs.index.get_level_values(0))
    languages = pd.get_dummies(logs.index.get_level_values(1))[["de", "fi", "fr"]]
    design = np.hstack([sentences, languages]).astype(float)
    first_fit = np.linalg.lstsq(design, logs, rcond=None)[0]
    roots = np.sqrt(sentences.to_numpy() @ np.exp(first_fit[:-3]))
    weighted_fit = np.linalg.lstsq(design * roots[:, None], logs * roots, rcond=None)[0]
    found = il.language_difficulty(bits)["difficulty"]
    assert found.tolist() == pytest.approx([1, *np.exp(weighted_fit[-3:])])


def test_two_languages_with_equal_contents_give_the_paired_t_interval():
    gaps = np.random.default_rng(0).normal(0.2, 0.1, 12)
    gaps_of_equal_weight = {"en": 100 * np.exp(-gaps / 2), "de": 100 * np.exp(gaps / 2)}
    expected = stats.ttest_1samp(gaps, 0).confidence_interval()
    german = il.language_difficulty(pd.DataFrame(gaps_of_equal_weight)).loc["de"]
    assert [german["low"], german["high"]] == pytest.approx(np.exp(expected))


@pytest.mark.slow
def test_the_intervals_cover_the_planted_values():
    covered = []
    for seed in range(200):
        table = il.language_difficulty(with_holes(planted_bits(40, seed), 0.3, seed))
        inside = PLANTED.between(table["low"], table["high"])
        covered += inside.drop("en").tolist()
    assert 0.93 <= np.mean(covered) <= 0.985


def test_a_language_is_reached_through_another_and_rows_match_by_index():
    bits = planted_bits(20, noise=0)
    scores = {
        "en": bits["en"][:10].to_frame("nats"),
        "de": bits["de"][::-1].to_frame("nats"),
        "fi": bits["fi"][10:].to_frame("nats"),
    }
    table = il.language_difficulty(scores, reference="de")
    assert table["difficulty"].tolist() == pytest.approx([1 / 1.15, 1, 1.3 / 1.15])


def test_an_empty_text_is_a_missing_row(gpt):
    english = il.score(["The cat.", "A dog barks.", "We read a book."], gpt)
    german = il.score(["Die Katze.", "", "Wir lesen ein Buch."], gpt)
    assert il.language_difficulty({"en": english, "de": german})["n"].tolist() == [2, 2]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"en": [1, 2]}, "two languages or more"),
        ({"de": [1, 2], "fr": [1, 2]}, "'en' is not among de, fr"),
        ({"en": ["a", "b"], "de": ["c", "d"]}, "must hold numbers"),
        ({"en": [1, 2], "de": [1, -2]}, "row 1 of de costs -2.0"),
        ({"en": [1, 2, None], "de": [None, 2, 3]}, "nothing ties de to en"),
        ({"en": [], "de": []}, "nothing ties de to en"),
    ],
)
def test_bits_that_cannot_be_fitted_are_refused(columns, message):
    with pytest.raises(il.InputError, match=message):
        il.language_difficulty(pd.DataFrame(columns))
