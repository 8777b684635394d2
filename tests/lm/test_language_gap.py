import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import isolingua as il
from isolingua.methods.variance_components import estimate_components

PILOT = il.LanguageGap(
    gap=0.5,
    low=0.2,
    high=0.8,
    sentences=200,
    translators=8,
    sentence_sd=1.0,
    translator_sd=0.2,
    translator_sd_range=(0.1, 0.4),
    wording_sd=0.7,
)


def planted(random, sentences, translators, sentence_sd=1.0, translator_sd=0.2, wording_sd=0.7):
    """Gaps whose true mean is zero."""
    return (
        random.normal(0, sentence_sd, (sentences, 1))
        + random.normal(0, translator_sd, translators)
        + random.normal(0, wording_sd, (sentences, translators))
    )


def gap_of(gaps):
    return il.language_gap(np.zeros(len(gaps)), gaps)


def shared_out(gaps):
    """Each sentence keeps one translator."""
    rows, columns = np.indices(gaps.shape)
    return np.where(rows % gaps.shape[1] == columns, gaps, np.nan)


def test_a_table_worked_out_by_hand():
    # The gaps' row means are 2, 4, 6 and 8, and their column means 3, 5 and 7. The sums of squares
    # are 60 for rows, 32 for columns and 4 for the rest, so the mean squares are 20, 16 and 2/3.
    gaps = np.array([[1, 1, 4], [1, 5, 6], [4, 6, 8], [6, 8, 10]])
    english = np.array([10, 30, 20, 50])
    result = il.language_gap(english, gaps + english[:, None])
    assert (result.gap, result.sentences, result.translators) == (5, 4, 3)
    assert result.wording_sd**2 == pytest.approx(2 / 3)
    assert result.sentence_sd**2 == pytest.approx((20 - 2 / 3) / 3)
    assert result.translator_sd**2 == pytest.approx((16 - 2 / 3) / 4)
    margin = math.sqrt(3.182446**2 * (20 - 2 / 3) / 12 + 4.302653**2 * 16 / 12)
    assert (result.low, result.high) == pytest.approx((5 - margin, 5 + margin))
    assert result.margin(4, 3) == pytest.approx(margin)
    spreads = 4 * 2 / stats.chi2.ppf([0.975, 0.025], 2)
    assert result.translator_sd_range == pytest.approx(np.sqrt(spreads - 2 / 3 / 4))
    assert not result.resolved


def test_translators_who_agree_leave_the_paired_t_interval():
    english, german = np.random.default_rng(0).normal(size=(2, 9))
    result = il.language_gap(english, np.c_[german, german, german])
    expected = stats.ttest_rel(german, english).confidence_interval()
    assert (result.low, result.high) == pytest.approx(tuple(expected))


def test_translators_who_share_out_the_sentences_get_the_t_interval_of_their_means():
    gaps = shared_out(planted(np.random.default_rng(0), 62, 4, translator_sd=2))
    result = gap_of(gaps)
    expected = stats.ttest_1samp(np.nanmean(gaps, axis=0), 0).confidence_interval()
    assert (result.low, result.high) == pytest.approx(tuple(expected))
    assert math.isnan(result.wording_sd)
    assert 0 < result.margin(62, 4) < math.inf


@pytest.mark.parametrize("missing", [0, 0.5])
def test_planted_variances_are_recovered(missing):
    random = np.random.default_rng(0)
    found = []
    for _ in range(400):
        gaps = planted(random, 60, 6, sentence_sd=1, translator_sd=0.5, wording_sd=0.7)
        gaps[random.random(gaps.shape) < missing] = np.nan
        analysis = estimate_components(gaps[np.isfinite(gaps).any(axis=1)])
        least, greatest = analysis.translator_range
        covered = least <= 0.25 <= greatest
        found.append([analysis.sentence, analysis.translator, analysis.wording, covered])
    assert np.mean(found, axis=0) == pytest.approx([1, 0.25, 0.49, 0.95], abs=0.03)


@pytest.mark.parametrize(
    ("translators", "translator_sd", "missing"),
    [(2, 0.3, 0), (3, 0.3, 0), (10, 0.3, 0), (10, 0, 0), (2, 3, 0), (5, 0.3, 0.4)],
)
def test_the_interval_holds_the_true_gap(translators, translator_sd, missing):
    random = np.random.default_rng(0)
    covered = []
    for _ in range(800):
        gaps = planted(random, 100, translators, translator_sd=translator_sd)
        gaps[random.random(gaps.shape) < missing] = np.nan
        analysis = estimate_components(gaps[np.isfinite(gaps).any(axis=1)])
        covered.append(abs(analysis.gap) <= analysis.margin)
    assert 0.935 <= np.mean(covered) <= 0.985


def test_empty_rows_and_columns_and_unscored_references_are_left_out():
    gaps = planted(np.random.default_rng(0), 20, 3)
    padded = np.pad(gaps, ((0, 2), (0, 1)), constant_values=np.nan)
    padded[-1] = 7
    english = np.append(np.zeros(21), np.nan)
    assert il.language_gap(english, padded) == gap_of(gaps)


