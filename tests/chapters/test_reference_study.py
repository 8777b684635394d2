import numpy as np
import pandas as pd
import pytest
from scipy import stats

import isolingua as il
from isolingua.chapters import reference_study
from isolingua.chapters.profiles import resolve
from isolingua.chapters.reference_study import ReferenceStudy, interval_coverage


def study_of(**parameters):
    return ReferenceStudy(resolve({"profile": "sample", **parameters}))


@pytest.fixture
def own_files(write):
    def own_files(english, *translations):
        paths = [
            str(write(f"{number}/de.txt", "\n".join(lines) + "\n"))
            for number, lines in enumerate(translations)
        ]
        source = str(write("en.txt", "\n".join(english) + "\n"))
        return {"files": {"en": source}, "paraphrase_files": paths}

    return own_files


def test_no_test_sentence_is_trained_on_in_any_language_or_spelling(own_files):
    shared = il.load_multiparallel("sample", ["en", "de"])
    english = [f"“{shared['en'][3].upper()}”", "Quite new."]
    files = own_files(english, ["Eins.", "Zwei."], ["Drei.", shared["de"][5]])
    assert study_of(**files).training_text.equals(shared.drop([3, 5]))


@pytest.mark.slow
def test_each_distinct_text_is_scored_once_and_a_blank_is_missing(own_files, gpt, monkeypatch):
    first = ["Ein Haus.", "Ein Baum.", "Ein Hund.", "Zu viel."]
    second = ["Ein Haus.", "", "Ein Baum.", "Viel."]
    files = own_files(["A house.", "A tree.", "A dog.", "More."], first, second)
    scored = []

    def counted(texts, *arguments, **options):
        scored.extend(texts)
        return il.score(texts, *arguments, **options)

    monkeypatch.setattr(reference_study, "score", counted)
    bpc = study_of(model=gpt, pretrained_rows=3, **files).scores("pretrained", "de")["bpc"]
    assert len(scored) == len(set(scored)) == 7
    assert list(bpc) == ["en", "file 1", "file 2"]
    expected = il.score(second[:3], gpt)["bpc"]
    assert bpc["file 2"].tolist() == pytest.approx(expected.tolist(), rel=1e-4, nan_ok=True)
    assert bpc["file 2"].isna().tolist() == [False, True, False]


@pytest.mark.slow
def test_each_language_is_scored_by_its_own_model(tiny_profile):
    study = study_of(profile=tiny_profile)
    test = study.tests["de"]
    nats = study.scores("monolingual", "de")["nats"]
    for language, column in {"en": "en", "de": "de3"}.items():
        texts = il.load_multiparallel("sample", ["en", "de"])[language]
        model = il.train_language_model(texts, study.settings.recipe).final
        expected = il.score(test[column], model)["nats"]
        assert nats[column].tolist() == pytest.approx(expected.tolist(), rel=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"files": {"de": __file__}}, "needs its English alone in files"),
        ({"paraphrase_files": None}, "two or more translations"),
        ({"translated_languages": ["de", "fr"]}, "the one language of paraphrase_files"),
        ({"translated_languages": ["en"]}, "cannot hold en"),
    ],
)
def test_own_files_must_be_complete(changes, message, own_files):
    with pytest.raises(il.InputError, match=message):
        study_of(**own_files(["One."], ["Eins."], ["Ein."]) | changes)


def coverage_of_planted(style, sentences):
    random = np.random.default_rng(0)
    styles = np.tile([-style, style], 15)
    gaps = random.normal(size=(400, 1)) + styles + random.normal(size=(400, 30))
    english = pd.Series(random.normal(size=400))
    scores = pd.DataFrame(gaps).add(english, axis=0)
    return interval_coverage(english, scores, sentences, draws=500).set_index("interval")


@pytest.mark.slow
def test_the_naive_interval_fails_as_much_as_theory_says_and_the_others_hold():
    coverage = coverage_of_planted(style=0.2, sentences=200)["coverage"]
    error = np.sqrt(2 / 200)
    one_translator = stats.norm(0.2, error)
    expected = 100 * (one_translator.cdf(1.96 * error) - one_translator.cdf(-1.96 * error))
    assert coverage["naive, 1 translator"] == pytest.approx(expected, abs=6)
    assert coverage[["5 translators", "5 sharing"]].between(90, 99).all()


@pytest.mark.slow
def test_resampling_makes_no_style_out_of_wording():
    coverage = coverage_of_planted(style=0, sentences=1500)["coverage"]
    assert coverage["naive, 1 translator"] > 90


def test_resampling_needs_a_table():
    with pytest.raises(il.InputError, match="two translators"):
        interval_coverage(pd.Series([1.0, 2.0]), pd.DataFrame([[1.0], [2.0]]), 10)