def test_one_sentence_is_refused():
    with pytest.raises(il.InputError, match="two sentences or more"):
        il.language_gap([1], [[2, 3]])


def test_a_copied_column_is_left_out_and_a_thin_one_gets_a_warning():
    gaps = pd.DataFrame(planted(np.random.default_rng(0), 50, 3), columns=["Ann", "Bo", "Cy"])
    with pytest.warns(il.InputWarning, match="'Ann' and 'Bo' have the same score in 30 of 50"):
        found = gap_of(gaps.assign(Bo=gaps["Ann"].where(gaps.index < 30, gaps["Bo"])))
    assert found == gap_of(gaps.drop(columns="Bo"))
    with pytest.warns(il.InputWarning, match="'Cy' has 4 scores, and another has 50"):
        gap_of(gaps.assign(Cy=gaps["Cy"][:4]))


def test_without_style_or_wording_a_plan_is_the_textbooks():
    # A paired t-test needs 199 pairs to find 0.2 standard deviations with a power of 80%.
    plain = replace(PILOT, sentences=10, translator_sd=0, translator_sd_range=(0, 0), wording_sd=0)
    assert plain.sentences_needed(0.2, 2) == 199
    assert plain.sentences_needed(-0.2, 5) == 199
    assert plain.sentences_needed(0, 2) == math.inf


def test_no_number_of_sentences_resolves_a_gap_below_the_translators_floor():
    floor = PILOT.smallest_gap(math.inf, 4)
    power = stats.nct.sf(stats.t.ppf(0.975, 3), 3, floor / (0.2 / 2))
    assert power == pytest.approx(0.8, abs=0.002)
    assert PILOT.sentences_needed(0.99 * floor, 4) == math.inf
    assert 1000 < PILOT.sentences_needed(1.01 * floor, 4) < math.inf
    assert PILOT.translators_needed(0.1, 100) == math.inf


def test_no_plan_is_a_test_that_language_gap_refuses():
    assert PILOT.smallest_gap(1000, 1) == PILOT.sentences_needed(100, 1) == math.inf
    assert PILOT.translators_needed(100, 1000) == 2
    assert PILOT.sentences_needed(100, 10, references=1) == 20


@pytest.mark.parametrize("references", [None, 1, 2])
def test_a_needed_size_is_the_first_that_is_enough(references):
    sentences = PILOT.sentences_needed(0.3, 10, references=references)
    assert PILOT.smallest_gap(sentences, 10, references=references) <= 0.3
    assert PILOT.smallest_gap(sentences - 1, 10, references=references) > 0.3
    translators = PILOT.translators_needed(0.3, 500, references=references)
    assert PILOT.smallest_gap(500, translators, references=references) <= 0.3
    assert PILOT.smallest_gap(500, translators - 1, references=references) > 0.3


def test_no_more_translators_can_help_than_there_are_translations():
    assert PILOT.margin(20, 1000, references=1) == PILOT.margin(20, 20, references=1)


@pytest.mark.parametrize("references", [None, 1])
@pytest.mark.parametrize(("translators", "gap"), [(2, 2.5), (3, 0.9), (5, 0.45), (12, 0.3)])
def test_a_planned_test_finds_the_gap_as_often_as_promised(translators, gap, references):
    sentences = PILOT.sentences_needed(gap, translators, references=references)
    random = np.random.default_rng(0)
    found = []
    for _ in range(1000):
        gaps = gap + planted(random, sentences, translators)
        analysis = estimate_components(shared_out(gaps) if references else gaps)
        found.append(analysis.gap > analysis.margin)
    assert np.mean(found) == pytest.approx(0.8, abs=0.04)


@pytest.mark.slow
def test_a_borrowed_margin_covers_a_new_translator():
    random = np.random.default_rng(0)
    covered = []
    for _ in range(400):
        pilot = gap_of(planted(random, 200, 6, translator_sd=0.4))
        new_gap = planted(random, 500, 1, translator_sd=0.4).mean()
        covered.append(abs(new_gap) <= pilot.margin(500, 1))
    assert 0.93 <= np.mean(covered) <= 0.985


def test_a_plan_that_found_no_style_says_so():
    with pytest.warns(il.InputWarning, match="may be too hopeful.*as large as 0.4"):
        replace(PILOT, translator_sd=0).sentences_needed(0.1, 2)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (lambda: PILOT.margin(0, 1), "sentences must be 1 or more"),
        (lambda: PILOT.margin(math.nan, 1), "sentences must be 1 or more"),
        (lambda: PILOT.margin(10, 0), "translators must be 1 or more"),
        (lambda: PILOT.margin(10, 2.5), "`translators` must be a whole number"),
        (lambda: PILOT.margin(10, 2, references=3), "references must be from 1"),
        (lambda: PILOT.smallest_gap(10, 2, power=80), "power must be"),
        (lambda: PILOT.sentences_needed(math.nan, 2), "gap must be a finite number"),
        (lambda: PILOT.translators_needed(0.1, 10, references=0), "references must be from 1"),
    ],
)
def test_an_impossible_plan_is_refused(plan, message):
    with pytest.raises(il.InputError, match=message):
        plan()
